"""Brings in a PortOS library: storyboards, comics and volumes, with their media and jobs."""
