"""docs/rules.md as HTML for players, so that the rules are written once.

What is there for programmers is left out: the quoted notes, and the chapter on the solver. Cards are drawn with their
suits, options are named as the lobby's form names them, and each example record is told in words.

A `span` in the source marks what depends on an option, for the Rules dialog of a table: see `table/rules.js`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import unescape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from meldhall.record import Deal, Legal, check
from meldhall.rules.cards import JOKER, PACK, RANKS, Card, Cards, unnamed
from meldhall.rules.match import start
from meldhall.rules.plays import Drew, Play
from meldhall.table.narration import Phrase, narrate, outcome_words

_HERE = Path(__file__).parent
_FOR_PROGRAMMERS = re.compile(r"^>.*\n|^## The solver\n(?s:.*)", re.MULTILINE)
_SPAN = re.compile(r"&lt;(/span|span data-\w+=&quot;\w+&quot;)&gt;")
_RANK_NAMES = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_SUITS = {"s": ("♠", "spades"), "h": ("♥", "hearts"), "c": ("♣", "clubs"), "d": ("♦", "diamonds")}
_AS_TEXT = "\ufe0e"  # else phones draw a suit as an emoji
_SWITCH = {"true": "On", "false": "Off"}


@cache
def rulebook() -> Markup:
    """A wheel holds the file beside this one, and a checkout in docs/."""
    source = _HERE / "rules.md" if (_HERE / "rules.md").exists() else _HERE.parents[3] / "docs" / "rules.md"
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(_FOR_PROGRAMMERS.sub("", source.read_text(encoding="utf-8")))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
        token.attrs.pop("style", None)  # a column's alignment, which the pages' policy forbids
        if token.type == "fence":
            _replace(token, _example(token.content))
        for inline in token.children or ():
            if inline.type == "link_open" and not str(inline.attrGet("href")).startswith("#"):
                inline.attrs.clear()  # the rest of the manual is not served
            elif inline.type == "code_inline":
                _replace(inline, _term(inline.content))
    html = markdown.renderer.render(tokens, markdown.options, {})
    return Markup(_SPAN.sub(lambda tag: unescape(tag[0]), html))


def _replace(token: Token, html: Markup) -> None:
    token.type, token.content = "html_block" if token.block else "html_inline", str(html)


def _term(code: str) -> Markup:
    """Cards, or an option's name or value."""
    if all(word in PACK or word == JOKER for word in unnamed(code.split())):
        return _cards(code.split())
    if code.isdigit():
        return Markup("{:,}").format(int(code))
    return Markup("<em>{}</em>").format(_SWITCH.get(code) or code.replace("_", " ").capitalize())


def _cards(cards: Iterable[Card]) -> Markup:
    return Markup("<wbr>").join(map(_card, cards))


def _card(card: Card) -> Markup:
    if card == JOKER:
        return Markup('<b class="named">Joker</b>')
    if card.startswith(JOKER):
        return Markup('<b class="named">Joker</b> as {}').format(_card(card[-2:]))
    sign, suit = _SUITS[card[1]]
    return Markup('<b class="named suit-{}" role="img" aria-label="{} of {}">{}</b>').format(
        card[1],
        _RANK_NAMES[RANKS.index(card[0])],
        suit,
        card[0].replace("T", "10") + sign + _AS_TEXT,
    )


def _example(text: str) -> Markup:
    """A record of one hand: the deal, each play, and the score."""
    report = check(text)
    if not isinstance(report, Legal):
        raise ValueError(f"an example in the rules is illegal: {report.message}")
    names, match = report.record.players, start(report.record.game, len(report.record.players))
    lines: list[Phrase] = []
    for step in report.record.steps:
        if isinstance(step, Deal):
            match = match.dealt(step.dealer, step.cards)
            hidden = match.exposed()
            assert hidden
            holders = zip((*names, "The house"), (*hidden.hands, hidden.house), strict=True)
            lines += [(f"{name} is dealt ", (cards,)) for name, cards in holders if cards]
            up, wild = match.face_up(step.dealer, step.cards)
            lines += [("The upcard is ", _one(up))] if up else []
            lines += [(_one(wild), " names the wild rank")] if wild else []
        elif isinstance(step, Play):
            match = match.played(step)
            drawn = (": ", _one(match.shown(step.seat)[-1])) if isinstance(step, Drew) else ()
            lines.append((*narrate(step, names), *drawn))
    lines += _scoring(report, names)
    items = Markup().join(Markup("<li>{}</li>").format(_written(line)) for line in lines)
    return Markup("<details><summary>An example</summary><ul>{}</ul></details>").format(items)


def _scoring(report: Legal, names: Sequence[str]) -> list[Phrase]:
    [score] = report.hands
    lines: list[Phrase] = [(f"The hand is over: {outcome_words(score.outcome, score.winner, names)}",)]
    for line in score.sheet:
        told: Phrase = ("The house" if line.seat is None else f"{names[line.seat]} scores {score.points[line.seat]}",)
        if line.terms:
            told += (f" ({', '.join(f'{why} {points:+}' for why, points in line.terms)})",)
        for words, groups in (("melded", line.melds), ("laid off", (line.laid_off,)), ("left", (line.deadwood,))):
            told += (f"; {words} ", groups) if any(groups) else ()
        lines.append(told)
    return lines


def _one(card: Card) -> tuple[Cards]:
    return ((card,),)


def _written(phrase: Phrase) -> Markup:
    return Markup().join(part if isinstance(part, str) else Markup(", ").join(map(_cards, part)) for part in phrase)
