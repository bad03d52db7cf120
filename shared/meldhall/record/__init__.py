"""The game record: a game as text."""
