"""What runs in a guest's own process: the ordinary app, with a narrower way to the world."""
