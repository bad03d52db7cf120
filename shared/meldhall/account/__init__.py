"""An account as a stream: its commands, events, state and decisions. Internal."""
