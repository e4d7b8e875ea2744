"""What a node does in each role, and how it changes from one to the next."""
