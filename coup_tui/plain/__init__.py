"""The plain front end: whole sentences, a line at a time, for screen readers and pipes."""
