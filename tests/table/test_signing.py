"""The dealer and the referee at a table whose players sign their moves."""

import msgspec
import pytest
from msgspec.structs import replace

from meldhall.rules import GAMES
from meldhall.rules.cards import JOKER, PACK
from meldhall.rules.plays import Play, bare
from meldhall.stream.refusal import Refusal
from meldhall.table import events
from meldhall.table.commands import MakeMove, Open, Reveal, SignedMove, Sit, SitWithKey, move_order
from meldhall.table.evolve import MOST_EARLIER
from meldhall.table.records import Recorder
from meldhall.table.state import Signing
from meldhall.table.view import view
from meldhall.worker.messages import encode, order_reader
from tests.audit.games import play_on
from tests.audit.signed_games import one_hand, take_turns
from tests.table.felt import Felt
from tests.table.signed_felt import Device, SignedFelt

PHONE, TABLET = Device("phone"), Device("tablet")
WEAK_KEYS = {
    "the neutral point": "01" + "00" * 31,
    "of order 4": "00" * 32,
    "not canonical": "ee" + "ff" * 30 + "7f",
    "off the curve": "02" + "00" * 31,
}


def refusal(felt, command):
    seq = felt.table.seq
    with pytest.raises(Refusal) as refused:
        felt.do(command)
    assert felt.table.seq == seq
    return refused.value.code


def last_data(felt):
    return msgspec.json.decode(felt.entries[-1][0].data)


def signing(felt, seat):
    return view(felt.table, seat, felt.now).signing


def test_a_signed_move_is_stored_as_it_was_sent():
    felt = one_hand()
    command = felt.signed("draw")
    felt.do(command)
    assert last_data(felt) == {
        "seat": command.seat,
        "signed": {"after": command.after, "move": "draw", "sig": command.sig},
    }


def test_a_seat_with_a_key_must_sign_with_it():
    felt = one_hand()
    true = felt.signed("draw")
    assert refusal(felt, MakeMove(true.seat, true.after, "draw")) == "unsigned_move"
    assert refusal(felt, MakeMove(true.seat, true.after, "resign")) == "unsigned_move"
    assert refusal(felt, felt.signed("draw", by=PHONE)) == "bad_signature"
    assert refusal(felt, replace(true, move="take")) == "bad_signature"
    assert refusal(felt, replace(true, seat=1 - true.seat)) == "bad_signature"
    assert refusal(felt, replace(true, after=true.after + 1)) == "stale"
    assert felt.do(true) == ["drew"]
    assert refusal(felt, true) == "stale"


@pytest.mark.parametrize("text", ["Draw", "draw ", " draw", "take 1"])
def test_a_signed_move_has_one_spelling(text):
    felt = one_hand()
    assert refusal(felt, felt.signed(text)) == "bad_spelling"


def test_a_seat_without_a_key_has_all_that_is_about_keys_ignored():
    felt = Felt().dealt()
    seat, rekey = felt.mover, PHONE.hand_over("t-felt", felt.mover, 0, TABLET)
    felt.do(SignedMove(seat, felt.table.seq, " Draw", 0, "00" * 64, rekey, PHONE.key))
    assert (last_data(felt), signing(felt, seat)) == ({"seat": seat}, None)


@pytest.mark.parametrize("key", WEAK_KEYS.values(), ids=WEAK_KEYS)
def test_a_weak_key_is_refused_wherever_it_is_given(key):
    assert refusal(Felt(), SitWithKey(0, key=key)) == "bad_key"
    felt, weak = one_hand(), Device("weak")
    weak.key = key
    rekey = felt.devices[felt.mover].hand_over("t-felt", felt.mover, 0, weak)
    assert refusal(felt, felt.signed("draw", rekey=rekey)) == "bad_key"
    felt.rule(events.LinkReplaced, seat=felt.mover, generation=1)
    assert refusal(felt, felt.signed("draw", key=key)) == "bad_key"


@pytest.mark.parametrize("between", [1, 2, MOST_EARLIER, MOST_EARLIER + 1])
def test_a_move_may_answer_a_view_that_only_other_entries_have_followed_up_to_a_limit(between):
    felt = take_turns(one_hand(clock=events.Clock(10)), 1)
    command = felt.signed("draw")
    for _ in range(between):
        felt.rule(events.TimeAdded, seconds=1)
    assert len(felt.table.earlier) <= MOST_EARLIER
    assert felt.do(command) == ["drew"] if between <= MOST_EARLIER else refusal(felt, command) == "stale"


def test_a_resignation_is_signed_over_the_seats_sat_whatever_view_it_answers():
    felt = one_hand()
    seat, seq = felt.mover, felt.table.seq
    over_the_view = felt.devices[seat].sign_move("t-felt", seat, seq, felt.table.hash, "resign")
    assert refusal(felt, SignedMove(seat, seq, "resign", 0, over_the_view)) == "bad_signature"
    command = felt.signed("resign", seat)
    assert take_turns(felt, 3).do(command)[0] == "resigned"


def test_a_hand_over_moves_the_seat_to_the_next_key():
    felt = one_hand()
    seat, first = felt.mover, felt.devices[felt.mover]
    sat_hash, rekey = signing(felt, seat).sat_hash, felt.hand_over(seat, PHONE)
    assert refusal(felt, felt.signed("draw", by=first, rekey=rekey)) == "bad_signature"
    assert refusal(felt, replace(felt.signed("draw", rekey=rekey), sig=None)) == "unsigned_move"
    assert refusal(felt, felt.signed("draw")) == "bad_signature"
    felt.move("draw")
    assert last_data(felt)["rekey"] == {"key": PHONE.key, "sig": rekey.sig}
    assert signing(felt, seat) == Signing(PHONE.key, 1, sat_hash)
    assert refusal(felt, felt.signed(felt.legal()[-1], by=first)) == "bad_signature"
    felt.do(felt.signed(felt.legal()[-1], rekey=rekey))
    assert "rekey" not in last_data(felt)
    assert signing(felt, seat).hand_overs == 1


def test_of_several_hand_overs_the_first_to_be_used_makes_the_others_void():
    felt = one_hand()
    seat, first = felt.mover, felt.devices[felt.mover]
    to_phone, to_tablet, to_nobody = (first.hand_over("t-felt", seat, 0, to) for to in (PHONE, TABLET, None))
    take_turns(felt, 2).do(felt.signed("draw", by=TABLET, rekey=to_tablet))
    discard = felt.legal()[-1]
    assert refusal(felt, felt.signed(discard, by=PHONE, rekey=to_phone)) == "bad_signature"
    assert refusal(felt, SignedMove(seat, felt.table.seq, discard, rekey=to_nobody)) == "bad_signature"


def test_a_refused_move_hands_nothing_over():
    felt = one_hand()
    seat, first = felt.mover, felt.devices[felt.mover]
    assert refusal(felt, felt.signed("discard X", by=PHONE, rekey=felt.hand_over(seat, PHONE))) == "wrong_phase"
    assert signing(felt, seat).key == first.key


def test_a_hand_over_to_no_key_leaves_the_seat_unsigned():
    felt = one_hand()
    seat, rekey = felt.mover, felt.hand_over(felt.mover, None)
    felt.move("draw")
    assert last_data(felt) == {"seat": seat, "rekey": {"key": None, "sig": rekey.sig}}
    felt.do(felt.signed(felt.legal()[-1], by=PHONE, key=PHONE.key))
    assert ("signed" in last_data(felt), signing(felt, seat)) == (False, None)


def test_a_key_may_be_given_once_after_the_link_was_replaced():
    felt = one_hand()
    seat = felt.mover
    assert refusal(felt, felt.signed("draw", by=PHONE, key=PHONE.key)) == "bad_signature"
    felt.rule(events.LinkReplaced, seat=seat, generation=1)
    assert (signing(felt, seat).key, signing(felt, seat).may_give_key) == (None, True)
    assert refusal(felt, felt.signed("draw", by=TABLET, key=PHONE.key)) == "bad_signature"
    assert refusal(felt, SignedMove(seat, felt.table.seq, "draw", 1, key=PHONE.key)) == "unsigned_move"
    felt.do(felt.signed("draw", by=PHONE, key=PHONE.key))
    assert last_data(felt)["signed"]["key"] == signing(felt, seat).key == PHONE.key
    assert refusal(felt, felt.signed(felt.legal()[-1], by=TABLET, key=TABLET.key)) == "bad_signature"
    felt.do(felt.signed(felt.legal()[-1], by=PHONE, key=PHONE.key))
    assert "key" not in last_data(felt)["signed"]


def test_the_moves_that_a_time_out_forces_have_no_signature():
    felt = one_hand(clock=events.Clock(10))
    assert felt.wait(10) == ["timed_out", "drew", "discarded"]
    assert [event.signed_move for _, event, _ in felt.entries[-2:]] == [None, None]


def test_only_the_same_request_is_the_same_command():
    true = one_hand().signed("draw")
    others = [MakeMove(true.seat, true.after, "draw"), replace(true, sig="00" * 64), replace(true, key=PHONE.key)]
    assert len({move_order("t-felt", move).id for move in (true, replace(true), *others)}) == 4


@pytest.mark.parametrize("command", [SignedMove(0, 5, "draw", sig="00" * 64), SitWithKey(0, key=PHONE.key)])
def test_a_worker_that_knows_no_keys_cannot_read_an_order_with_one(command):
    message = encode((0, [command.role, "t-felt", command, "0" * 32, 0]))
    assert order_reader([type(command)])(message)[1].command == command
    with pytest.raises(msgspec.ValidationError):
        order_reader([Open, Sit, Reveal, MakeMove])(message)


@pytest.mark.parametrize("rules", GAMES)
def test_signatures_change_nothing_but_the_log_and_name_no_hidden_card(rules):
    plain, signed = (play_on(kind(rules, options={"max_hands": 1}).dealt()) for kind in (Felt, SignedFelt))
    assert (signed.table.match.hand, signed.table.plays) == (plain.table.match.hand, plain.table.plays)
    assert steps_of(signed) == steps_of(plain)
    for _, play, _ in signed.entries:
        if isinstance(play, Play):
            named = set(play.signed_move.move.replace(",", "").split()) & {*PACK, JOKER}
            assert [card for card in named if f'"{card}"'.encode() not in encode(bare(play))] == []


def steps_of(felt):
    recorder = Recorder(felt.table)
    for _, event, secret in felt.entries:
        recorder.add(event, secret)
    return recorder.record().steps
