"""Output for people: cards with suits and colour, score sheets, and users' text made harmless."""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from io import TextIOWrapper

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from meldhall.rules.board import Score, Terms
from meldhall.rules.cards import JOKER, Card, unnamed
from meldhall.table.narration import outcome_words

_SUITS = {"c": ("♣", "green"), "d": ("♦", "bright_blue"), "h": ("♥", "red"), "s": ("♠", "default")}
_CARD = re.compile(r"(?<![\w'\"])(?:(?:X=)?[A2-9TJQK][cdhs]|X)(?![\w'\"])")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@cache
def console(errors: bool = False) -> Console:
    """Strings are printed as they are: a name such as `[bold]` is never markup."""
    if isinstance(sys.stdout, TextIOWrapper):  # its encoding may lack a name's letters, as a pipe's does on Windows
        sys.stdout.reconfigure(errors="backslashreplace")
    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def plain(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str, style: str = "") -> None:
    """One line, however long."""
    console().print(plain(text), style=style, soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    console(errors=True).print(plain(text), style=style, soft_wrap=True)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def cards(held: Iterable[Card]) -> Text:
    return Text(" ").join(_card(card) for card in held)


def groups(melds: Iterable[Iterable[Card]]) -> Text:
    return Text(" | ").join(cards(meld) for meld in melds)


def with_suits(sentence: str) -> Text:
    """A sentence in which each card is drawn as one."""
    sentence = plain(sentence)
    text, done = Text(), 0
    for found in _CARD.finditer(sentence):
        text.append(sentence[done : found.start()]).append(_card(found[0]))
        done = found.end()
    return text.append(sentence[done:])


def outcome(names: Sequence[str], score: Score) -> str:
    return plain(outcome_words(score.outcome, score.winner, names))


def score_sheet(names: Sequence[str], score: Score, totals: Sequence[int]) -> Table:
    sheet = Table("Player", "Melds", "Left", "Why", box=box.SIMPLE_HEAD, title=outcome(names, score))
    sheet.title_justify = "left"
    sheet.add_column("Points", justify="right")
    sheet.add_column("Total", justify="right")
    if score.wild:
        sheet.caption = Text.assemble(_card(score.wild), " named the wild rank")
        sheet.caption_justify = "left"
    wrong = {each.seat: each for each in score.wrong_declarations}
    lines = {line.seat: line for line in score.sheet}
    seats: list[int | None] = [*range(len(names)), *([None] if None in lines else [])]
    for seat in seats:
        told: list[Text | str] = ["", "", ""]
        if line := lines.get(seat):
            melds = groups([*line.melds, line.laid_off] if line.laid_off else line.melds)
            why = ", ".join(f"{reason} {points:+}" for reason, points in line.terms)
            told = [melds, cards(line.deadwood).append(f" ({line.count})" if line.deadwood else ""), why]
            if seat in wrong:
                told = [groups(wrong[seat].melds), groups(wrong[seat].unmelded), f"{why}. {wrong[seat].reason}"]
        if seat is None:
            sheet.add_row("House", *told)
        else:
            sheet.add_row(plain(names[seat]), *told, f"{score.points[seat]:+}", str(totals[seat]))
    return sheet


def bonus_lines(names: Sequence[str], bonuses: Sequence[Terms]) -> list[Text]:
    """What the end of the match has added to the totals."""
    told = [", ".join(f"{why} {points:+,}" for why, points in terms) for terms in bonuses]
    return [Text(plain(f"{name}: {words}")) for name, words in zip(names, told, strict=False) if words]


def _card(card: Card) -> Text:
    if card == JOKER:
        return Text("Joker", "magenta")
    if unnamed((card,)) == (JOKER,):
        return Text.assemble(("Joker=", "magenta"), _card(card[-2:]))
    symbol, colour = _SUITS[card[1]]
    suit = symbol if console().encoding.startswith("utf") else card[1]
    return Text(card[0].replace("T", "10") + suit, colour)
