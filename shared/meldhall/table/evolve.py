"""How each event changes a table. Facts are applied and never judged again."""

from msgspec.structs import replace

from meldhall.log.entry import Entry
from meldhall.rules.board import Score
from meldhall.rules.games import game
from meldhall.rules.match import Match, start
from meldhall.rules.plays import Drew, LaidOff, Melded, Play, Resigned, Seat, Swapped, Took, bare
from meldhall.rules.ruleset import with_item
from meldhall.stream.event import Event, Secret
from meldhall.table import events
from meldhall.table.signing import after_move, after_replacement
from meldhall.table.state import Invitation, SeatState, Signing, Table

WITHIN_A_TURN = (Drew, Took, Melded, LaidOff, Swapped)
MOST_EARLIER = 32  # entries since the view that a signed move answers; past that it is stale
_RUN = 32


def evolve(table: Table | None, event: Event, entry: Entry, secret: Secret | None) -> Table:
    if table is None:
        if not isinstance(event, events.Opened):
            raise ValueError(f"a table cannot start with {entry.type}")
        return _opened(event, entry, secret)
    if isinstance(event, Play):
        if event.signed_move or event.rekey:
            table, event = _rekeyed(table, event), bare(event)
        return _played_blind(table, event, entry) if table.blind else _played(table, event, entry)
    earlier = (*table.earlier[1 - MOST_EARLIER :], table.hash) if table.moved < table.seq else (table.hash,)
    table = replace(table, seq=entry.seq, at=entry.at, hash=entry.hash, earlier=earlier)
    if isinstance(event, events.Ruling):
        return _ruled(replace(table, rulings=(*table.rulings, event)), event)
    return _happened(table, event, secret)


def _opened(event: events.Opened, entry: Entry, secret: Secret | None) -> Table:
    """A game record has no root, but is marked `typed` and may have `totals` to start from, as no log does."""
    secret = secret or {}
    match = start(game(event.rules, event.options, event.rules_version), len(event.seats), secret.get("totals"))
    seat_states = (SeatState(bank=event.clock.bank * 1000 if event.clock else 0),) * len(event.seats)
    root, opener = secret.get("root"), secret.get("opener")
    at = entry.at
    table = Table(entry.stream, event, at, entry.seq, at, match, seat_states, at, entry.hash, root=root, opener=opener)
    return replace(table, typed=True) if secret.get("typed") and not root else table


def _rekeyed(table: Table, play: Play) -> Table:
    seat_state = table.seat_states[play.seat]
    signing = after_move(seat_state.signing, play.signed_move, play.rekey)
    if signing is seat_state.signing:
        return table
    return replace(table, seat_states=_seated(table, play.seat, replace(seat_state, signing=signing)))


def _played_blind(table: Table, play: Play, entry: Entry) -> Table:
    """Without the cards, a play still makes earlier views stale, and may end a turn that had timed out."""
    timed_out = table.timed_out and type(play) in WITHIN_A_TURN and not play.then
    return replace(table, seq=entry.seq, at=entry.at, hash=entry.hash, moved=entry.seq, timed_out=timed_out)


def _played(table: Table, play: Play, entry: Entry) -> Table:
    match = table.match.played(play)
    if len(table.run) == _RUN:
        table = replace(table, runs=(*table.runs, table.run), run=())
    seq, at, digest, run = entry.seq, entry.at, entry.hash, (*table.run, play)
    if type(play) in WITHIN_A_TURN and not play.then:
        return replace(table, seq=seq, at=at, hash=digest, moved=seq, run=run, match=match)
    if type(play) is Resigned:
        return _interrupted(replace(table, seq=seq, at=at, hash=digest, run=run), match)
    seat_states = _charged(table, play.seat, at) if table.opened.clock else table.seat_states
    return replace(
        table, seq=seq, at=at, hash=digest, moved=seq, run=run, match=match, seat_states=seat_states, since=at,
        timed_out=False,
    )  # fmt: skip


def _charged(table: Table, seat: Seat, at: int) -> tuple[SeatState, ...]:
    """The seats' states once this seat's turn has ended. A house bot's time is the server's, and is not charged."""
    assert table.opened.clock
    seat_state = table.seat_states[seat]
    overrun = max(0, at - table.since - table.opened.clock.turn * 1000)
    strikes = seat_state.strikes if table.timed_out else 0
    if table.opened.seats[seat].bot or (not overrun and strikes == seat_state.strikes):
        return table.seat_states
    return _seated(table, seat, replace(seat_state, bank=max(0, seat_state.bank - overrun), strikes=strikes))


def _interrupted(table: Table, match: Match) -> Table:
    """A resignation or ruling has changed the match. Another seat's turn, or a wait, runs on."""
    if (match.stage, match.to_move) == (table.match.stage, table.match.to_move):
        return replace(table, match=match, moved=table.seq)
    return replace(_restarted(table), match=match, moved=table.seq, timed_out=False)


def _restarted(table: Table) -> Table:
    return replace(table, since=table.at, paused_at=table.at if table.paused else None)


def _happened(table: Table, event: Event, secret: Secret | None) -> Table:
    match event:
        case events.Sat(seat, commitment, nonce, key):
            table = _renamed(table, event) if event.account or event.own_name else table
            commitment = None if table.seating_closed else commitment
            seat_state = replace(table.seat_states[seat], sat=True, commitment=commitment, nonce=nonce or "")
            seat_state = replace(seat_state, signing=Signing(key or None, sat_hash=table.hash))
            return replace(table, seat_states=_seated(table, seat, seat_state))
        case events.SeatingClosed():
            return replace(table, seating_closed=True, since=table.at)
        case events.Revealed(seat, entropy):
            return replace(table, seat_states=_seated(table, seat, replace(table.seat_states[seat], entropy=entropy)))
        case events.Dealt() | events.Reshuffled() if table.blind or not secret:
            return replace(table, blind=True, moved=table.seq if type(event) is events.Dealt else table.moved)
        case events.Dealt(dealer=dealer) if secret:
            match = table.match.dealt(dealer, tuple(secret["cards"]))
            return replace(table, match=match, link=secret["link"], runs=(), run=(), moved=table.seq, since=table.at)
        case events.Reshuffled() if secret:
            return replace(_restarted(table), match=table.match.reshuffled(tuple(secret["cards"])))
        case events.HandScored():
            match = table.match.scored(Score(event.outcome, event.winner, event.points, event.sheet))
            return replace(_restarted(table), match=match, scored=event)
        case events.MatchEnded():
            return replace(table, ended=event, paused_at=None)
        case events.TimedOut(seat):
            seat_state = replace(table.seat_states[seat], strikes=table.seat_states[seat].strikes + 1)
            return replace(table, seat_states=_seated(table, seat, seat_state), timed_out=True)
        case events.ClockRestarted(since):
            return replace(table, since=since)
    raise ValueError(f"{event.name()} cannot happen at an open table")


def _ruled(table: Table, ruling: events.Ruling) -> Table:
    match ruling:
        case events.Paused():
            return replace(table, paused_at=table.at, moved=table.seq)
        case events.Resumed() if table.paused_at is not None:
            return replace(table, paused_at=None, moved=table.seq, since=table.since + table.at - table.paused_at)
        case events.TimeAdded(seconds=seconds) if table.status == "seating":
            return replace(table, since=table.since + seconds * 1000)
        case events.TimeAdded(seconds=seconds):
            seat_states = tuple(
                replace(seat_state, bank=seat_state.bank + seconds * 1000)
                if ruling.seat in (None, seat)
                else seat_state
                for seat, seat_state in enumerate(table.seat_states)
            )
            return replace(table, seat_states=seat_states)
        case events.LinkReplaced(seat=seat):
            if invited := table.seat_states[seat].invited:  # whoever comes next is somebody else
                table = _with_player(table, seat, invited)
            return replace(table, seat_states=_seated(table, seat, _relinked(table.seat_states[seat], ruling)))
        case _ if table.blind:
            return table if type(ruling) is events.LastHandCalled else replace(table, moved=table.seq)
        case events.HandVoided():
            return _interrupted(table, table.match.voided())
        case events.Forfeited(seat=seat):
            return _interrupted(table, table.match.without((seat,)))
        case events.NoShow(seats=seats):
            return _interrupted(table, table.match.without(seats))
        case events.LastHandCalled():
            return replace(table, match=table.match.last_hand())
        case events.Abandoned() | events.Annulled():
            match = table.match.voided() if table.match.stage in ("move", "reshuffle") else table.match
            return _interrupted(table, match.last_hand())
    raise ValueError(f"{ruling.name()} cannot happen now")


def _renamed(table: Table, sat: events.Sat) -> Table:
    seat, invited = sat.seat, table.opened.seats[sat.seat]
    player = replace(invited, name=sat.own_name or invited.name, account=sat.account, bot_account=sat.bot_account)
    table = replace(table, seat_states=_seated(table, seat, replace(table.seat_states[seat], invited=invited)))
    return _with_player(table, seat, player)


def _with_player(table: Table, seat: Seat, player: events.Player) -> Table:
    return replace(table, opened=replace(table.opened, seats=with_item(table.opened.seats, seat, player)))


def _relinked(seat_state: SeatState, ruling: events.LinkReplaced) -> SeatState:
    seat_state = replace(seat_state, generation=ruling.generation, signing=after_replacement(seat_state.signing))
    if not ruling.nonce:
        return seat_state
    if ruling.taken:
        return replace(seat_state, vacated=False, nonce=ruling.nonce)
    return replace(
        seat_state, vacated=seat_state.sat, invitation=Invitation(ruling.generation, ruling.nonce, seat_state.sat)
    )


def _seated(table: Table, seat: Seat, seat_state: SeatState) -> tuple[SeatState, ...]:
    return (*table.seat_states[:seat], seat_state, *table.seat_states[seat + 1 :])
