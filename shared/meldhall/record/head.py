"""The head of a record: the game, the players, the first dealer and the starting scores."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar
from unicodedata import normalize

from meldhall.record.lines import (
    HEAD_WORDS,
    ONLY_SPACES,
    BadLine,
    RecordLine,
    cited,
    names_in,
    reading,
    uncommented,
    unreadable,
)
from meldhall.record.steps import UNNAMED_VERSION, Record
from meldhall.rules.games import game, options_from_text
from meldhall.rules.match import start
from meldhall.rules.plays import Seat
from meldhall.rules.ruleset import Game
from meldhall.stream.refusal import Refusal

T = TypeVar("T")

_SCORE = re.compile(r"-?[0-9]{1,15}")
_DASHES = str.maketrans("−–", "--")  # what word processors make of a minus


def read_head(lines: Sequence[RecordLine]) -> Record:
    """The record with no steps yet."""
    # Lines come in any order, so one may be wrong only in the light of a later one.
    rules, players = _foreseen(lines, "rules", _rules), _foreseen(lines, "players", _players)
    dealer, scores = None, None
    seen = set()
    for line in lines:
        with reading(line):
            if line.shape != "field" or line.word not in HEAD_WORDS:
                raise unreadable(_out_of_place(line, players))
            if line.word in seen:
                raise unreadable(f'the head has a "{line.word}:" line already')
            seen.add(line.word)
            if line.word == "rules":
                _rules(line.rest)
            elif line.word == "players":
                seats = len(_players(line.rest))
                if rules:
                    start(rules, seats)
            elif line.word == "dealer":
                dealer = _dealer(line.rest, players)
            else:
                scores = _scores(line.rest, players)
    if rules is None:
        raise BadLine(1, "bad_record", 'the record must name its game before the first hand, as in "rules: gin"')
    if players is None:
        raise BadLine(
            1, "bad_record", 'the record must name its players before the first hand, as in "players: Ann Bo"'
        )
    return Record(rules, players, dealer, scores)


def seat_of(name: str, players: Sequence[str]) -> Seat:
    if name in players:
        return players.index(name)
    alike = [seat for seat, player in enumerate(players) if _as_seen(player) == _as_seen(name)]
    if len(alike) == 1:
        return alike[0]
    raise unreadable(f"no player is called {cited(name)}{_advice_on(name, players)}")


def _as_seen(name: str) -> str:
    """Nobody can see how an accent is encoded, or that a space is one that does not break."""
    return normalize("NFC", name).replace("\u00a0", " ")


def _advice_on(name: str, players: Sequence[str]) -> str:
    for player in players:
        if "," in player and name in map(str.strip, player.split(",")):
            return f": the comma in the head is part of the name {cited(player)}; {ONLY_SPACES}"
        if player.startswith(name + " "):
            return f"; a name with a space goes in double quotes on every line, as in {cited(player)}"
    return f"; names must be spelled exactly as in the head: {', '.join(map(cited, players[:8]))}"


def _foreseen(lines: Sequence[RecordLine], word: str, read: Callable[[str], T]) -> T | None:
    """What the first such line says, if there is one and it can be read."""
    line = next((line for line in lines if line.shape == "field" and line.word == word), None)
    with suppress(Refusal):
        return read(line.rest) if line else None
    return None


def _out_of_place(line: RecordLine, players: Sequence[str] | None) -> str:
    if line.shape == "unreadable":
        return line.word
    if line.shape == "field" or line.word in (players or ()):
        return 'a line that says "hand" must come before the cards are dealt or played'
    return f'{cited(line.word)} opens no line of the head, which has "rules:", "players:", "dealer:" and "scores:"'


def _rules(rest: str) -> Game:
    words = "=".join(part.strip() for part in uncommented(rest).lower().split("=")).split()
    if not words:
        raise unreadable('name the game, as in "rules: gin"')
    name = game(words[0]).name
    texts: dict[str, str] = {}
    for word in words[1:]:
        option, _, value = word.partition("=")
        if not option or not value:
            raise unreadable(f'{cited(word)} is no option: write "rules: {name}", then each option like target=50')
        if option in texts:
            raise unreadable(f"the option {cited(option)} is given twice")
        texts[option] = value
    version = texts.pop("version", str(UNNAMED_VERSION))
    if not re.fullmatch("[0-9]{1,6}", version):
        raise unreadable(f"the version of the rules is a number, as in version=1, and not {cited(version)}")
    return game(name, options_from_text(name, texts), int(version))


def _players(rest: str) -> tuple[str, ...]:
    names = names_in(rest)
    if not names or not all(name.strip() for name in names):
        raise unreadable('every player needs a name, as in "players: Ann Bo"')
    seen = set()
    for name in names:
        if name in seen:
            raise unreadable(f"two players are called {cited(name)}")
        seen.add(name)
    return tuple(names)


def _dealer(rest: str, players: Sequence[str] | None) -> Seat | None:
    names = names_in(rest)
    if len(names) != 1:
        raise unreadable("name one player as the dealer; a name with a space goes in double quotes")
    return seat_of(names[0], players) if players else None


def _scores(rest: str, players: Sequence[str] | None) -> tuple[int, ...]:
    words = [word.removesuffix(",") for word in uncommented(rest).translate(_DASHES).split()]
    for word in words:
        if not _SCORE.fullmatch(word):
            raise unreadable(f"{cited(word)} is no score: write a whole number of up to 15 digits, like 120 or -35")
    if players and len(words) != len(players):
        raise unreadable(f"give one score for each of the {len(players)} players, not {len(words)}")
    return tuple(map(int, words))
