"""Changing the product's internals in a way that fails when their names change."""


def patch(target, name, value):
    """For an object that lives no longer than its test. Plain assignment would take any name."""
    getattr(target, name)
    object.__setattr__(target, name, value)
