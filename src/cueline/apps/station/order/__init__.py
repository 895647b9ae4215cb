"""Plans the running order: its tracks, and the spoken breaks between them."""
