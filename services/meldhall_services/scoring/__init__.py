"""Scoring gives a finished hand its points and ends the match."""
