"""A music folder on air: its library, its running order, and the playing of it."""
