"""Each module's `router` is served. A module's `NAVIGATION = (label, path)` joins the top bar."""
