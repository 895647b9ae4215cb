"""The music that a station can play. Its files are only ever read."""
