"""Which objects a word or a picture means."""
