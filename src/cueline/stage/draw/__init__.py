"""Turns a picture, as the stage planned it, into an SVG or a guide for an image engine."""
