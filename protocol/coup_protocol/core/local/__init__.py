"""This machine's own copy of a game: its log, its seats' secrets, and its own clocks."""
