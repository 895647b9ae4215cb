"""Screenplays as scenes, shots and lines."""
