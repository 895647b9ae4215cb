"""What plays when, and what is said between."""
