"""The audit of signed moves: honest logs pass, and an operator who holds every key of the server is caught."""

import pytest

from meldhall.audit import read_receipts, verify
from meldhall.rules import GAMES
from meldhall.table import events
from tests.audit import signed_games
from tests.audit.forged_moves import FORGERIES, OPERATOR, enter, signature
from tests.audit.forgery import as_file, failure_of, find, resigned
from tests.audit.games import BOT, exported, match, play_on
from tests.audit.signed_games import HONEST, one_hand, signed_match
from tests.table.signed_felt import Device, SignedFelt


def keys_of(log):
    return verify(as_file(log)).streams[0].seat_keys


def moves_of(log, seat):
    return tuple(entry["seq"] for entry in log if "signed" in entry["data"] and entry["data"]["seat"] == seat)


@pytest.mark.parametrize("game", HONEST, ids=lambda game: game.__name__)
def test_an_honest_log_passes(game):
    assert verify(as_file(game())).verdict == HONEST[game]


@pytest.mark.parametrize("rules", GAMES)
def test_every_move_of_every_game_is_reported_under_its_key(rules):
    log = signed_match(rules, 1)
    assert verify(as_file(log)).verdict == "verified"
    assert [(key.seat, key.key, key.origin, key.entries) for key in keys_of(log)] == [
        (seat, Device(name).key, "sat", moves_of(log, seat)) for seat, name in enumerate(("Ann", "Bo"))
    ]
    assert sum(len(key.entries) for key in keys_of(log)) == sum(entry["by"] == "referee" for entry in log)


def test_the_report_follows_a_seat_from_key_to_key():
    log = signed_games.with_hand_overs()
    seat = find(log, "drew")["data"]["seat"]
    keys = [key for key in keys_of(log) if key.seat == seat]
    assert [(key.origin, len(key.entries)) for key in keys] == [("sat", 2), ("hand_over", 2), ("hand_over", 2)]
    assert [key.key for key in keys[1:]] == [Device("phone").key, Device("tablet").key]
    assert sum((key.entries for key in keys), ()) == moves_of(log, seat)


def test_the_report_tells_a_key_that_nobody_vouched_for():
    newest = keys_of(signed_games.with_replaced_link())[-1]
    assert (newest.key, newest.origin) == (Device("new").key, "link_replaced")


def test_a_log_without_signatures_has_no_trace_of_them():
    assert not keys_of(match())
    assert not any({"key", "signed", "rekey"} & entry["data"].keys() for entry in match())


@pytest.mark.parametrize("name", FORGERIES)
def test_an_operator_with_every_server_key_is_caught_at(name):
    log, seq = FORGERIES[name]()
    assert failure_of(log) == (seq, "forged_move")


def test_an_operator_who_rewrites_an_earlier_entry_is_caught_by_the_next_signed_move():
    log = signed_match()
    find(log, "opened")["data"]["seats"][1]["name"] = "Cy"
    assert failure_of(resigned(log)) == (min(moves_of(log, 0) + moves_of(log, 1)), "forged_move")


def test_an_operator_who_strips_the_keys_from_sat_is_caught_by_a_receipt():
    log = signed_match()
    receipt = find(signed_match(), "seating_closed")
    for entry in log:
        entry["data"].pop("key", None), entry["data"].pop("signed", None)
    stripped = as_file(resigned(log))
    assert verify(stripped).verdict == "verified"
    assert not verify(stripped).streams[0].seat_keys
    assert failure_of(stripped, receipts=read_receipts(as_file([receipt]))) == (receipt["seq"], "receipt")


def test_an_operator_who_swaps_the_key_in_sat_for_the_servers_is_caught_by_a_receipt():
    felt = SignedFelt("gin", options={"max_hands": 2})
    felt.devices[0] = OPERATOR
    log, receipt = exported(play_on(felt.dealt())), find(signed_match(), "seating_closed")
    assert keys_of(log)[0].key == OPERATOR.key
    assert failure_of(log, receipts=read_receipts(as_file([receipt]))) == (receipt["seq"], "receipt")


def test_a_signature_at_a_seat_without_a_key_fails():
    felt = SignedFelt("basic")
    felt.devices = [None, None]
    log, seq = enter(felt.dealt(), "draw", signature(felt, "draw", by=OPERATOR))
    assert failure_of(log) == (seq, "forged_move")


def test_a_move_that_a_time_out_forces_may_not_pass_for_the_players():
    felt = one_hand(clock=events.Clock(10))
    felt.now += 10_000
    felt.append(events.TimedOut(felt.mover))
    log, seq = enter(felt, "draw", signature(felt, "draw"))
    assert failure_of(log) == (seq, "forged_move")


def test_an_illegal_move_is_illegal_though_its_player_signed_it():
    felt = one_hand()
    felt.move("draw")
    card = felt.table.match.shown(1 - felt.mover)[0]
    log = exported(felt, all_secrets=True)
    signed = signature(felt, f"discard {card}")
    data = {"seat": felt.mover, "card": card, "signed": {"after": signed.after, "move": signed.move, "sig": signed.sig}}
    log = resigned([*log, log[-1] | {"type": "discarded", "data": data}])
    assert failure_of(log) == (len(log), "illegal_move")


@pytest.mark.parametrize(
    "change", [{"sig": "00"}, {"sig": "AB" * 64}, {"after": "5"}, {"move": None}, {"move": "x" * 501}, {"key": 1}]
)
def test_a_signature_of_the_wrong_shape_is_bad_data(change):
    log = signed_match()
    entry = find(log, "discarded")
    entry["data"]["signed"] |= change
    assert failure_of(resigned(log)) == (entry["seq"], "bad_data")


def test_a_house_bot_has_no_key():
    log = exported(SignedFelt("gin", ("Ann", BOT)))
    find(log, "sat")["data"]["key"] = OPERATOR.key
    assert failure_of(resigned(log)) == (2, "bad_data")
