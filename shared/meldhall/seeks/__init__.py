"""Finding an opponent: seeks, and which of them are seated together. Internal."""
