"""Finding tables, and this machine's own addresses, on the local network."""
