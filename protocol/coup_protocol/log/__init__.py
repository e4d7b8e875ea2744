"""The signed, chained log of a game, and the record file that keeps it."""
