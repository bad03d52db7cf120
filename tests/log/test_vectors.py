import json
from itertools import islice
from pathlib import Path

import pytest

from meldhall.audit import verify
from meldhall.log import shuffle
from meldhall.log.canonical import jcs
from meldhall.log.entry import GENESIS, Signer, chain_hash, read_entry, signature_holds
from meldhall.log.seat_keys import hand_over_message, move_message
from meldhall.log.signatures import SigningKey, is_signed_by
from meldhall.rules import game
from meldhall.stream.sealing import seal
from meldhall.table.stream_type import TABLE
from tests.audit.forgery import as_file, resigned

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text("utf-8"))
CHAIN = VECTORS["chain"]["entries"]
PRIVATE = bytes.fromhex(VECTORS["chain"]["private_key"])
SEED = bytes.fromhex(VECTORS["hand"]["seed"])
MOVE = VECTORS["move"]
MOVE_MESSAGE = move_message(*(MOVE[name] for name in ("stream", "seat", "after", "hash", "move")))


def test_canonical_json():
    assert jcs(VECTORS["jcs"]["value"]).hex() == VECTORS["jcs"]["utf8_hex"]


def test_links_run_back_from_the_root():
    links = VECTORS["links"]
    assert [shuffle.earlier_link(links["root"], 3 - k) for k in range(4)] == links["links_0_to_3"]


def test_a_seats_commitment():
    seat = VECTORS["seat"]
    assert shuffle.seat_commitment(seat["stream"], seat["seat"], seat["entropy"]) == seat["commitment"]


def test_the_chain_and_its_signatures():
    previous, signer = GENESIS, Signer(PRIVATE)
    for entry in CHAIN:
        signed = entry["stream"], entry["seq"], entry["hash"]
        hashed = (entry[name] for name in ("stream", "seq", "at", "by", "type", "v", "data"))
        assert chain_hash(previous, *hashed) == entry["hash"]
        assert (signer.key, signer.sign(*signed)) == (entry["key"], entry["sig"])
        assert signature_holds(entry["key"], entry["sig"], *signed)
        assert not signature_holds(entry["key"], entry["sig"], entry["stream"], entry["seq"] + 1, entry["hash"])
        previous = entry["hash"]


def test_an_event_is_sealed_into_exactly_its_entry():
    sat = read_entry(jcs(CHAIN[1]))
    assert seal(TABLE.event(sat), sat.stream, sat.seq, sat.at, CHAIN[0]["hash"], Signer(PRIVATE)) == sat


def test_the_tests_own_forger_agrees_with_the_vectors():
    assert resigned(CHAIN, PRIVATE) == CHAIN


def test_the_two_entries_are_an_incomplete_log():
    report = verify(as_file(CHAIN), keys=[CHAIN[0]["key"]])
    assert (report.verdict, report.entries, report.hands, report.flags) == ("incomplete", 2, 0, [])


def test_a_signed_move_and_hand_overs():
    signer = SigningKey(bytes.fromhex(MOVE["private_key"]))
    assert (signer.key, signer.sign_bytes(MOVE_MESSAGE)) == (MOVE["key"], MOVE["sig"])
    assert is_signed_by(MOVE["key"], MOVE["sig"], MOVE_MESSAGE)
    for each in VECTORS["hand_overs"]:
        assert signer.sign_bytes(hand_over_message(MOVE["stream"], MOVE["seat"], each["n"], each["key"])) == each["sig"]


@pytest.mark.parametrize("case", VECTORS["false_signatures_of_the_move"], ids=lambda case: case["why"])
def test_a_signature_that_a_lax_library_would_take_is_false(case):
    assert not is_signed_by(case["key"], case["sig"], MOVE_MESSAGE)


def test_a_hands_seed():
    hand = VECTORS["hand"]
    assert shuffle.hand_seed(hand["stream"], hand["hand"], hand["link"], hand["entropies"]) == SEED


def test_random_bytes():
    assert bytes(islice(shuffle.random_bytes(SEED, "deal"), 16)).hex() == VECTORS["deal"]["first_16_bytes"]


@pytest.mark.parametrize(("rules", "name"), [("gin", "cards_52"), ("indian", "cards_106")])
def test_the_deal(rules, name):
    assert " ".join(shuffle.shuffled_pack(SEED, game(rules).pack(2))) == VECTORS["deal"][name]


def test_a_reshuffle():
    case = VECTORS["reshuffle"]
    pile = case["pile_bottom_first"].split()[:-1]
    assert " ".join(shuffle.shuffled_pile(SEED, case["count"], pile)) == case["cards"]


def test_the_first_dealer():
    dealers = VECTORS["first_dealer_by_seats"]
    assert {seats: shuffle.first_dealer(SEED, int(seats)) for seats in dealers} == dealers
