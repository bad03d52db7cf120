"""Logs that do not fail: verified, flagged, incomplete and unsupported; and receipts."""

import io
import json

import pytest

from meldhall.audit import read_receipts, verify
from meldhall.rules import GAMES
from meldhall.stream.refusal import Refusal
from meldhall.table import events
from meldhall.table.commands import Sit
from meldhall.table.events import DAY, Clock, Player, Waits
from tests.audit import games
from tests.audit.forgery import (
    PRIVATE,
    after,
    as_file,
    failure_of,
    find,
    public_key,
    rechained,
    renamed,
    resigned,
    signed,
)
from tests.table.felt import Felt

OTHER = bytes(32)


def report_of(felt, all_secrets=False):
    return verify(as_file(games.exported(felt, all_secrets)))


def codes(notes):
    return [(note.seq, note.code) for note in notes]


def randomness(report):
    return [seat.randomness for seat in report.streams[0].seats]


@pytest.mark.parametrize("rules", GAMES)
def test_an_honest_match_is_verified(rules):
    log = games.match(rules, 2)
    report = verify(io.BytesIO(as_file(log)), keys=[public_key().upper()])
    assert (report.verdict, report.entries, report.hands, report.tables) == ("verified", len(log), 2, 1)
    assert (report.keys, report.keys_checked, report.flags, report.gaps) == ([public_key()], True, [], [])
    assert (report.streams[0].hash, randomness(report)) == (log[-1]["hash"], ["revealed", "revealed"])


@pytest.mark.parametrize("sample", [games.with_reshuffle, games.with_timeouts, games.short])
def test_reshuffles_timeouts_and_house_bots_raise_no_flag(sample):
    assert verify(as_file(sample())).verdict == "verified"


def test_each_hand_counts_its_own_reshuffles():
    felt = Felt("basic", options={"max_hands": 2}).dealt()
    while not felt.table.ended:
        felt.take_a_turn()
    assert (felt.types_since(0).count("reshuffled"), report_of(felt).verdict) == (2, "verified")


def test_an_outage_and_a_resignation_during_a_pause_hold():
    felt = Felt(clock=Clock(10)).dealt()
    felt.outage(60)
    assert "clock_restarted" in felt.take_a_turn()
    felt.rule(events.Paused)
    felt.move("resign")
    assert report_of(felt).verdict == "flagged"


def test_a_score_sheet_may_be_worded_and_arranged_otherwise():
    log = games.match()
    lines = [line for entry in log for line in entry["data"].get("sheet", ())]
    assert any(line["terms"] for line in lines)
    for line in lines:
        line["terms"] = [["Punkte", sum(points for _, points in line["terms"])]]
        line["melds"] = [meld[::-1] for meld in line["melds"][::-1]]
        line["deadwood"].reverse()
    assert verify(as_file(resigned(log))).verdict == "verified"


def test_a_log_without_this_programs_own_fields_and_with_others_is_verified():
    log = games.match()
    for entry in log:
        for own in ("pace", "waits", "sheet"):
            entry["data"].pop(own, None)
        entry["data"] |= {"type": 1, "more": [2**53 - 1, 1 - 2**53, "é\u2028\x7f", None]}
    log[1]["data"]["as deep as may be"] = json.loads("[" * 30 + "]" * 30), [], []
    assert failure_of(resigned(log)) == (2, "malformed")
    log[1]["data"]["as deep as may be"] = json.loads("[" * 29 + "]" * 29), [], []
    assert verify(as_file(resigned(log))).verdict == "verified"


@pytest.mark.parametrize(
    "write",
    [
        pytest.param(lambda log: b"\xef\xbb\xbf" + as_file(log), id="BOM"),
        pytest.param(lambda log: as_file(log).replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(lambda log: b"\n" + as_file(log).replace(b"\n", b"\n \t\n\n"), id="blank lines"),
        pytest.param(lambda log: as_file(log)[:-1], id="no last line end"),
        pytest.param(lambda log: "".join(f" {json.dumps(e, sort_keys=True)} \n" for e in log).encode(), id="escapes"),
        pytest.param(lambda log: as_file([e | {"data": dict(reversed(e["data"].items()))} for e in log]), id="order"),
    ],
)
def test_how_the_file_was_saved_changes_nothing(write):
    assert verify(write(games.short())) == verify(as_file(games.short()))


def test_a_key_must_be_hex():
    with pytest.raises(Refusal, match="64 hex digits"):
        verify(b"", keys=["abc"])


# Flags


@pytest.mark.parametrize(
    ("ruling", "fields", "words"),
    [
        (events.TimeAdded, {"seconds": 30, "seat": 1}, "Bo is given 30 s more"),
        (events.HandVoided, {}, "The hand is voided"),
        (events.Forfeited, {"seat": 0}, "Ann forfeits the match"),
        (events.LastHandCalled, {}, "The match ends with this hand"),
        (events.LinkReplaced, {"seat": 0, "generation": 1}, "The link of Ann is replaced"),
        (events.Annulled, {}, "The match is annulled"),
    ],
)
def test_a_ruling_is_flagged_with_its_author_and_reason(ruling, fields, words):
    felt = Felt("vegas", options={"max_hands": 2}, clock=Clock(10)).dealt()
    felt.rule(ruling, **fields)
    while not felt.table.ended:
        felt.wait(60)
    report = report_of(felt)
    [flag] = report.flags
    assert (report.verdict, flag.stream, flag.seq, flag.code) == ("flagged", "t-felt", 8, "ruling")
    assert (flag.message, flag.author, flag.reason) == (words, "Dee", "A test")


def test_the_referees_own_rulings_are_flagged():
    abandoned, missed = Felt().dealt(), Felt(tournament="cup", waits=Waits(sit=60))
    abandoned.wait(DAY), missed.sit(0), missed.wait(60)
    assert (report_of(abandoned).verdict, codes(report_of(abandoned).flags)) == ("flagged", [(8, "ruling")])
    assert (report_of(missed).verdict, codes(report_of(missed).flags)) == ("flagged", [(4, "ruling")])
    assert randomness(report_of(missed)) == ["not_dealt", "not_dealt"]


def test_each_seat_whose_randomness_is_missing_is_flagged_once():
    seats = "Ann", "Bo", "Cy", "Di", Player("Bot", bot="greedy"), "Gone"
    felt = Felt("vegas", seats, {"max_hands": 2}, waits=Waits(sit=60, reveal=60))
    felt.sit(0), felt.sit(1), felt.do(Sit(2)), felt.move("resign", seat=5), felt.wait(60)
    felt.sit(3), felt.reveal(0), felt.wait(60)
    report, dealt = report_of(games.play_on(felt)), find(games.exported(felt), "dealt")["seq"]
    assert report.verdict == "flagged"
    assert codes(report.flags) == [(dealt, "missing_reveal"), (dealt, "no_entropy"), (dealt, "no_entropy")]
    assert randomness(report) == ["revealed", "not_revealed", "none", "none", "house_bot", "not_dealt"]


def test_a_second_key_is_flagged_even_if_it_is_trusted():
    log = games.short()
    log[-1] = signed(log[-1], OTHER)
    report = verify(as_file(log), keys=[public_key(), public_key(OTHER)])
    assert (report.verdict, codes(report.flags)) == ("flagged", [(len(log), "key_changed")])
    assert report.keys == [public_key(), public_key(OTHER)]


def test_a_second_key_in_another_stream_is_flagged():
    other = resigned([games.short()[0] | {"stream": "t-other"}], OTHER)
    assert codes(verify(as_file(games.short() + other)).flags) == [(1, "key_changed")]


# Incomplete


def resigned_at_once():
    felt = Felt(seats=("Zoë 🂡", "Bo"))
    felt.move("resign", seat=0)
    return games.exported(felt)


@pytest.mark.parametrize("sample", [resigned_at_once, pytest.param(games.short, marks=pytest.mark.soak)])
def test_a_cut_at_every_byte_is_incomplete(sample):
    log = sample()
    log[0]["data"]["more"] = [-1, True, "\n\x01"]
    whole = as_file(resigned(log))
    assert {verify(whole[:length]).verdict for length in range(1, len(whole) - 1)} == {"incomplete"}


def test_a_cut_after_any_entry_or_within_it_is_incomplete():
    log = games.short()
    for count, entry in enumerate(log[1:], 1):
        for tail in (b"", as_file([entry])[:-9]):
            report = verify(as_file(log[:count]) + tail)
            assert (report.verdict, report.entries) == ("incomplete", count)


def test_a_cut_in_the_first_line_of_the_next_stream_is_incomplete():
    report = verify(as_file(games.short()) + b'{"str')
    assert (report.verdict, codes(report.gaps)) == ("incomplete", [(None, "cut")])


def test_a_stream_that_stops_early_is_noticed_wherever_it_stands():
    report = verify(as_file(renamed(games.short()[:1], "t-other") + games.short()))
    assert (report.verdict, report.tables, report.gaps[0].stream) == ("incomplete", 2, "t-other")


def test_entries_after_the_last_signature_are_not_yet_vouched_for():
    felt = Felt().dealt()
    assert codes(report_of(felt, all_secrets=True).gaps) == [(7, "unfinished")]
    felt.take_a_turn()
    assert codes(report_of(felt, all_secrets=True).gaps) == [(9, "unfinished"), (8, "unvouched")]


def test_an_unscored_hand_is_checked_only_if_it_has_its_secrets():
    felt = Felt().dealt()
    for all_secrets, verdict in [(True, "failed"), (False, "incomplete")]:
        report = verify(as_file(rechained(after(games.exported(felt, all_secrets), 7, "drew", seat=1 - felt.mover))))
        assert report.verdict == verdict
    assert codes(report.gaps)[-1] == (7, "unchecked_hand")


@pytest.mark.parametrize("withheld", [["dealt"], ["reshuffled"], ["dealt", "reshuffled"]])
def test_an_unscored_hand_may_lack_any_of_its_secrets(withheld):
    log = games.with_reshuffle()[:-2]
    for kind in withheld:
        del find(log, kind)["secret"]
    report = verify(as_file(log))
    assert (report.verdict, codes(report.gaps)[-1]) == ("incomplete", (find(log, withheld[0])["seq"], "unchecked_hand"))


def test_timeouts_and_rulings_in_a_withheld_hand_are_followed():
    felt = Felt(clock=Clock(10)).dealt()
    felt.wait(10), felt.wait(10), felt.rule(events.Paused), felt.rule(events.Resumed)
    report = report_of(felt)
    assert (report.verdict, [flag.code for flag in report.flags]) == ("incomplete", ["ruling", "ruling"])


# Unsupported


@pytest.mark.parametrize("change", [{"format": 2}, {"requires": ["teams"]}])
@pytest.mark.parametrize("more", [{}, {"hash": "another kind", "cosigner": 1.5}])
@pytest.mark.parametrize("first", [True, False])
def test_a_newer_format_is_unsupported_before_anything_else_is_read(change, more, first):
    log = renamed(games.short(), "t-newer")
    log[0] |= more | {"data": log[0]["data"] | change}
    report = verify(as_file(log if first else games.short() + log))
    assert (report.verdict, report.failure, report.gaps[-1].code) == ("unsupported", None, "unsupported")


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda log: log[0]["data"].update(rules="canasta"), id="game"),
        pytest.param(lambda log: log[0]["data"].update(rules_version=99), id="version of the rules"),
        pytest.param(lambda log: log[0].update(type="league_founded"), id="kind of stream"),
        pytest.param(lambda log: find(log, "bet").update(type="doubled"), id="move"),
        pytest.param(lambda log: find(log, "dealt").update(type="cut"), id="event with a secret"),
        pytest.param(lambda log: find(log, "dealt").update(v=2), id="version of an event"),
    ],
)
def test_something_newer_is_unsupported_only_if_its_hashes_and_signatures_hold(change):
    log = games.short()
    change(log)
    assert verify(as_file(resigned(log))).verdict == "unsupported"
    assert verify(as_file(resigned(log)[:-1] + renamed(log[:1], "t-other"))).verdict == "unsupported"
    assert failure_of(log)[1] == "bad_hash"
    assert failure_of(rechained(log))[1] == "bad_signature"


def test_a_format_in_the_middle_of_a_stream_excuses_nothing():
    log = games.short()
    log[3]["data"]["format"] = 2
    assert failure_of(log) == (4, "bad_hash")


# Receipts


def test_a_log_that_holds_the_receipts_is_verified():
    log = games.match()
    report = verify(as_file(log), receipts=read_receipts(as_file([log[3], log[-1]])))
    assert (report.verdict, report.receipts) == ("verified", 2)


def test_a_receipt_exposes_a_history_that_was_rewritten_and_signed_anew():
    kept = find(games.match(), "hand_scored")
    rewritten = games.match()
    find(rewritten, "drew")["data"]["note"] = "another history"
    assert verify(as_file(resigned(rewritten))).verdict == "verified"
    assert failure_of(resigned(rewritten), receipts=read_receipts(as_file([kept]))) == (kept["seq"], "receipt")


def test_a_receipt_exposes_a_dropped_end_or_a_missing_stream():
    log = games.short()
    receipts = read_receipts(as_file(log[-1:]))
    assert failure_of(log[:-1], receipts=receipts) == (len(log), "receipt")
    assert failure_of(renamed(log[:1], "t-other"), receipts=receipts) == (len(log), "receipt")


def test_a_receipt_is_not_held_against_a_log_that_cannot_be_read():
    log = games.short()
    receipts = read_receipts(as_file(log[-1:]))
    log[0]["data"]["format"] = 2
    assert verify(as_file(log), receipts=receipts).verdict == "unsupported"


def test_a_receipt_that_was_never_signed_is_blamed_and_the_log_is_not():
    log = games.short()
    receipts = read_receipts(as_file([log[3] | {"hash": "00" * 32}]))
    assert failure_of(log, receipts=receipts) == (4, "bad_receipt")


@pytest.mark.parametrize("entries", [None, 3], ids=["another hash", "past the end"])
@pytest.mark.parametrize("private", [PRIVATE, OTHER], ids=["the log's key", "a stranger's key"])
def test_a_receipt_that_a_stranger_could_have_made_is_not_called_proof(entries, private):
    log = games.short()
    receipts = read_receipts(as_file([signed(log[3] | {"hash": "00" * 32}, private)]))
    failure = verify(as_file(log[:entries]), receipts=receipts).failure
    assert (failure.seq, failure.code) == (4, "receipt")
    assert failure.message.endswith(f"only if that was the server's: {public_key(private)}") == (private == OTHER)


def test_receipts_are_read_however_they_were_saved():
    log = games.short()
    kept = read_receipts(as_file(log))
    assert [receipt.seq for receipt in kept] == [entry["seq"] for entry in log if "sig" in entry]
    assert read_receipts(json.dumps(log, indent=2).encode("utf-8-sig")) == kept
    assert read_receipts(json.dumps(log[0], indent=2).encode()) == kept[:1]
    for text in (b"[]", b"{}", b"hello", as_file([find(log, "bet")])):
        with pytest.raises(Refusal, match="signed entry"):
            read_receipts(text)
