"""The database, the media files, and the signals between processes."""
