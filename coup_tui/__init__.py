"""Coup in the terminal: the app, its command line and its SSH server."""
