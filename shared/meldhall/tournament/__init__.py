"""One tournament's stream: its events, pairings and standings. Internal."""
