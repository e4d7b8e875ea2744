"""A first game, with fixed cards and a coach."""
