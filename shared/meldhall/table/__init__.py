"""One table's stream: its commands, events, state, decisions, views and verifier. Internal."""
