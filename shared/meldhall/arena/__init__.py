"""Strategies against each other on the rules alone: no server, and no log."""
