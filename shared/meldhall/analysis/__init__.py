"""What can be said of scored hands: the best moves, what the others lost, and the luck of the cards."""
