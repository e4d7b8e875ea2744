"""Records and saved seats on disk."""
