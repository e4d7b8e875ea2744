"""The wording of every prompt: what can be done, and what it may cost."""
