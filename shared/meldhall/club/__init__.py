"""A club: its members, secretaries, seasons and events, as a private stream."""
