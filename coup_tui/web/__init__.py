"""Phones and the room screen."""
