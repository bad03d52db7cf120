"""A list of entrants, from a CSV or xlsx file or pasted text, as people save them. Only names and ratings are kept."""

from meldhall.tournament.entrants.reading import LARGEST_FILE, read_entrants

__all__ = ["LARGEST_FILE", "read_entrants"]
