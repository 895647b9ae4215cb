"""Films to measure, and the plain ways of making them that Cueline is compared with."""
