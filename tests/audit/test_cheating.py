"""Cheating by the holder of the key: every log here is chained and signed anew, so only its content is wrong."""

import pytest

from meldhall.audit import verify
from meldhall.log.shuffle import hand_seed, seat_commitment, shuffled_pack
from meldhall.rules.cards import PACK
from meldhall.table import events
from meldhall.table.events import DAY, Clock, Waits
from tests.audit import games
from tests.audit.forgery import after, as_file, failure_of, find, resigned, without
from tests.table.felt import Felt, entropy

RULED = {"seat": None, "author": "Dee", "reason": "A test"}


@pytest.fixture
def log():
    return games.match()


def caught(log, **trust):
    return failure_of(resigned(log), **trust)


def last_is_caught(log):
    """The code that the last entry fails with."""
    seq, code = caught(log)
    assert seq == len(log)
    return code


def then(felt, kind, **data):
    """The table's log with all its secrets, and one made-up entry."""
    log = games.exported(felt, all_secrets=True)
    return after(log, len(log), kind, **data)


# The opening


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda data: data["options"].pop("knock"), id="an option left out"),
        pytest.param(lambda data: data["options"].update(cheat=1), id="an unknown option"),
        pytest.param(lambda data: data["options"].update(knock=11), id="an option out of range"),
        pytest.param(lambda data: data["options"].update(oklahoma=0), id="0 for false"),
        pytest.param(lambda data: data["options"].update(max_hands=1001), id="too many hands"),
        pytest.param(lambda data: data["seats"].pop(), id="too few seats"),
        pytest.param(lambda data: data.pop("clock"), id="a field left out"),
        pytest.param(lambda data: data.pop("format"), id="no format"),
        pytest.param(lambda data: data.update(format=True), id="true for the format"),
        pytest.param(lambda data: data.pop("requires"), id="no requirements"),
        pytest.param(lambda data: data.update(requires=[1]), id="a requirement that is no name"),
    ],
)
def test_a_bad_opening(log, change):
    change(log[0]["data"])
    assert caught(log) == (1, "bad_data")


def test_a_second_opening(log):
    assert caught([log[0], *log]) == (2, "out_of_place")


def test_a_stream_that_starts_with_another_event(log):
    log[1]["data"] |= {"format": 1, "requires": []}
    assert caught(log[1:]) == (1, "out_of_place")


def test_a_tournaments_event_at_a_table(log):
    assert last_is_caught(after(log, 3, "round_ended", by="director", round=1)) == "out_of_place"


@pytest.mark.parametrize(("kind", "author"), [("dealt", "scoring"), ("drew", "dealer"), ("hand_scored", "director")])
def test_the_wrong_author(log, kind, author):
    find(log, kind)["by"] = author
    assert caught(log) == (find(log, kind)["seq"], "wrong_author")


@pytest.mark.parametrize("seat", [-1, 2, True, "0"])
@pytest.mark.parametrize("kind", ["sat", "revealed", "drew"])
def test_a_seat_that_the_table_does_not_have(log, kind, seat):
    find(log, kind)["data"]["seat"] = seat
    assert caught(log) == (find(log, kind)["seq"], "bad_data")


# The ceremony


def test_a_seat_that_sits_twice(log):
    assert caught([*log[:2], *log[1:]]) == (3, "out_of_place")


def test_a_seat_that_sits_when_the_match_is_over():
    felt = Felt()
    felt.move("resign", seat=0, settle=False)
    assert last_is_caught(then(felt, "sat", by="dealer", seat=1, commitment=None)) == "out_of_place"


def test_a_house_bot_with_a_commitment():
    log = games.short()
    find(log, "sat")["data"]["commitment"] = "00" * 32
    assert caught(log) == (2, "bad_data")


def test_seating_closed_twice(log):
    assert caught([*log[:4], *log[3:]]) == (5, "out_of_place")


def test_a_deal_before_seating_has_closed(log):
    assert caught([*log[:3], *log[6:]]) == (4, "out_of_place")


def test_a_reveal_before_seating_has_closed(log):
    log[3], log[4] = log[4], log[3]
    assert caught(log) == (4, "bad_reveal")


def test_a_second_reveal(log):
    assert caught([*log[:5], *log[4:]]) == (6, "bad_reveal")


def test_a_reveal_after_the_first_deal():
    felt = Felt(waits=Waits(reveal=60))
    felt.sit(0), felt.sit(1), felt.reveal(0), felt.wait(60)
    assert last_is_caught(then(felt, "revealed", by="dealer", seat=1, entropy=entropy(1))) == "bad_reveal"


def test_entropy_that_was_not_committed_to(log):
    find(log, "revealed")["data"]["entropy"] = "ee" * 32
    assert caught(log) == (5, "bad_reveal")


def test_a_commitment_copied_from_another_seat(log):
    log[2]["data"]["commitment"] = log[1]["data"]["commitment"]
    log[5]["data"]["entropy"] = log[4]["data"]["entropy"]
    assert caught(log) == (6, "bad_reveal")


def test_a_reveal_by_a_seat_that_committed_only_after_seating_closed(log):
    log[2], log[3] = log[3], log[2]
    assert log[3]["data"]["commitment"] == seat_commitment("t-felt", 1, entropy(1))
    assert caught(log) == (6, "bad_reveal")


def test_a_reveal_that_the_deal_ignores(log):
    assert caught(without(log, log[5])) == (6, "bad_shuffle")


# The cards


@pytest.mark.parametrize("hand", [0, 1])
def test_a_stacked_pack(log, hand):
    dealt = find(log, "dealt", hand)
    cards = dealt["secret"]["cards"]
    cards[0], cards[1] = cards[1], cards[0]
    assert caught(log) == (dealt["seq"], "bad_shuffle")


@pytest.mark.parametrize("hand", [0, 1])
def test_a_fair_shuffle_from_a_link_of_the_servers_choosing(log, hand):
    dealt, link = find(log, "dealt", hand), "77" * 32
    seed = hand_seed("t-felt", hand + 1, link, [entropy(0), entropy(1)])
    dealt["secret"] = {"link": link, "cards": list(shuffled_pack(seed, PACK))}
    assert caught(log) == (dealt["seq"], "bad_link")


def test_a_link_used_twice(log):
    find(log, "dealt", 1)["secret"] = find(log, "dealt")["secret"]
    assert caught(log) == (find(log, "dealt", 1)["seq"], "bad_link")


@pytest.mark.parametrize("hand", [0, 1])
def test_the_wrong_dealer(log, hand):
    dealt = find(log, "dealt", hand)
    dealt["data"]["dealer"] ^= 1
    assert caught(log) == (dealt["seq"], "bad_shuffle")


@pytest.mark.parametrize("field", ["up", "wild"])
def test_the_wrong_card_turned_up(log, field):
    find(log, "dealt")["data"][field] = "X"
    assert caught(log) == (7, "bad_shuffle")


@pytest.mark.parametrize("renumbered", [False, True])
def test_a_dropped_hand(log, renumbered):
    second = find(log, "dealt", 1)
    second["data"]["hand"] -= renumbered
    assert caught([*log[:6], *log[second["seq"] - 1 :]]) == (7, "bad_link" if renumbered else "out_of_place")


def test_a_dropped_last_hand(log):
    first = find(log, "hand_scored")
    log[-1]["data"]["totals"] = first["data"]["totals"]
    assert last_is_caught([*log[: first["seq"]], log[-1]]) == "out_of_place"


def test_a_hand_that_is_never_scored(log):
    scored = find(log, "hand_scored")
    assert caught(without(log, scored)) == (scored["seq"], "out_of_place")


@pytest.mark.parametrize("hand", [0, 1])
def test_a_hand_hidden_by_withholding_its_secret_and_its_score(log, hand):
    del find(log, "dealt", hand)["secret"]
    scored = find(log, "hand_scored", hand)
    assert caught(without(log, scored)) == (scored["seq"], "out_of_place")


def test_a_new_deal_in_the_middle_of_a_hand(log):
    assert last_is_caught([*log[:10], find(log, "dealt", 1)]) == "out_of_place"


def test_a_hand_after_the_match_is_over(log):
    assert last_is_caught(after(log, len(log) - 1, "dealt", by="dealer", hand=3, dealer=0, up="Ac", wild=None)) == (
        "out_of_place"
    )


def test_a_withheld_deal_by_nobody_at_the_table(log):
    assert last_is_caught(after(log, 6, "dealt", by="dealer", hand=1, dealer=2, up="Ac", wild=None)) == "bad_data"


def test_no_such_card_in_a_withheld_hand(log):
    assert last_is_caught(after(log, 6, "dealt", by="dealer", hand=1, dealer=0, up="1z", wild=None)) == "bad_data"
    del log[6]["secret"]
    assert last_is_caught(after(log, 7, "melded", seat=0, melds=[["Ac", ""]])) == "bad_data"


def test_a_reshuffle_that_is_not_due(log):
    assert last_is_caught(after(log, 10, "reshuffled", by="dealer", hand=1, count=1)) == "out_of_place"


def test_a_reshuffle_left_out():
    log = games.with_reshuffle()
    reshuffled = find(log, "reshuffled")
    assert caught(without(log, reshuffled)) == (reshuffled["seq"], "illegal_move")


@pytest.mark.parametrize("field", ["hand", "count"])
def test_a_misnumbered_reshuffle(field):
    log = games.with_reshuffle()
    find(log, "reshuffled")["data"][field] = 2
    assert caught(log) == (find(log, "reshuffled")["seq"], "out_of_place")


# The moves


def test_a_discard_of_a_card_that_is_not_held(log):
    discarded = find(log, "discarded")
    discarded["data"]["card"] = find(log, "dealt")["secret"]["cards"][-1]
    assert caught(log) == (discarded["seq"], "illegal_move")
    assert "is not in the hand" in verify(as_file(resigned(log))).failure.message


def test_a_move_out_of_turn(log):
    find(log, "drew")["data"]["seat"] ^= 1
    assert caught(log) == (find(log, "drew")["seq"], "illegal_move")


def test_two_draws_in_a_turn(log):
    seq = find(log, "drew")["seq"]
    assert caught([*log[:seq], *log[seq - 1 :]]) == (seq + 1, "illegal_move")


def test_a_move_before_the_deal(log):
    assert last_is_caught(after(log, 6, "drew", seat=0)) == "illegal_move"


def test_a_take_of_a_card_that_is_not_on_the_pile(log):
    find(log, "took")["data"]["card"] = "X"
    assert caught(log) == (find(log, "took")["seq"], "illegal_move")


def test_a_knock_with_too_much_deadwood(log):
    find(log, "knocked")["data"]["melds"][1:] = []
    assert caught(log) == (find(log, "knocked")["seq"], "illegal_move")


def test_a_meld_that_is_none():
    log = games.match("basic", 1)
    find(log, "melded")["data"]["melds"][0][2:] = []
    assert caught(log) == (find(log, "melded")["seq"], "illegal_move")


def test_a_sound_declaration_called_wrong():
    log = games.match("indian", 1)
    find(log, "declared")["data"]["valid"] = False
    assert caught(log) == (find(log, "declared")["seq"], "illegal_move")


def test_a_bet_above_the_limit():
    log = games.short()
    find(log, "bet")["data"]["ante"] = 101
    assert caught(log) == (find(log, "bet")["seq"], "illegal_move")


@pytest.mark.parametrize("kind", ["discarded", "knocked"])
def test_a_move_that_voids_the_hand_without_a_ruling(log, kind):
    find(log, kind)["data"]["then"] = "void"
    assert caught(log) == (find(log, kind)["seq"], "illegal_move")


def test_a_resignation_between_a_knock_and_its_score():
    log = games.match("gin", 3)
    assert last_is_caught(after(log, find(log, "knocked")["seq"], "resigned", seat=0)) == "illegal_move"


# The scores


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda data: data.update(points=data["points"][::-1], totals=data["totals"][::-1]), id="points"),
        pytest.param(lambda data: data.update(totals=[total + 1 for total in data["totals"]]), id="totals"),
        pytest.param(lambda data: data.update(winner=1 - data["winner"]), id="winner"),
        pytest.param(lambda data: data.update(outcome="big_gin"), id="outcome"),
        pytest.param(lambda data: data.update(hand=2), id="hand"),
        pytest.param(lambda data: data["points"].append(0), id="a third seat"),
        pytest.param(lambda data: data["sheet"][0].update(count=99), id="sheet"),
        pytest.param(lambda data: data["sheet"][0]["deadwood"].append("As"), id="a card more on the sheet"),
        pytest.param(lambda data: data["sheet"][0]["terms"].append(["luck", 1]), id="terms that do not add up"),
        pytest.param(lambda data: data["sheet"].pop(), id="a line left out"),
        pytest.param(lambda data: data["sheet"].append(data["sheet"][0]), id="a line twice"),
        pytest.param(lambda data: data.update(sheet=[], points=[0, 0]), id="points without a sheet"),
    ],
)
def test_a_wrong_score(log, change):
    scored = find(log, "hand_scored")
    change(scored["data"])
    assert caught(log) == (scored["seq"], "wrong_score")


def test_a_hand_scored_twice(log):
    seq = find(log, "hand_scored")["seq"]
    assert caught([*log[:seq], *log[seq - 1 :]]) == (seq + 1, "out_of_place")


def test_a_hand_scored_before_its_end(log):
    assert last_is_caught([*log[:10], find(log, "hand_scored")]) == "out_of_place"


@pytest.mark.parametrize("change", [{"places": [1, 1]}, {"totals": [0, 0]}])
def test_a_wrong_result(log, change):
    log[-1]["data"] |= change
    assert last_is_caught(log) == "wrong_result"


@pytest.mark.parametrize(("kind", "data"), [("paused", RULED), ("newer_event", {"seat": None})])
def test_an_entry_after_the_end(log, kind, data):
    assert last_is_caught(after(log, len(log), kind, **data)) == "out_of_place"


# Clocks


def test_a_timeout_without_a_clock():
    felt = Felt().dealt()
    assert last_is_caught(then(felt, "timed_out", wait=10**9, seat=felt.mover)) == "bad_timeout"


def test_a_timeout_a_millisecond_early_or_of_the_other_seat():
    felt = Felt(clock=Clock(10, 5)).dealt()
    assert verify(as_file(resigned(then(felt, "timed_out", wait=15_000, seat=felt.mover)))).verdict == "incomplete"
    assert last_is_caught(then(felt, "timed_out", wait=14_999, seat=felt.mover)) == "bad_timeout"
    assert last_is_caught(then(felt, "timed_out", wait=15_000, seat=1 - felt.mover)) == "bad_timeout"


def test_a_legal_move_after_a_timeout_that_is_not_the_forced_one():
    log = games.with_timeouts()
    timed_out = find(log, "timed_out")
    took = {"seat": timed_out["data"]["seat"], "card": find(log, "dealt")["data"]["up"]}
    assert last_is_caught(after(log, timed_out["seq"], "took", **took)) == "bad_timeout"


def test_a_player_resigned_by_timeouts_piled_on_one_turn():
    log = games.with_timeouts()
    seq = find(log, "timed_out")["seq"]
    assert last_is_caught([*log[:seq], log[seq - 1]]) == "bad_timeout"


def test_a_restart_that_takes_time_away():
    felt = Felt(clock=Clock(10)).dealt()
    assert last_is_caught(then(felt, "clock_restarted", seat=None, since=felt.now - 1)) == "bad_timeout"
    assert last_is_caught(then(felt, "clock_restarted", seat=None, since=felt.now)) == "bad_timeout"


def test_a_restart_when_no_time_runs(log):
    assert last_is_caught(after(log, len(log) - 1, "clock_restarted", seat=None, since=1)) == "bad_timeout"


# Rulings


@pytest.mark.parametrize("secrets", [True, False])
def test_a_move_or_a_timeout_during_a_pause(secrets):
    felt = Felt(clock=Clock(10)).dealt()
    felt.rule(events.Paused)
    log = games.exported(felt, secrets)
    assert last_is_caught(after(log, len(log), "drew", seat=felt.mover)) == "illegal_move"
    assert last_is_caught(after(log, len(log), "timed_out", wait=10**6, seat=felt.mover)) == "bad_timeout"


@pytest.mark.parametrize("seq", [3, 6], ids=["seating closed", "a deal"])
def test_the_dealer_going_on_during_a_pause(log, seq):
    assert last_is_caught([*after(log, seq, "paused", **RULED), log[seq]]) == "out_of_place"


@pytest.mark.parametrize(
    ("seq", "kind", "data"),
    [
        pytest.param(10, "resumed", {}, id="resumed without a pause"),
        pytest.param(10, "time_added", {"seconds": 5}, id="time without a clock"),
        pytest.param(6, "hand_voided", {}, id="no hand to void"),
        pytest.param(10, "hand_voided", {"hand": 2}, id="another hand voided"),
        pytest.param(10, "link_replaced", {"seat": 0, "generation": 0}, id="an old link"),
        pytest.param(4, "no_show", {"seats": [0]}, id="a no-show among friends"),
        pytest.param(4, "no_show", {"seats": []}, id="a no-show of nobody"),
        pytest.param(10, "abandoned", {"wait": DAY * 1000 - 1}, id="abandoned too soon"),
        pytest.param(-2, "hand_voided", {}, id="a hand voided once it has ended"),
        pytest.param(-1, "annulled", {}, id="annulled once it is over"),
    ],
)
def test_a_ruling_that_does_not_fit(log, seq, kind, data):
    assert last_is_caught(after(log, seq % len(log), kind, **RULED | data)) == "bad_ruling"


def test_a_no_show_that_spares_one_of_the_absent():
    felt = Felt(tournament="cup", waits=Waits(sit=60))
    felt.wait(60)
    log = games.exported(felt)
    find(log, "no_show")["data"]["seats"].pop()
    assert caught(log) == (find(log, "no_show")["seq"], "bad_ruling")


def test_a_no_show_of_a_seat_that_sat():
    felt = Felt(tournament="cup", waits=Waits(sit=60))
    felt.sit(0), felt.wait(60)
    log = games.exported(felt)
    find(log, "no_show")["data"]["seats"] = [0]
    assert caught(log) == (find(log, "no_show")["seq"], "bad_ruling")


@pytest.mark.parametrize("field", ["seat", "author", "reason"])
def test_a_ruling_without_its_seat_author_or_reason(log, field):
    data = {name: value for name, value in RULED.items() if name != field}
    assert last_is_caught(after(log, 10, "paused", **data)) == "bad_data"


@pytest.mark.parametrize("ruling", [events.HandVoided, events.LastHandCalled, events.Annulled])
def test_a_ruling_hidden_by_leaving_it_out(ruling):
    felt = Felt("vegas", options={"max_hands": 2}).dealt()
    felt.rule(ruling)
    log = games.exported(games.play_on(felt))
    assert caught(without(log, find(log, ruling.name())))[1] == "out_of_place"
