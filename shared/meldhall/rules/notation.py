"""Moves as text: the notation of the game record, without the player's name."""

from collections.abc import Callable

from meldhall.rules import plays
from meldhall.rules.cards import PACK, Cards, parse_card, parse_cards, parse_laid, quoted
from meldhall.rules.jokers import named, named_lay_off
from meldhall.rules.moves import (
    Bet,
    Declare,
    Discard,
    Draw,
    Drop,
    Fold,
    Knock,
    LayOff,
    Meld,
    Move,
    Pass,
    Raise,
    Resign,
    Swap,
    Take,
)
from meldhall.rules.plays import Groups, Play
from meldhall.stream.refusal import Refusal

MAX_DIGITS = 100

_ONE_WORD: tuple[tuple[str, Move, type[Play]], ...] = (
    ("draw", Draw(), plays.Drew),
    ("take", Take(), plays.Took),
    ("pass", Pass(), plays.Passed),
    ("drop", Drop(), plays.Dropped),
    ("raise", Raise(), plays.Raised),
    ("fold", Fold(), plays.Folded),
    ("resign", Resign(), plays.Resigned),
)
_MOVE_BY_WORD = {word: move for word, move, _ in _ONE_WORD}
_COMMON_MOVES = _MOVE_BY_WORD | {f"discard {card}": Discard(card) for card in PACK}
_MOVE_BY_PLAY = {play: move for _, move, play in _ONE_WORD}
_WORD_BY_MOVE = {type(move): word for word, move, _ in _ONE_WORD}


def parse_move(text: str) -> Move:
    if move := _COMMON_MOVES.get(text):
        return move
    verb, *words = text.split() or [""]
    verb = verb.lower()
    if not words and verb in _MOVE_BY_WORD:
        return _MOVE_BY_WORD[verb]
    if verb in _READERS:
        return _READERS[verb](words)
    if verb in _MOVE_BY_WORD:
        raise _unreadable(f"nothing may follow {verb}")
    raise _unreadable(f"{quoted(verb)} is not a move; the moves are {', '.join(sorted({*_MOVE_BY_WORD, *_READERS}))}")


def write_move(move: Move) -> str:
    if isinstance(move, Discard):
        return "discard " + move.card
    if (word := _WORD_BY_MOVE.get(type(move))) and move == _MOVE_BY_WORD[word]:
        return word
    match move:
        case Take(depth, play):
            return f"take {depth} {write_move(play)}" if play else f"take {depth}"
        case Meld(melds):
            return "meld " + _written(melds)
        case LayOff(cards, on):
            return f"layoff {' '.join(cards)}" + ("" if on is None else f" on {on}")
        case Swap(card, on):
            return f"swap {card}" + ("" if on is None else f" on {on}")
        case Knock(card, melds):
            return (f"knock {card}" if card else "knock") + (f" with {_written(melds)}" if melds else "")
        case Declare(card, groups):
            return f"declare {card}" + (f" with {_written(groups)}" if groups else "")
        case Bet(ante, bonus):
            return f"bet {ante} bonus {bonus}" if bonus else f"bet {ante}"
    raise TypeError(f"{move!r} is not a move")


def move_of(play: Play) -> Move:
    """The move that asks for exactly this play, with everything named."""
    match play:
        case plays.Discarded():
            return Discard(play.card)
        case plays.Melded() | plays.LaidOff():
            move = (
                Meld(tuple(map(named, play.melds)))
                if isinstance(play, plays.Melded)
                else LayOff(named_lay_off(play), play.on)
            )
            return Take(len(play.took), move) if play.took else move
        case plays.Swapped():
            return Swap(play.card, play.on)
        case plays.Knocked():
            return Knock(play.card, play.melds)
        case plays.Declared():
            return Declare(play.card, play.groups)
        case plays.Staked():
            return Bet(play.ante, play.bonus)
    return _MOVE_BY_PLAY[type(play)]


def _written(groups: Groups) -> str:
    return ", ".join(map(" ".join, groups))


def _unreadable(why: str) -> Refusal:
    return Refusal("bad_record", why)


def _around(keyword: str, words: list[str]) -> tuple[list[str], list[str] | None]:
    """The words before a keyword, and those after it if it is there."""
    for index, word in enumerate(words):
        if word.lower() == keyword:
            return words[:index], words[index + 1 :]
    return words, None


def _number(words: list[str], after: str) -> int:
    if len(words) != 1 or not (words[0].isascii() and words[0].isdigit() and len(words[0]) <= MAX_DIGITS):
        found = f", not {quoted(' '.join(words))}" if words else ""
        raise _unreadable(f"one number, in digits, must follow '{after}'{found}")
    return int(words[0])


def _groups(words: list[str], after: str, parse: Callable[[str], Cards] = parse_cards) -> Groups:
    groups = tuple(map(parse, " ".join(words).split(",")))
    if not all(groups):
        raise _unreadable(f"cards must follow '{after}', with a comma between one group and the next")
    return groups


def _take(words: list[str]) -> Take:
    depth = _number(words[:1], "take")
    if depth == 0 or (depth == 1 and words[1:]):
        raise _unreadable("the number after 'take' must be 2 or more; for the top card alone write 'take'")
    if not words[1:]:
        return Take(depth)
    verb = words[1].lower()
    if verb not in ("meld", "layoff"):
        raise _unreadable(f"'meld' or 'layoff' must follow 'take {depth}', not {quoted(words[1])}")
    return Take(depth, _meld(words[2:]) if verb == "meld" else _lay_off(words[2:]))


def _discard(words: list[str]) -> Discard:
    if len(words) != 1:
        raise _unreadable("a discard names one card, as in 'discard 5h'")
    return Discard(parse_card(words[0]))


def _meld(words: list[str]) -> Meld:
    return Meld(_groups(words, "meld", parse_laid))


def _lay_off(words: list[str]) -> LayOff:
    laid, on = _around("on", words)
    cards = parse_laid(" ".join(laid))
    if not cards:
        raise _unreadable("a lay-off names its cards, as in 'layoff 8h on 1'")
    return LayOff(cards, None if on is None else _number(on, "on"))


def _swap(words: list[str]) -> Swap:
    card, on = _around("on", words)
    if len(card) != 1:
        raise _unreadable("a swap names the one card that takes a joker's place, as in 'swap 7h on 1'")
    return Swap(parse_card(card[0]), None if on is None else _number(on, "on"))


def _knock(words: list[str]) -> Knock:
    discard, melds = _around("with", words)
    if len(discard) > 1:
        raise _unreadable("a knock names one discard, as in 'knock 5h' or 'knock 5h with 7c 8c 9c, Qc Qd Qs'")
    return Knock(parse_card(discard[0]) if discard else None, () if melds is None else _groups(melds, "with"))


def _declare(words: list[str]) -> Declare:
    discard, groups = _around("with", words)
    if len(discard) != 1:
        raise _unreadable("a declaration names one discard, as in 'declare 5h' or 'declare 5h with 7c 8c 9c, …'")
    return Declare(parse_card(discard[0]), () if groups is None else _groups(groups, "with"))


def _bet(words: list[str]) -> Bet:
    ante, bonus = _around("bonus", words)
    return Bet(_number(ante, "bet"), 0 if bonus is None else _number(bonus, "bonus"))


_READERS: dict[str, Callable[[list[str]], Move]] = {
    "take": _take,
    "discard": _discard,
    "meld": _meld,
    "layoff": _lay_off,
    "swap": _swap,
    "knock": _knock,
    "declare": _declare,
    "bet": _bet,
}
