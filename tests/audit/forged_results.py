"""A week with a result of every kind, and the ways in which a holder of the key might forge one."""

from meldhall.table.commands import MakeMove
from meldhall.tournament import commands
from meldhall.tournament.plan import Deadline
from tests.audit.forgery import find, without
from tests.director.real_cards import DAY, RECORD, CardEvening


def mixed_week():
    """Its log, which has every type of event that real cards and deadlines bring."""
    week = CardEvening(10, play="either", deadline=Deadline(7, "attendance"), rounds=1, options={"max_hands": 1})
    week.do(commands.MoveDeadline(1, week.now + 8 * DAY * 1000, "Dee"))
    week.says(1, record=RECORD.replace("player 3", "player 6").replace("gin", "gin max_hands=1"))
    week.answer(6)
    week.note(7, 1, (30, 0), table=2)
    week.says(2, table=2)
    week.answer(7, table=2)
    week.says(3, 25, 0, table=3)
    week.answer(8, agrees=False, table=3)
    week.says(None, 0, 25, table=3, author="Dee")
    week.says(None, 0, 52, table=3, author="Dee", replace=True)
    week.arrive(5, 5)
    week.arrive(5, 5, here=False)
    week.arrive(4, 4)
    week.wait(60)
    week.arrive(9, 4)
    week.sit(4)
    week.do(MakeMove(0, week.table(4).seq, "resign"), week.table_id(4))
    week.wait(8 * DAY)
    week.do(commands.Close())
    return b"".join(line for lines in week.log().values() for line in lines)


def changed(kind, nth=0, **data):
    return lambda log: find(log, kind, nth)["data"].update(data)


def swapped_with_its_record_kept(log):
    for kind in ("result_reported", "result_confirmed"):
        changed(kind, totals=[0, 72], places=[2, 1])(log)


def decided_early(log):
    find(log, "result_decided")["at"] = find(log, "deadline_moved")["data"]["until"] - 1


def lapsed(log):
    arrival = find(log, "arrived", 1)
    arrival["data"]["until"] = arrival["at"] + 1000


SWAP = {"totals": [0, 30], "places": [2, 1]}
# By name: the forgery, and the entry at which the log then fails.
FORGERIES = {
    "a report altered": (changed("result_reported", 1, **SWAP), ("result_confirmed", 1)),
    "a confirmed result altered": (changed("result_confirmed", 1, **SWAP), ("result_confirmed", 1)),
    "confirmed by the reporter": (changed("result_confirmed", 1, player=2), ("result_confirmed", 1)),
    "confirmed by an outsider": (changed("result_confirmed", 1, player=3), ("result_confirmed", 1)),
    "reported by an outsider": (changed("result_reported", 1, player=3), ("result_reported", 1)),
    "never reported": (lambda log: without(log, find(log, "result_reported", 1)), ("result_confirmed", 1)),
    "an entered result altered": (changed("result_entered", 1, totals=[52, 0], places=[1, 2]), ("closed", 0)),
    "a result against its record": (swapped_with_its_record_kept, ("result_reported", 0)),
    "the deadline's result altered": (changed("result_decided", absent=[5], places=[2, 1]), ("result_decided", 0)),
    "decided before the deadline": (decided_early, ("result_decided", 0)),
    "opened after an arrival had lapsed": (lapsed, ("table_opened", 0)),
    "the features not named": (changed("created", requires=[]), ("created", 0)),
}
