"""The tables in somebody's log or game record, and what should be said of the file when one is replayed."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from msgspec.structs import replace

from meldhall.analysis.scored_hands import ScoredHand, first_page, scored_hands
from meldhall.audit.checked import Checked, checked, require_log, streams_in_log
from meldhall.audit.streams import Trust
from meldhall.files.unpacking import unpacked
from meldhall.moderation.masks import NO_MASKS, Masks, names_at
from meldhall.record import MAX_BYTES, Illegal, check
from meldhall.record.unnamed import warnings_of
from meldhall.rules.plays import Drew
from meldhall.stream.ending import Ending
from meldhall.stream.refusal import Refusal
from meldhall.table.playback import FileFacts, Playback, TablePlace
from meldhall.table.records import entries_of
from meldhall.table.stream_type import TABLE, summary
from meldhall.tournament.state import Tournament
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall.tournament.views.endings import correction_at

MOST_WARNINGS = 3  # of a record's hands with unnamed cards


class GameFile:
    """It is read as far as `tables` is drawn on, and knows only what it has read."""

    def __init__(self, file: BinaryIO) -> None:
        self._contents = unpacked(file)
        self._is_record = self._contents.kind in ("record", "text")
        self._warnings: list[str] = []
        self._is_cut = False
        self._tournaments: dict[str, Tournament] = {}
        self._met: set[str] = set()
        self.places: dict[str, TablePlace] = {}
        self.unnamed_draws: set[int] = set()  # the seqs at which a record does not say what was drawn

    def tables(self) -> Iterator[Checked]:
        if self._is_record:
            yield self._record()
            return
        require_log(self._contents, "game")
        for each in streams_in_log(self._contents, Trust()):
            self._met.add(each.history.stream)
            self._is_cut |= any(gap.code == "cut" for gap in each.gaps)
            if each.history.stream_type is TOURNAMENT:
                self._tournaments[each.history.stream] = each.history.state
                self.places |= _places(each.history.state)
            elif each.history.stream_type is TABLE:
                yield each

    def facts(self, table: Checked, own_key: str | None = None, is_all_read: bool = False) -> FileFacts:
        if self._is_record:
            return FileFacts("record", (), False, tuple(self._warnings), {})
        keys = tuple(dict.fromkeys(entry.key for entry, _ in table.entries if entry.key))
        return FileFacts("log", keys, keys == (own_key,), tuple(self._lacks(table, is_all_read)), self.places)

    def correction(self, table: Checked, masks: Masks = NO_MASKS) -> Ending | None:
        """Of the table's result, if the file has its tournament's log."""
        tournament = self._tournaments.get(table.history.state.opened.tournament)
        return correction_at(masks.tournament(tournament), table.history.stream) if tournament else None

    def no_such_table(self, table: str | None) -> Refusal:
        if table:
            return Refusal("unknown_table", f"The file has no table {table}")
        why = "it was cut short" if self._is_cut or self.places else "no round had started when it was saved"
        if not self._is_cut and not self.places and any(each.rounds for each in self._tournaments.values()):
            why = "none of its matches has been played online"
        return Refusal("unknown_table", f"This is a tournament's log, but it has no table to replay: {why}")

    def _record(self) -> Checked:
        report = check(self._contents.file.read(MAX_BYTES + 1))
        if isinstance(report, Illegal):
            what = "no" if self._contents.kind == "record" else "neither a log nor a"
            raise Refusal("bad_record", f"This is {what} legal game record: line {report.line}: {report.message}")
        warnings = [warning for _, warning in warnings_of(report.unnamed, report.record.players)]
        self._warnings = warnings[:MOST_WARNINGS]
        if len(warnings) > MOST_WARNINGS:
            self._warnings.append("Later hands have such cards too, and `meldhall check` lists them")
        if report.to_move is not None:
            mover = report.record.players[report.to_move]
            self._warnings.append(f"The record stops in hand {len(report.hands) + 1}, with {mover} to move")
        entries = list(entries_of(report.record))
        draws = [number for number, step in enumerate(report.record.steps) if isinstance(step, Drew)]
        seqs = dict(zip(draws, [entry.seq for entry, _ in entries if entry.type == Drew.name()], strict=True))
        self.unnamed_draws = {seqs[number] for number in report.unnamed_draws}
        return checked(entries)

    def _lacks(self, table: Checked, is_all_read: bool) -> Iterator[str]:
        gaps = {gap.code for gap in table.gaps}
        if self._is_cut:
            yield "The file is cut short in the middle of a line. Download it again"
        if "unfinished" in gaps:
            hidden = ". The hand in play is left out, as its cards are not in the log" * ("unchecked_hand" in gaps)
            yield f"This log is unfinished: it stops at entry {table.history.seq:,}, before the match ends{hidden}"
        if is_all_read and (absent := len(self.places.keys() - self._met)):
            yield f"The file lacks {absent:,} of its tournament's tables"
        if not all(each.closed for each in self._tournaments.values()):
            yield "The tournament's log stops before the tournament ends"


def replay_json(
    upload: bytes, table: str | None, hand: int, at: int | None, own_key: str | None = None, masks: Masks = NO_MASKS
) -> bytes:
    """The `Replay` of one hand of the named table, or of the first."""
    file, tables, chosen = GameFile(io.BytesIO(upload)), [], None
    for each in file.tables():
        tables.append(summary(masks.table(each.history.state), file.correction(each, masks)))
        if not chosen and table in (None, each.history.stream):
            chosen = each
    if not chosen:
        raise file.no_such_table(table)
    playback = Playback(chosen.history.stream)
    playback.add(chosen.entries[: chosen.seen])
    playback.correction, playback.shown = file.correction(chosen, masks), masks.table
    hand = playback.hand_at(at) if at else hand
    start, last = playback.stretch(hand)
    facts = file.facts(chosen, own_key, is_all_read=True)
    facts = replace(facts, warnings=tuple(map(masks.rewording(names_at(playback.table)), facts.warnings)))
    return b"".join(playback.replay_json(hand, chosen.entries[start.seq : last], tuple(tables), facts))


def hands_to_analyse(upload: bytes, table: str | None, first: int) -> tuple[list[ScoredHand], int]:
    """A page of the scored hands of the named table, or of the first, and how many it has."""
    file = GameFile(io.BytesIO(upload))
    for each in file.tables():
        if table in (None, each.history.stream):
            hands = list(scored_hands(each.entries, file.unnamed_draws))
            return first_page(hands[first - 1 :]), len(hands)
    raise file.no_such_table(table)


def unpacked_upload(upload: bytes, most: int) -> bytes:
    """A file that is no game is refused here, so that what is returned is never unpacked again."""
    contents = unpacked(io.BytesIO(upload), most)
    if contents.kind not in ("record", "text"):
        require_log(contents, "game")
    return contents.file.read()


def _places(tournament: Tournament) -> dict[str, TablePlace]:
    return {
        table: TablePlace(fixture.round, fixture.number, annulled=table != fixture.table)
        for round_ in tournament.rounds
        for fixture in round_.fixtures
        for table in fixture.streams
    }
