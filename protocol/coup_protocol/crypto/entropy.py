"""Randomness is an argument, so that a simulation can repeat a run from its seed."""

from collections.abc import Callable

Entropy = Callable[[int], bytes]
"""Gives that many random bytes, as `os.urandom` does."""
