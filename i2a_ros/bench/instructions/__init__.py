"""Instructions and conversations in anybody's words, each with the table that should result."""
