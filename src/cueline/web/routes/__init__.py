"""Each module's `router` is served. Its `navigation(workspace)` gives links for the top bar."""
