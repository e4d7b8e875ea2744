"""Ways to dial and to listen, and the TLS that goes over them."""
