"""The characters of a document, which storyboards and comics share."""
