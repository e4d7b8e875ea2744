"""What travels between machines: its shapes, its encoding and its limits."""
