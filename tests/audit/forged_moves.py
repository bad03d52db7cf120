"""Moves forged by an operator who holds every key of the server, but none of a player's.

Each of `FORGERIES` gives a log, and the seq at which it must fail with `forged_move`. The operator cheats while the
game is played, so the chain and the server's signatures hold. Only a verifier that knows the rules can catch those in
`NEEDING_RULES`.
"""

from msgspec.structs import replace

from meldhall.log.seat_keys import Signed
from meldhall.rules.notation import parse_move
from meldhall.table import events
from tests.audit.forgery import PRIVATE
from tests.audit.games import exported, play_on
from tests.audit.signed_games import one_hand, take_turns
from tests.table.signed_felt import Device

OPERATOR = Device("operator", PRIVATE)
FORGERIES = {}


def forgery(cheat):
    FORGERIES[cheat.__name__] = cheat
    return cheat


def signature(felt, move, **how):
    command = felt.signed(move, **how)
    return Signed(command.after, command.move, command.sig, command.key)


def enter(felt, move, signed, rekey=None, seat=None, finish=True, **changes):
    """Write the move's play with whatever comes with it. Then a ruling ends the match, so that all cards are shown."""
    play = felt.table.match.judge(felt.mover if seat is None else seat, parse_move(move))
    felt.append(replace(play, signed_move=signed, rekey=rekey, **changes))
    seq = felt.table.seq
    felt.settle()
    if finish and not felt.table.ended:
        felt.rule(events.Annulled)
    return exported(felt), seq


def after_a_draw():
    """With two discards that may follow."""
    felt = one_hand()
    felt.move("draw")
    return felt, *[move for move in felt.legal() if move.startswith("discard")][:2]


def about_to_knock():
    felt = play_on(one_hand("gin"), until=lambda felt: felt.legal()[0].startswith("knock"))
    return felt, felt.legal()[0]


@forgery
def a_move_signed_with_the_servers_key():
    felt = one_hand()
    return enter(felt, "draw", signature(felt, "draw", by=OPERATOR))


@forgery
def a_move_signed_by_the_other_player():
    felt = one_hand()
    return enter(felt, "draw", signature(felt, "draw", by=felt.devices[1 - felt.mover]))


@forgery
def a_stripped_signature():
    return enter(take_turns(one_hand(), 2), "draw", None)


@forgery
def another_card_than_was_signed():
    felt, asked, other = after_a_draw()
    return enter(felt, other, signature(felt, asked))


@forgery
def another_text_than_was_signed():
    felt, asked, other = after_a_draw()
    return enter(felt, other, replace(signature(felt, asked), move=other))


@forgery
def another_kind_of_move_than_was_signed():
    felt = one_hand()
    return enter(felt, "take", signature(felt, "draw"))


@forgery
def a_replayed_move():
    felt = one_hand()
    used = signature(felt, "draw")
    return enter(take_turns(felt, 2), "draw", used)


@forgery
def a_replayed_move_with_a_later_after():
    felt = one_hand()
    used = signature(felt, "draw")
    return enter(take_turns(felt, 2), "draw", replace(used, after=felt.table.seq))


@forgery
def a_move_kept_back_over_a_pause():
    felt = one_hand()
    kept = signature(felt, "draw")
    felt.rule(events.Paused), felt.rule(events.Resumed)
    return enter(felt, "draw", kept)


@forgery
def a_move_that_answers_its_own_entry():
    felt = one_hand()
    seat, after = felt.mover, felt.table.seq + 1
    sat = felt.table.seat_states[seat].signing.sat_hash
    sig = felt.devices[seat].sign_move(felt.table.id, seat, after, sat, "resign")
    return enter(felt, "resign", Signed(after, "resign", sig))


@forgery
def a_signed_move_in_another_spelling():
    felt = one_hand()
    return enter(felt, "draw", signature(felt, "draw "))


@forgery
def a_made_up_resignation():
    felt = one_hand()
    return enter(felt, "resign", None, seat=1 - felt.mover)


@forgery
def altered_groups():
    felt = one_hand("indian")
    felt.move("draw")
    card, *kept = felt.table.match.shown(felt.mover)
    named = [f"declare {card} with {' '.join(kept[:cut])}, {' '.join(kept[cut:])}" for cut in (3, 4)]
    return enter(felt, named[1], signature(felt, named[0]))


@forgery
def altered_melds_that_the_player_left_to_the_referee():
    felt, knock = about_to_knock()
    melds = felt.table.match.judge(felt.mover, parse_move(knock)).melds
    return enter(felt, knock, signature(felt, knock), melds=melds[::-1])


@forgery
def a_forged_hand_over():
    felt = one_hand()
    rekey = OPERATOR.hand_over(felt.table.id, felt.mover, 0, OPERATOR)
    return enter(felt, "draw", signature(felt, "draw", by=OPERATOR), rekey)


@forgery
def a_forged_hand_over_to_no_key():
    felt = one_hand()
    return enter(felt, "draw", None, OPERATOR.hand_over(felt.table.id, felt.mover, 0, None))


@forgery
def a_hand_over_turned_to_the_servers_key():
    felt = one_hand()
    rekey = replace(felt.hand_over(felt.mover, Device("phone")), key=OPERATOR.key)
    return enter(felt, "draw", signature(felt, "draw", by=OPERATOR), rekey)


@forgery
def a_replayed_hand_over():
    """The seat goes to a phone and comes back to its first key. The phone's key has leaked since."""
    felt, phone = one_hand(), Device("phone")
    seat, first = felt.mover, felt.devices[felt.mover]
    used = felt.hand_over(seat, phone)
    take_turns(felt, 2).hand_over(seat, first)
    return enter(take_turns(felt, 2), "draw", signature(felt, "draw", by=phone), used)


@forgery
def a_stripped_hand_over():
    felt = one_hand()
    felt.hand_over(felt.mover, Device("phone"))
    return enter(felt, "draw", signature(felt, "draw"))


@forgery
def a_new_key_though_no_link_was_replaced():
    felt = one_hand()
    return enter(felt, "draw", signature(felt, "draw", by=OPERATOR, key=OPERATOR.key))


@forgery
def a_second_new_key_after_one_replaced_link():
    felt = one_hand()
    felt.rule(events.LinkReplaced, seat=felt.mover, generation=1), felt.give_key(felt.mover, Device("new"))
    return enter(take_turns(felt, 2), "draw", signature(felt, "draw", by=OPERATOR, key=OPERATOR.key))


@forgery
def an_unsigned_move_in_the_turn_after_a_time_out():
    felt = one_hand(clock=events.Clock(10))
    felt.wait(10)
    return enter(take_turns(felt, 1), "draw", None)


@forgery
def an_unsigned_move_after_a_time_out_in_the_hand_in_play():
    felt = one_hand(clock=events.Clock(10))
    felt.wait(10)
    return enter(take_turns(felt, 1), "draw", None, finish=False)


@forgery
def another_card_than_was_signed_in_the_hand_in_play():
    felt, asked, other = after_a_draw()
    return enter(felt, other, signature(felt, asked), finish=False)


@forgery
def a_replayed_move_in_the_hand_in_play():
    felt = one_hand()
    used = signature(felt, "draw")
    return enter(take_turns(felt, 2), "draw", used, finish=False)


NEEDING_RULES = {"altered_melds_that_the_player_left_to_the_referee"}
