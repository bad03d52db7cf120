"""`meldhall tournament …`, the director's work from a terminal, and `meldhall simulate --tournament`."""
