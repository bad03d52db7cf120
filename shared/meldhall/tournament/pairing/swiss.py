"""A Swiss round's pairing, at any size of table."""

from meldhall.tournament.events import Pairing
from meldhall.tournament.pairing.field import Field
from meldhall.tournament.pairing.grouping import group
from meldhall.tournament.pairing.matching import match_up


def pair_swiss(field: Field) -> Pairing:
    """Tables are numbered, and seats taken, in the order of the field."""
    tables, byes = match_up(field) if field.seats == 2 else (group(field), [])
    rank = {candidate.player: n for n, candidate in enumerate(field.candidates)}
    seated = [tuple(sorted(table, key=rank.__getitem__)) for table in tables]
    return Pairing(tuple(sorted(seated, key=lambda table: rank[table[0]])), tuple(byes))
