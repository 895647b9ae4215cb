"""Draws a shot with no model: blocks its people in a set, points a camera, and inks the frame."""
