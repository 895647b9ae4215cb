"""The pages and the HTTP API. Handlers parse, call the workspace and present."""
