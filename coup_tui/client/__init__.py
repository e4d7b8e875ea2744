"""What a player is shown and may do, for any front end. Nothing here draws or reads a key."""
