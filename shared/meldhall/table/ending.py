"""How a match ended, as facts and in words. Every page, command and report shows this, and words none of it again."""

from collections.abc import Sequence

from msgspec import Struct

from meldhall.rules.plays import Seat
from meldhall.stream.ending import Ending, Exit, Stop
from meldhall.table import events
from meldhall.table.rulings import STRIKES
from meldhall.table.state import Table

# For a seat: a label, and what follows its name in a sentence.
_EXITS: dict[Exit, tuple[str, str]] = {
    "out": ("Out", "was put out on points"),
    "resigned": ("Resigned", "resigned"),
    "timed_out": ("Timed out", f"ran out of time {STRIKES} turns running"),
    "forfeited": ("Forfeited", "forfeited by a ruling"),
    "no_show": ("No-show", "did not sit in time"),
}
_STOPS: dict[Stop, tuple[str, str]] = {
    "time_called": ("Time called", "Time was called, so the match ended as it stood."),
    "no_chips": ("Out of chips", "Nobody had the chips for another bet."),
    "abandoned": ("Abandoned", "Nobody played for so long that the table was closed."),
    "annulled": ("Annulled", "It has no result."),
    "cancelled": ("Cancelled", "The host cancelled it, so it has no result."),
    "called_off": ("Called off", "Not everybody came, so it has no result."),
}


class Circumstances(Struct, frozen=True, gc=False):
    """How each seat left before the end, if it did, and what stopped the match short of its rules' own end."""

    exits: tuple[Exit | None, ...]
    stop: Stop | None = None


def exit_of(table: Table, seat: Seat) -> Exit | None:
    departure = table.match.departures[seat]
    if departure is None or departure.way == "out":
        return "out" if departure else None
    for ruling in table.rulings:
        if isinstance(ruling, events.NoShow) and seat in ruling.seats:
            return "no_show"
        if isinstance(ruling, events.Forfeited) and ruling.seat == seat:
            return "forfeited"
    return "timed_out" if table.seat_states[seat].strikes >= STRIKES else "resigned"


def exit_label(table: Table, seat: Seat) -> str | None:
    way = exit_of(table, seat)
    return way and _EXITS[way][0]


def circumstances(table: Table) -> Circumstances:
    match, ruled = table.match, {type(ruling) for ruling in table.rulings}
    staying = [total for seat, total in enumerate(match.totals) if not match.has_left(seat)]
    stop: Stop | None = None
    if not table.opened.tournament and any(type(r) is events.Annulled and r.author == "host" for r in table.rulings):
        stop = "cancelled"
    elif table.opened.needs_all and any(type(r) is events.Annulled and r.author == "referee" for r in table.rulings):
        stop = "called_off"
    elif ruled & {events.Annulled, events.Abandoned}:
        stop = "annulled" if events.Annulled in ruled else "abandoned"
    elif staying and all(map(match.game.sits_out, staying)):
        stop = "no_chips"
    elif events.LastHandCalled in ruled and len(staying) >= min(2, len(match.totals)):
        stop = "time_called"
    return Circumstances(tuple(exit_of(table, seat) for seat in range(len(match.totals))), stop)


def ending_of(table: Table) -> Ending | None:
    """As the table's own log has it."""
    if not table.ended:
        return None
    names = [seat.name for seat in table.opened.seats]
    return ending(names, table.ended.places, table.ended.totals, circumstances(table), bool(table.opened.tournament))


def ending(
    names: Sequence[str], places: tuple[int, ...], totals: tuple[int, ...], facts: Circumstances, in_tournament: bool
) -> Ending:
    """An abandoned match has a result only in a tournament, which must have one."""
    exits, stop = facts.exits, facts.stop
    labels = tuple(way and _EXITS[way][0] for way in exits)
    if stop in ("annulled", "cancelled", "called_off") or (stop == "abandoned" and not in_tournament):
        label, why = _STOPS[stop]
        why = "It is played again at a new table." if in_tournament else why
        return Ending(stop, f"The match was {label.lower()}", why, label, (), None, totals, labels)
    winners = tuple(seat for seat, place in enumerate(places) if place == 1 and exits[seat] in (None, "out"))
    gone = {way: [name for name, each in zip(names, exits, strict=True) if each == way] for way in _EXITS}
    sentences = [f"{_listed(gone[way])} {_EXITS[way][1]}." for way in _EXITS if gone[way] and way != "out"]
    sentences += [_STOPS[stop][1]] if stop else []
    sentences += ["The result counts as it stood."] * (stop == "abandoned")
    headline, detail = _headline(names, winners, totals), " ".join(sentences) or None
    gave_up = [way for way in exits if way and way != "out"]
    if stop:
        return Ending(stop, headline, detail, _STOPS[stop][0], winners, places, totals, labels)
    if gave_up and exits.count(None) < 2:
        return Ending(gave_up[0], headline, detail, _EXITS[gave_up[0]][0], winners, places, totals, labels)
    if len(winners) > 1:
        return Ending("level", headline, detail, "Level", winners, places, totals, labels)
    return Ending("played", headline, detail, None, winners, places, totals, labels)


def renamed(played: Ending, names: Sequence[str], in_tournament: bool) -> Ending:
    """A table's own ending, told with other names."""
    if played.places is None:  # it names nobody
        return played
    ways = {label: way for way, (label, _) in _EXITS.items()}
    exits = tuple(ways[label] if label else None for label in played.seats)
    stop = next((stop for stop in _STOPS if stop == played.how), None)
    return ending(names, played.places, played.totals, Circumstances(exits, stop), in_tournament)


def corrected(
    names: Sequence[str], places: tuple[int, ...], totals: tuple[int, ...], absent: Sequence[bool], played: Ending
) -> Ending:
    """A director's result, in place of the one that was `played`."""
    now = ending(names, places, totals, Circumstances(tuple("no_show" if each else None for each in absent)), True)
    detail = f"The director corrected the result. At the table: {played}"
    return Ending("corrected", now.headline, detail, "Corrected", now.winners, places, totals, now.seats)


def _headline(names: Sequence[str], winners: Sequence[Seat], totals: Sequence[int]) -> str:
    if len(names) == 1:
        return f"{names[0]} finished with {totals[0]:,}"
    if len(winners) == 1:
        return f"{names[winners[0]]} won the match"
    if len(winners) == len(names):
        return "The match ended level"
    return f"{_listed([names[seat] for seat in winners])} shared first place" if winners else "Nobody won the match"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
