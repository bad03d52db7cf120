"""Whose allowance a house bot's move uses, and how much of it."""

from msgspec.structs import replace

from meldhall.rules.plays import Drew
from meldhall.table.commands import BY_OPERATOR
from meldhall.table.events import Player
from meldhall_services.house.charges import LONG_TABLE, UNANSWERED_PLAYS, Charge, charge_of
from tests.table.felt import Felt

ANN, BOT = Player("Ann"), Player("Bot", bot="random")


def table_of(*seats, tournament=None, **changes):
    table = Felt().history.state
    return replace(table, opened=replace(table.opened, seats=seats, tournament=tournament), **changes)


def test_bots_alone_cost_more_as_their_table_grows():
    assert charge_of(table_of(BOT, BOT, opener="a")) == Charge("a", False, 1)
    assert charge_of(table_of(BOT, BOT, opener="a", seq=3 * LONG_TABLE)) == Charge("a", False, 4)


def test_bots_count_as_alone_once_the_person_has_left_or_has_long_been_out_of_the_hand():
    table, by_bot = table_of(ANN, BOT, opener="a"), (Drew(seat=1),) * UNANSWERED_PLAYS
    assert charge_of(replace(table, runs=((Drew(seat=0),),), run=by_bot[1:])).with_people
    assert not charge_of(replace(table, runs=((Drew(seat=0),),), run=by_bot)).with_people
    assert not charge_of(replace(table, match=table.match.without([0]))).with_people


def test_only_the_operators_tables_and_tournaments_are_free():
    tables = table_of(BOT, BOT, opener=BY_OPERATOR), table_of(BOT, BOT, tournament="cup"), table_of(BOT, BOT)
    assert [charge_of(table).cost for table in tables] == [0, 0, 1]
