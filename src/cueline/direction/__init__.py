"""What kinds of document share in directing engines: the cast, prompts and speech."""
