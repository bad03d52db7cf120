"""A record as text, in the one form that is written."""

from collections.abc import Iterator, Sequence
from itertools import chain

from meldhall.record.deal import places_in_pack
from meldhall.record.lines import written
from meldhall.record.steps import UNNAMED_VERSION, Deal, Note, Record, Reshuffle
from meldhall.rules.match import start
from meldhall.rules.notation import move_of, write_move
from meldhall.rules.plays import Resigned


def write_record(record: Record) -> str:
    """Names that a record cannot hold, or that are equal, are changed as little as will do."""
    return "".join(record_lines(record))


def record_lines(record: Record) -> Iterator[str]:
    """Each with its line end, and made only when it is asked for."""
    players = _distinct(record.players)
    return (line + "\n" for line in chain(_head(record, players), _steps(record, players)))


def _head(record: Record, players: Sequence[str]) -> Iterator[str]:
    # Every option is named, so that a later change of a default never changes a written game.
    options = (f"{name}={str(value).lower()}" for name, value in record.game.options.items())
    version = [f"version={record.game.version}"] * (record.game.version != UNNAMED_VERSION)
    yield " ".join(("rules:", record.game.name, *version, *options))
    yield " ".join(("players:", *map(written, players)))
    if record.dealer is not None:
        yield f"dealer: {written(players[record.dealer])}"
    if record.scores is not None:
        yield " ".join(("scores:", *map(str, record.scores)))


def _steps(record: Record, players: Sequence[str]) -> Iterator[str]:
    match = start(record.game, len(players), record.scores)  # only the rules know who is dealt in
    names = [written(name) for name in players]
    # Since the last move. A reshuffle goes directly after its move, though someone may have resigned in between.
    lines: list[str] = []
    for step in record.steps:
        if isinstance(step, Note):
            lines += [f"# {_printable(line)}".rstrip() for line in step.text.splitlines()]
        elif isinstance(step, Deal):
            places = places_in_pack(match, step.dealer, players)
            deal = [" ".join((f"{label}:", *(step.cards[place] for place in places[label]))) for label in places]
            lines += ["", "hand", *deal, ""]
            match = match.dealt(step.dealer, step.cards)
        elif isinstance(step, Reshuffle):
            lines.insert(0, " ".join(("reshuffle:", *step.cards)))
            match = match.reshuffled(step.cards)
        else:
            lines.append(f"{names[step.seat]} {write_move(move_of(step))}")
            if match.stage != "reshuffle":
                yield from lines
                lines = []
            # A resignation may stand for a forfeit, which says nothing of what follows from it.
            match = match.without([step.seat]) if isinstance(step, Resigned) else match.played(step)
            if match.stage == "score":
                match = match.scored(match.score())
    yield from lines


def _distinct(names: Sequence[str]) -> list[str]:
    wanted = [_printable(name).replace('"', "'").strip() or f"Seat {seat}" for seat, name in enumerate(names, 1)]
    given: list[str] = []
    for name in wanted:
        spelling, copy = name, 1
        while spelling in given or (copy > 1 and spelling in wanted):
            copy += 1
            spelling = f"{name} ({copy})"
        given.append(spelling)
    return given


def _printable(text: str) -> str:
    """Joiners stay, for some scripts and emoji need them."""
    return "".join(letter if letter.isprintable() or letter in "\u200c\u200d" else " " for letter in text)
