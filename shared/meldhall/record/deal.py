"""The cards that a record names for a deal or a reshuffle, made up to a whole pack or stock."""

from collections import Counter
from collections.abc import Sequence

from meldhall.record.head import seat_of
from meldhall.record.lines import DEAL_WORDS, HEAD_WORDS, BadLine, RecordLine, reading, uncommented, unreadable, written
from meldhall.record.steps import Deal, Reshuffle
from meldhall.rules.cards import Card, Cards, in_pack_order, less, parse_cards
from meldhall.rules.match import Match
from meldhall.rules.notation import parse_move
from meldhall.rules.plays import Seat


def places_in_pack(match: Match, dealer: Seat | None, players: Sequence[str]) -> dict[str, Sequence[int]]:
    """The lines of the next deal, by the word that opens each, and where their cards lie in the shuffled pack."""
    layout = match.layout(dealer)
    places: dict[str, Sequence[int]] = {written(players[seat]): layout.hands[seat] for seat in match.dealt_in}
    if layout.up is not None:
        places["up"] = [layout.up]
    if layout.wild is not None:
        places["wild"] = [layout.wild]
    if layout.house:
        places["house"] = layout.house
    places["stock"] = range(layout.stock, len(match.pack))
    return places


def read_deal(
    hand: RecordLine, lines: Sequence[RecordLine], match: Match, dealer: Seat | None, players: Sequence[str]
) -> tuple[Deal, int]:
    """The deal, and how many cards at the bottom of its stock no line names."""
    places = places_in_pack(match, dealer, players)
    pack = match.pack
    left = Counter(pack)
    named: dict[int, Card] = {}
    seen = set()
    for line in lines:
        with reading(line):
            label = _label(line, players)
            if label not in places:
                raise unreadable(
                    f'a deal in {match.game.title} has no "{label}:" line'
                    if line.shape == "field"
                    else f"{label} has left the match and is dealt no cards"
                )
            if line.shape == "move":
                if label in seen:
                    parse_move(uncommented(line.rest))  # a mistyped first move, which this explains
                raise unreadable(f'a player\'s cards are dealt with a colon, as in "{label}: 5h 6h …"')
            if label in seen:
                hint = f'; a move has no colon, as in "{label} resign"' if line.shape == "cards" else ""
                raise unreadable(f'this deal has a line "{label}:" already{hint}')
            seen.add(label)
            cards = parse_cards(uncommented(line.rest))
            _require_size(label, len(cards), len(places[label]))
            _strike_off(cards, left, pack, "the pack")
            named.update(zip(places[label], cards, strict=False))
    if missing := [f"{label}:" for label in places if label not in seen and label != "stock"]:
        raise BadLine(hand.number, "bad_record", f"this deal has no line for {' or '.join(missing)}")
    unnamed = iter(less(pack, named.values()))
    return Deal(dealer, tuple(named.get(place) or next(unnamed) for place in range(len(pack)))), len(pack) - len(named)


def read_reshuffle(line: RecordLine | None, match: Match) -> tuple[Reshuffle, int]:
    """The new stock, and how many cards at its bottom are not named: all, if there is no line."""
    pile = in_pack_order(match.to_reshuffle)
    if line is None:
        return Reshuffle(pile), len(pile)
    with reading(line):
        top = parse_cards(uncommented(line.rest))
        _strike_off(top, Counter(pile), pile, "the pile that is shuffled, which leaves its top card behind")
    return Reshuffle((*top, *less(pile, top))), len(pile) - len(top)


def out_of_place(line: RecordLine) -> str:
    """Why a line that is no move cannot stand among the moves."""
    if line.shape == "unreadable":
        return line.word
    if line.shape == "cards":
        return 'a name with a colon deals cards, directly after "hand"; a move has no colon, as in "Ann draw"'
    if line.word in HEAD_WORDS:
        return f'"{line.word}:" belongs in the head, before the first hand'
    if line.word in DEAL_WORDS:
        return f'"{line.word}:" belongs in a deal, after "hand" and before the first move'
    return 'no reshuffle is due: "reshuffle:" comes directly after the move that causes one'


def _label(line: RecordLine, players: Sequence[str]) -> str:
    if line.shape in ("cards", "move"):
        return written(players[seat_of(line.word, players)])
    if line.shape == "field" and line.word in DEAL_WORDS:
        return line.word
    raise unreadable(out_of_place(line))


def _require_size(label: str, named: int, due: int) -> None:
    if label == "stock":
        if named > due:
            raise unreadable(f"the stock holds {due} cards after this deal, but {named} are named")
    elif named != due:
        raise unreadable(f"{label} must be given {due} card{'s' * (due != 1)}, not {named}")


def _strike_off(cards: Cards, left: Counter[Card], source: Cards, called: str) -> None:
    for card in cards:
        left[card] -= 1
        if left[card] < 0:
            copies = source.count(card)
            if not copies:
                raise unreadable(f"there is no {card} in {called}")
            only = "is only one" if copies == 1 else f"are only {copies}"
            raise unreadable(f"{card} is named too often: there {only} in {called}")
