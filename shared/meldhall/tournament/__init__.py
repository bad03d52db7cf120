"""One tournament's stream: its commands, events, state, decisions, pairings, views and verifier. Internal."""
