"""The player's settings, and where files are kept."""
