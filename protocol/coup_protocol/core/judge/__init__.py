"""What a log proves. It needs no secret and no clock, so anybody gets the same result."""
