"""Connections to other machines, and the limits on them. Nothing here knows of a game."""
