"""Sleep: turns episodes into assertions, and finds which entities they speak of."""
