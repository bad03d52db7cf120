"""The house plays the seats of the house bots."""
