"""Reads a board as a director does: who is where, what each shot is of, and how it is framed."""
