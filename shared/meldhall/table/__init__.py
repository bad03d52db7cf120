"""One table's stream: its commands, events, state and views. Internal."""
