"""`meldhall watch`: follow a table in the terminal."""

from contextlib import suppress

from meldhall.client import Frame, Notice, View, watch
from meldhall.rules.plays import Discarded
from meldhall.stream.stream_type import UnknownEvent
from meldhall.table.events import Dealt, HandScored, MatchEnded
from meldhall.table.stream_type import TABLE
from meldhall_services.cli.terminal.drawing import entry_line, sheet_picture, view_picture
from meldhall_services.cli.terminal.output import console, warn


async def run(link: str, delay: int | None, key: str | None) -> None:
    show = Narrator().show
    async for frame in watch(link, delay=delay, key=key, on_notice=show_notice):
        show(frame)


def show_notice(notice: Notice) -> None:
    warn(f"meldhall: {notice.message}")


class Narrator:
    """A line for each entry, and a picture of the table on joining it, at each deal and at each score."""

    def __init__(self) -> None:
        self._table = ""
        self._waiting = False

    def show(self, frame: Frame[View]) -> None:
        view, entries, say = frame.view, frame.entries, console().print
        joined, self._table = view.id != self._table, view.id
        types = [entry.type for entry in entries]
        if joined and Dealt.name() in types:  # earlier hands are for `meldhall replay`
            entries = entries[len(types) - 1 - types[::-1].index(Dealt.name()) :]
        for entry in entries:
            with suppress(UnknownEvent):  # from a newer server
                say(entry_line(entry.seq, TABLE.event(entry), [seat.name for seat in view.seats]), soft_wrap=True)
        is_scored = view.score is not None and view.score.hand == view.hand_number
        if not joined and HandScored.name() in types and not is_scored:  # the next hand came in the same frame
            say(sheet_picture(view))
        if joined or {Dealt.name(), HandScored.name(), MatchEnded.name()}.intersection(types) or _shows_a_turn(frame):
            say("", view_picture(view), "")
        waiting = view.broadcast is not None and view.broadcast.waiting
        if waiting and not self._waiting:
            say("The broadcast waits until the hand in play has been scored.", style="dim")
        self._waiting = waiting


def _shows_a_turn(frame: Frame[View]) -> bool:
    """In a broadcast the cards are what there is to see, so they are drawn again after each discard."""
    return frame.view.broadcast is not None and any(entry.type == Discarded.name() for entry in frame.entries)
