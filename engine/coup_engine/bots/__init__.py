"""Bots: policies that choose moves from one seat's view."""

from coup_engine.bots.policy import Policy

__all__ = ["Policy"]
