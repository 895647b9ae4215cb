"""Mixes the running order, encodes it and streams it to listeners."""
