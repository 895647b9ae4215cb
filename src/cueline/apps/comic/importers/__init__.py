"""Comic scripts, as writers type them."""
