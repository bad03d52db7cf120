"""What the client makes of a log, honest or not."""

import msgspec
import pytest

from meldhall.client import BrokenLog
from meldhall.client.chain import Chain
from meldhall.client.own_key import OwnKey
from meldhall.client.saved import SavedSeat, Sent
from meldhall.client.seat_checks import SeatChecks
from meldhall.log.entry import GENESIS, Signer, chain_hash
from meldhall.log.shuffle import seat_commitment
from meldhall.rules import plays
from meldhall.stream.sealing import seal
from meldhall.table import events
from tests.client.meddling import codes

SIGNER, OTHER_SIGNER = Signer(bytes(32)), Signer(bytes([1] * 32))
ENTROPY = "ab" * 32
MINE = events.Sat(0, seat_commitment("t", 0, ENTROPY))
CLOSED = events.SeatingClosed()
DEALT = events.Dealt(1, 1, "5h", None)


def sealed(*happened, signers=()):
    entries = []
    for seq, event in enumerate(happened, 1):
        signer = dict(signers).get(seq, SIGNER)
        entries.append(seal(event, "t", seq, 0, entries[-1].hash if entries else GENESIS, signer))
    return entries


def frame(entries, view=True):
    return msgspec.json.encode({"entries": entries, "view": {} if view else None})


def checked(entries, sent=None):
    notices = []
    checks = SeatChecks("t", 0, SavedSeat("", "", ENTROPY, sent=sent), notices.append, OwnKey("t", 0, "00" * 32))
    for entry in entries:
        checks.see(entry)
    return checks, codes(notices)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda log: [log[0], log[2]], "Entry 2 of t was not the next"),
        (lambda log: [log[0], log[0]], "Entry 2 of t was not the next"),
        (lambda log: [msgspec.structs.replace(log[0], stream="u")], "Entry 1 of t was not the next"),
        (lambda log: [log[0], msgspec.structs.replace(log[1], at=1)], "Entry 2 of t has a hash"),
        (lambda log: [msgspec.structs.replace(log[0], sig=None, key=None)], "Entry 1 of t has no valid signature"),
        (lambda log: [msgspec.structs.replace(log[0], key=OTHER_SIGNER.key)], "Entry 1 of t has no valid signature"),
        (lambda log: sealed(MINE, signers={1: OTHER_SIGNER}), "not the one to trust"),
        (lambda log: sealed(events.Sat(0, None), CLOSED), "Entry 2 of t is not the one that the server signed"),
        (lambda log: log[:1], "Entry 2 of t is gone"),
    ],
    ids=["gap", "repeat", "stream", "altered", "unsigned", "signature", "key", "rewritten", "cut"],
)
def test_a_log_that_does_not_hold_stops_the_client(change, why):
    log = sealed(MINE, CLOSED, DEALT)
    assert Chain("t", dict, SIGNER.key, None, log[1:2]).take(frame(log)).seq == 3
    with pytest.raises(BrokenLog, match=why):
        Chain("t", dict, SIGNER.key, None, log[1:2]).take(frame(change(log)))


def test_a_backlog_comes_as_one_frame_and_a_change_of_key_is_told():
    notices, log = [], sealed(MINE, CLOSED, DEALT, signers={3: OTHER_SIGNER})
    chain = Chain("t", dict, None, notices.append, log[2:])
    assert chain.take(frame(log[:2], view=False)) is None
    assert [entry.seq for entry in chain.take(frame(log[2:])).entries] == [1, 2, 3]
    assert codes(notices) == ["key_changed"]


@pytest.mark.parametrize(
    ("happened", "safe"),
    [
        ([MINE, CLOSED], True),
        ([MINE], False),
        ([CLOSED, MINE], False),
        ([events.Sat(0, None), CLOSED], False),
        ([events.Sat(1, MINE.commitment), CLOSED], False),
        ([MINE, CLOSED, events.Revealed(0, ENTROPY)], False),
        ([MINE, CLOSED, DEALT], False),
    ],
)
def test_it_reveals_only_between_a_close_that_follows_its_commitment_and_the_deal(happened, safe):
    assert checked(sealed(*happened))[0].should_reveal == safe


def test_a_close_of_seating_cannot_do_without_a_signature_as_the_referees():
    (sat,) = sealed(MINE)
    digest = chain_hash(sat.hash, "t", 2, 0, "referee", "seating_closed", 1, {})
    closed = msgspec.structs.replace(sealed(MINE, CLOSED)[1], by="referee", hash=digest, key=None, sig=None)
    with pytest.raises(BrokenLog, match="should be by the dealer"):
        checked(Chain("t", dict, None, None).take(frame([sat, closed])).entries)


RUN, SET = ("5h", "6h", "7h"), ("9c", "9d", "9s")


@pytest.mark.parametrize(
    ("sent", "made", "is_mine"),
    [
        ("discard 5h", [plays.Discarded(seat=0, card="5h")], True),
        ("discard 5h", [plays.Discarded(seat=0, card="6h")], False),
        ("draw", [plays.Took(seat=0, card="5h")], False),
        ("draw", [plays.Drew(seat=0), plays.Drew(seat=0)], False),
        ("draw", [plays.Drew(seat=0), plays.Resigned(seat=0)], False),
        ("draw", [events.TimedOut(0), plays.Drew(seat=0), plays.Discarded(seat=0, card="2c")], True),
        ("draw", [events.TimedOut(0), plays.Passed(seat=0), plays.Resigned(seat=0)], False),
        ("meld 9s 9c 9d, 7h 5h 6h", [plays.Melded(seat=0, melds=(RUN, SET))], True),
        ("meld 5h 6h 7h", [plays.Melded(seat=0, melds=(RUN, SET))], False),
        ("take 2 meld 7h 6h 5h", [plays.Melded(seat=0, melds=(RUN,), took=("5h", "2c"))], True),
        ("take 3 meld 7h 6h 5h", [plays.Melded(seat=0, melds=(RUN,), took=("5h", "2c"))], False),
        ("layoff 9h 8h", [plays.LaidOff(seat=0, cards=("8h", "9h"), on=2)], True),
        ("layoff 9h 8h on 1", [plays.LaidOff(seat=0, cards=("8h", "9h"), on=2)], False),
        ("knock 2c", [plays.Knocked(seat=0, card="2c", melds=(RUN, SET))], True),
        ("knock 2c with 5h 6h 7h", [plays.Knocked(seat=0, card="2c", melds=(RUN, SET))], False),
        ("declare 2c", [plays.Declared(seat=0, card="2c", groups=(RUN, SET), valid=True)], True),
        ("declare 3c", [plays.Declared(seat=0, card="2c", groups=(RUN, SET), valid=True)], False),
        ("bet 5", [plays.Staked(seat=0, ante=5, bonus=1)], False),
    ],
)
def test_a_play_is_its_own_only_if_it_is_the_move_that_it_sent(sent, made, is_mine):
    log = sealed(MINE, CLOSED, events.Revealed(0, ENTROPY), DEALT, *made)
    assert ("foreign_move" not in checked(log, Sent(4, sent))[1]) == is_mine
