"""The protocol without I/O: bytes and time go in, bytes and scenes come out."""
