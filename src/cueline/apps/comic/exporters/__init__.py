"""A comic or a volume as a book."""
