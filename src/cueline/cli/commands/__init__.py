"""Each module here adds its commands through an `app`, and imports nothing slow at its top."""
