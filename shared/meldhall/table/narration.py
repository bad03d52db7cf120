"""A table's events in words. An event is public, so nothing here can name a hidden card."""

from collections.abc import Sequence

from meldhall.rules import plays
from meldhall.rules.jokers import named, named_lay_off
from meldhall.rules.plays import Groups
from meldhall.stream.event import Event
from meldhall.table import events

# Cards are kept apart from the words, so that they can be drawn, and so that a player named "As" is not.
Phrase = tuple[str | Groups, ...]

_OUTCOMES = {
    "out": "{} went out",
    "rummy": "{} went rummy",
    "stock_out": "the stock ran out",
    "knock": "{} knocked",
    "gin": "{} went gin",
    "big_gin": "{} went big gin",
    "undercut": "{} undercut the knock",
    "declared": "{} declared",
    "last_standing": "{} was the last one in",
    "settled": "bets settled",
    "void": "void",
}
_PLAIN_PLAYS: dict[type[Event], str] = {
    plays.Drew: "draws from the stock",
    plays.Passed: "passes",
    plays.Dropped: "drops",
    plays.Raised: "raises",
    plays.Folded: "folds",
    plays.Resigned: "resigns",
}
_PLAIN_RULINGS: dict[type[Event], str] = {
    events.Paused: "The table is paused",
    events.Resumed: "Play is resumed",
    events.HandVoided: "The hand is voided",
    events.LastHandCalled: "The match ends with this hand",
    events.Abandoned: "The table is abandoned",
    events.Annulled: "The match is annulled",
}


def narrate(event: Event, names: Sequence[str]) -> Phrase:
    """`names` has one for each seat."""
    match event:
        case plays.Play():
            return (f"{names[event.seat]} ", *_played(event))
        case events.Ruling():
            return (f"{ruling_words(event, names)}. Ruling by {event.author}: {event.reason}",)
        case events.Dealt(hand, dealer, up, wild):
            words: Phrase = (f"Hand {hand}: {'the house' if dealer is None else names[dealer]} deals",)
            words += (" and turns up ", ((up,),)) if up else ()
            return (*words, "; ", ((wild,),), " names the wild rank") if wild else words
    return (_happened(event, names),)


def outcome_words(outcome: plays.Outcome, winner: plays.Seat | None, names: Sequence[str]) -> str:
    return _OUTCOMES[outcome].format("" if winner is None else names[winner])


def ruling_words(ruling: events.Ruling, names: Sequence[str]) -> str:
    """What was ruled, without its author and reason."""
    match ruling:
        case events.TimeAdded(seconds=seconds, seat=seat):
            return f"{'Everyone' if seat is None else names[seat]} is given {seconds:,} s more"
        case events.Forfeited(seat=seat):
            return f"{names[seat]} forfeits the match"
        case events.NoShow(seats=seats):
            return f"The match is forfeited by {', '.join(names[seat] for seat in seats)}"
        case events.LinkReplaced(seat=seat, taken=True):
            return f"The seat of {names[seat]} changes hands"
        case events.LinkReplaced(seat=seat):
            return f"The link of {names[seat]} is replaced"
    return _PLAIN_RULINGS[type(ruling)]


def _played(play: plays.Play) -> Phrase:
    match play:
        case plays.Took(card=card):
            return "takes ", ((card,),), " from the pile"
        case plays.Discarded(card=card):
            return "discards ", ((card,),)
        case plays.Melded() | plays.LaidOff():
            took: Phrase = ("takes ", (play.took,), " from the pile and ") if play.took else ()
            if isinstance(play, plays.Melded):
                return *took, "melds ", tuple(map(named, play.melds))
            return *took, "lays off ", (named_lay_off(play),), f" on meld {play.on}"
        case plays.Swapped(card=card, on=on):
            return "swaps ", ((card,),), f" for the joker in meld {on}"
        case plays.Knocked(card=card, melds=melds):
            knock: Phrase = ("discards ", ((card,),), " and knocks") if card else ("goes big gin",)
            return (*knock, " with ", melds) if melds else knock
        case plays.Declared(card=card, groups=groups, valid=valid):
            declares: Phrase = "discards ", ((card,),), " and declares" if valid else " and declares wrongly"
            return (*declares, " with ", groups) if groups else declares
        case plays.Staked(ante=ante, bonus=bonus):
            return (f"bets {ante:,}" + (f", and {bonus:,} on the bonus" if bonus else ""),)
    return (_PLAIN_PLAYS[type(play)],)


def _happened(event: Event, names: Sequence[str]) -> str:
    match event:
        case events.Opened():
            return f"The table opens for {', '.join(names)}"
        case events.Sat(seat, commitment):
            return f"{names[seat]} sits" + (", committed to some randomness for the deal" if commitment else "")
        case events.SeatingClosed():
            return "Seating closes"
        case events.Revealed(seat):
            return f"{names[seat]} reveals that randomness"
        case events.Reshuffled():
            return "The pile is shuffled into a new stock"
        case events.TimedOut(seat):
            return f"{names[seat]} runs out of time, and the referee plays the turn"
        case events.ClockRestarted():
            return "The clock starts afresh after an outage"
        case events.HandScored(hand, outcome, winner, points):
            changes = ", ".join(f"{name} {change:+,}" for name, change in zip(names, points, strict=True) if change)
            return f"Hand {hand} is scored: {outcome_words(outcome, winner, names)}" + (changes and f" ({changes})")
        case events.MatchEnded(totals, places):
            ranked = sorted(zip(places, names, totals, strict=True))
            return "The match ends: " + ", ".join(f"{place}. {name} ({total:,})" for place, name, total in ranked)
    raise ValueError(f"{event.name()} is not an event of a table")
