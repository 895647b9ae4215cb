"""Use cases, each written once for the library, the command and the API."""
