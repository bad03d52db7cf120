"""A list of entrants, from a spreadsheet or pasted text, as people save them. Only names and ratings are kept."""

from meldhall.entrants.choices import Answer, Choices, Question
from meldhall.entrants.reading import LARGEST_FILE, examine, read_entrants, settled
from meldhall.entrants.report import Reading

__all__ = ["LARGEST_FILE", "Answer", "Choices", "Question", "Reading", "examine", "read_entrants", "settled"]
