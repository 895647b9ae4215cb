"""Turns written text into what a speech engine is given."""
