"""A tournament on a server, reached by its HTTP routes."""

import re
import sys
import time
from contextlib import suppress
from typing import BinaryIO, TypeVar

import httpx
import typer

from meldhall.log.entry import STREAM_ID
from meldhall.stream.refusal import Refusal
from meldhall.tournament.views.overview import NextRound, Overview, PlayerView
from meldhall.tournament.views.preview import Preview
from meldhall.tournament.views.rounds import FixtureView, RoundView
from meldhall_services.cli.play.tournament.naming import player_named
from meldhall_services.cli.remote import Requests, decoded
from meldhall_services.cli.terminal.output import warn

PREVIEWED = ("/rulings", "/start", "/pairing", "/entrants", "/byes", "/check-in", "/withdraw")
_ADDRESS = re.compile(rf"(?:(https?://[^#?]*)/tournaments/)?({STREAM_ID})(?:/\w*)?(?:#(.*))?")

Shape = TypeVar("Shape")


def parse_address(text: str) -> tuple[str | None, str, str | None]:
    """The server, id and token in a tournament's id or link."""
    if not (found := _ADDRESS.fullmatch(text.strip())):
        raise Refusal("bad_setting", "Name the tournament by its id, or by the director's link")
    return found[1], found[2], found[3]


class Remote:
    def __init__(self, http: httpx.Client, tournament: str | None, may_ask: bool = False) -> None:
        self.asks = may_ask and sys.stdin.isatty() and sys.stdout.isatty()  # a script is told, and never asked
        self.warned: set[str] = set()
        self._requests = Requests(http)
        self._tournament = tournament

    def get(self, route: str, shape: type[Shape], **query: object) -> Shape:
        with self._requests.answer("GET", self._path(route), query=query) as answer:
            return decoded(answer, shape)

    def post(self, route: str, body: object = None) -> int:
        """Returns the seq at which it is stored. What it will upset is said first."""
        if route in PREVIEWED:
            self._forewarn(route, body)
        return self.ask(route, body, dict[str, int])["seq"]

    def ask(self, route: str, body: object, shape: type[Shape]) -> Shape:
        with self._requests.answer("POST", self._path(route), body) as answer:
            return decoded(answer, shape)

    def preview(self, route: str, body: object) -> Preview:
        """Empty if it is refused: the command will say why itself, and an older server has no previews."""
        with suppress(Refusal), self._requests.answer("POST", self._path("/preview"), {route[1:]: body}) as answer:
            return decoded(answer, Preview)
        return Preview(0)

    def download(self, route: str, out: BinaryIO, **query: object) -> None:
        with self._requests.answer("GET", self._path(route), query=query) as answer:
            out.writelines(answer.iter_bytes())

    def create(self, body: object) -> dict[str, str]:
        with self._requests.answer("POST", "/v1/tournaments", body) as answer:
            return decoded(answer, dict[str, str])

    def find(self, shape: type[Shape]) -> Shape:
        with self._requests.answer("GET", "/v1/tournaments", query={"limit": 100}) as answer:
            return decoded(answer, shape)

    def overview(self) -> Overview:
        return self.get("", Overview)

    def round(self, number: int) -> RoundView:
        return self.get(f"/rounds/{number}", RoundView)

    def next_round(self) -> NextRound:
        seen = self.overview()
        if seen.status == "playing":
            raise Refusal("round_in_play", f"Round {seen.round} is in play; `status` shows whom its tables wait for")
        if not seen.next:
            raise Refusal("no_round_left", "No round is left to play")
        return seen.next

    def await_pairing(self) -> Overview:
        while (seen := self.overview()).next and seen.next.status == "pairing":
            time.sleep(0.1)
        return seen

    def everyone(self) -> list[PlayerView]:
        return self.get("/players", list[PlayerView])

    def expected(self) -> list[PlayerView]:
        """Those who have not checked in."""
        return [each for each in self.everyone() if each.attendance == "expected"]

    def players(self, texts: list[str]) -> list[PlayerView]:
        everyone = self.everyone()
        return [player_named(everyone, text) for text in texts]

    def player(self, text: str) -> PlayerView:
        return self.players([text])[0]

    def table(self, number: int, round_: int | None = None) -> FixtureView:
        """By its number in that round, or else in the last that started."""
        round_ = round_ or self.overview().round
        tables = self.round(round_).tables if round_ else ()
        if not 1 <= number <= len(tables) or not tables[number - 1].table:
            raise Refusal("no_such_table", f"No table {number} has been opened in round {round_ or 1}")
        return tables[number - 1]

    def _forewarn(self, route: str, body: object) -> None:
        seen = self.preview(route, body)
        asking = self.asks and any(upset.ask for upset in seen.upsets)
        for text in (*(seen.changes if asking else ()), *(upset.text for upset in seen.upsets)):
            warn(text)
        self.warned.update(upset.text for upset in seen.upsets)
        if asking and not typer.confirm("Go ahead?", err=True):
            raise Refusal("not_confirmed", "Nothing was changed")

    def _path(self, route: str) -> str:
        if not self._tournament:
            raise Refusal("bad_setting", "Name the tournament with --tournament, or set MELDHALL_TOURNAMENT")
        return f"/v1/tournaments/{self._tournament}{route}"
