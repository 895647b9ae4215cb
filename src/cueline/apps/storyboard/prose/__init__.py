"""Stories: read by rule as scenes, narration and dialogue, or adapted with a text engine."""
