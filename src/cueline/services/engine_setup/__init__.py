"""Sets engines up for the workspace's owner: their forms, `cueline.toml`, and servers nearby."""
