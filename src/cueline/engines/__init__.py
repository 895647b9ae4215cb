"""The engine interface, and one module for each adapter."""
