"""A table in a terminal: an entry as a line of words, and a view as a picture."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from meldhall.rules.board import Board, Score, Spot
from meldhall.rules.cards import Cards, in_pack_order
from meldhall.rules.games import GAMES
from meldhall.rules.jokers import named
from meldhall.rules.match import with_bonuses
from meldhall.rules.plays import Play
from meldhall.stream.event import Event
from meldhall.table.events import Ruling
from meldhall.table.narration import narrate
from meldhall.table.view import View
from meldhall_services.cli.terminal.output import bonus_lines, cards, groups, plain, score_sheet

_STAGES = {
    "sit": "waiting for {} to sit",
    "reveal": "waiting for {} to reveal",
    "move": "{} to move",
    "deal": "between hands",
    "reshuffle": "reshuffling",
    "score": "to be scored",
    "over": "the match is over",
    "ended": "the match has ended",
}
_OUT = {"not_dealt": "not dealt in", "dropped": "dropped", "wrong_declaration": "declared wrongly", "folded": "folded"}


def entry_line(seq: int, event: Event, names: Sequence[str]) -> Text:
    style = "" if isinstance(event, Play) else "yellow" if isinstance(event, Ruling) else "bold"
    parts = (Text(plain(part), style) if isinstance(part, str) else groups(part) for part in narrate(event, names))
    return Text.assemble((f"{seq:>5}  ", "dim"), *parts)


def view_picture(view: View) -> RenderableType:
    """All that the view holds for its viewer, and the score sheet once its hand has one."""
    parts: list[RenderableType] = [_heading(view), seats_picture(view)]
    if view.board:
        parts.append(_middle(view, view.board))
    if view.score and view.score.hand == view.hand_number:
        parts += ["", sheet_picture(view)]
    if view.ending:
        parts.append(Text(plain(str(view.ending)), "bold"))
    return Group(*parts)


def sheet_picture(view: View) -> RenderableType:
    """The latest score."""
    assert view.score
    seen = view.score
    score = Score(seen.outcome, seen.winner, seen.points, seen.sheet, seen.wild, seen.wrong_declarations)
    names, bonuses = [seat.name for seat in view.seats], view.bonuses or ()
    return Group(score_sheet(names, score, with_bonuses(view.totals, bonuses, -1)), *bonus_lines(names, bonuses))


def seats_picture(view: View) -> RenderableType:
    table = Table("", "Player", "Cards", "", box=box.SIMPLE_HEAD)
    table.add_column("Total", justify="right")
    places, totals = (view.ending.places, view.ending.totals) if view.ending else (view.places, view.totals)
    for number, seat in enumerate(view.seats):
        spot = view.board.spots[number] if view.board else None
        held = view.exposed.hands[number] if view.exposed else view.hand if number == view.seat else ()
        mark = f"{places[number]}." if places else ">" if number in view.awaited else ""
        notes = ", ".join(_notes(view, number, spot))
        table.add_row(mark, plain(seat.name), _held(held, spot.holds if spot else 0), notes, f"{totals[number]:,}")
    if view.board and view.board.house:
        table.add_row("", "House", _held(view.exposed.house if view.exposed else (), view.board.house))
    return table


def _heading(view: View) -> Text:
    awaited = ", ".join(plain(view.seats[seat].name) for seat in view.awaited)
    doing = "about to deal" if view.status == "seating" and not awaited else _STAGES[view.stage].format(awaited)
    if view.broadcast and not view.hand_number and view.status != "ended":
        doing = f"the first hand is yet to be shown, {view.broadcast.delay:,} s or more behind the table"
    hand = f", hand {view.hand_number}" if view.hand_number else ""
    title = GAMES[view.rules].title if view.rules in GAMES else plain(view.rules)
    return Text.assemble(
        (f"{title}{hand}", "bold"), f": {doing}", (" (paused)" * (view.paused_at is not None), "yellow")
    )


def _held(shown: Cards, count: int) -> Text:
    return cards(in_pack_order(shown)) if shown else Text(f"{count} hidden" if count else "", "dim")


def _notes(view: View, seat: int, spot: Spot | None) -> list[str]:
    way = plain(view.seats[seat].exit or "left the match").lower()  # an older server does not say how
    notes = {way: view.seats[seat].left, "dealer": view.board is not None and view.board.dealer == seat}
    if spot:
        notes |= {
            _OUT.get(spot.out or "", ""): spot.out is not None,
            f"{spot.played} points laid down": bool(spot.played),
            f"ante {spot.ante}": bool(spot.ante),
            f"bonus {spot.bonus}": bool(spot.bonus),
            "raised": spot.raised,
        }
    if seat == view.seat and view.arrangement:
        notes[f"counts {view.arrangement.count}"] = True
    return [note for note, holds in notes.items() if holds]


def _middle(view: View, board: Board) -> Table:
    middle = Table.grid(padding=(0, 2), pad_edge=True)
    if not view.traits.no_stock:
        stock = Text(f"{board.stock} cards")
        if view.exposed and view.exposed.stock:
            stock.append(", the next is ").append(cards(view.exposed.stock[:1]))
        middle.add_row("Stock", stock)
    if board.pile:
        under = "" if board.spread or len(board.pile) == 1 else f" on top of {len(board.pile) - 1} more"
        middle.add_row("Pile", cards(board.pile if board.spread else board.pile[-1:]).append(under))
    if board.wild:
        middle.add_row("Wild", cards((board.wild,)))
    if board.knock_limit is not None:
        middle.add_row(
            "Knock", f"with {board.knock_limit} or less" + ("; this hand counts double" if board.doubled else "")
        )
    for number, meld in enumerate(board.melds, 1):
        middle.add_row(f"Meld {number}", cards(named(meld) if view.traits.jokers else meld))
    return middle
