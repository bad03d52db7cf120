"""Strategies over a seat's view."""
