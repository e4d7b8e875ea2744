"""A seeded adversary, and the checkers that hold the fairness promise against it."""
