"""A running order as files."""
