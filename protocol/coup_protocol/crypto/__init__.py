"""The group, its proofs, hashes and signatures. Nothing here knows the game."""
