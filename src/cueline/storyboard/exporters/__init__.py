"""Files that storyboards become."""
