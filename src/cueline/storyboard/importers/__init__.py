"""Files that become storyboards."""
