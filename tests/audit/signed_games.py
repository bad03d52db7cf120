"""Honest logs in which the players sign their moves. `HONEST` has each with its verdict."""

from meldhall.table import events
from tests.audit.games import play_on, sample
from tests.table.signed_felt import Device, SignedFelt


def one_hand(rules="basic", **settings):
    return SignedFelt(rules, options={"max_hands": 1}, **settings).dealt()


def take_turns(felt, count):
    for _ in range(count):
        felt.take_a_turn()
    return felt


@sample
def signed_match(rules="gin", hands=2):
    return play_on(SignedFelt(rules, options={"max_hands": hands}).dealt())


@sample
def with_hand_overs():
    """The first to move goes to a phone, then to a tablet, and at last to a device that cannot sign."""
    felt = one_hand()
    seat = felt.mover
    for device in (Device("phone"), Device("tablet"), None):
        take_turns(felt, 2).hand_over(seat, device)
    return play_on(felt)


@sample
def with_replaced_link():
    """The first to move loses the link, takes a turn with no key, and then gives a new one."""
    felt = one_hand()
    seat = felt.mover
    take_turns(felt, 2).rule(events.LinkReplaced, seat=seat, generation=1)
    felt.devices[seat] = None
    take_turns(felt, 2).give_key(seat, Device("new"))
    return play_on(felt)


@sample
def with_time_out_and_resignation():
    """A turn is timed out after its draw. Then that player resigns, out of turn and from a view long past."""
    felt = one_hand(clock=events.Clock(10))
    seat, seen = felt.mover, felt.table.seq
    felt.move("draw"), felt.wait(10)
    felt.do(felt.signed("resign", seat, after=seen))
    return felt


@sample
def with_entries_since_the_view():
    """Time is added twice between a view and the move that answers it."""
    felt = one_hand(clock=events.Clock(10))
    command = felt.signed("draw")
    felt.rule(events.TimeAdded, seconds=5), felt.rule(events.TimeAdded, seconds=5)
    felt.do(command)
    return play_on(felt)


@sample
def with_one_unsigned_seat():
    felt = SignedFelt("gin", options={"max_hands": 1})
    felt.devices[1] = None
    return play_on(felt.dealt())


@sample
def with_hand_in_play():
    """Its secrets are withheld. One turn has timed out, and a seat has been handed on."""
    felt = take_turns(one_hand(clock=events.Clock(10)), 1)
    felt.wait(10), felt.hand_over(felt.mover, Device("phone"))
    return take_turns(felt, 2)


HONEST = {
    signed_match: "verified",
    with_hand_overs: "verified",
    with_replaced_link: "flagged",
    with_time_out_and_resignation: "verified",
    with_entries_since_the_view: "flagged",
    with_one_unsigned_seat: "verified",
    with_hand_in_play: "incomplete",
}
