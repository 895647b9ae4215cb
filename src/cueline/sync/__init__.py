"""Documents between workspaces: exchanged with a peer, or carried in an archive."""
