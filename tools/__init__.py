"""What the checks need besides the tests."""
