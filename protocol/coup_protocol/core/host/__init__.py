"""The host's work: putting messages in order, serving requests, and sending the log."""
