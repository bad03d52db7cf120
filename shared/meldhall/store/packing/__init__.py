"""Finished streams, each kept as one compressed row of the store."""
