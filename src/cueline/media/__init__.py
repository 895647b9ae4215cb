"""Codecs and typesetting."""
