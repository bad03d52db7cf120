"""Matches that wait for their players or are played with real cards: arrivals, running scores and results."""
