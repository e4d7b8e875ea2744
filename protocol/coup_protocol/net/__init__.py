"""The core on asyncio: sockets, TLS, clocks, files, discovery and bot seats."""
