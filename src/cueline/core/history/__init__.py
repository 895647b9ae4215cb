"""Every change to a document as one entry, and the ways to look back or go back."""
