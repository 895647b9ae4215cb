"""The routes that every kind shares. Each module's `router` is served."""
