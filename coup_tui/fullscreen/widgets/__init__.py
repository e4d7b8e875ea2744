"""Widgets. They see views, moves and events, never a session."""
