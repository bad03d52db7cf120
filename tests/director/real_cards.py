"""An evening whose players arrive, keep score and report, by the director's own decisions."""

from meldhall.tournament import commands
from meldhall.tournament.views.rounds import fixture_view
from tests.tournament.evening import Evening

DAY = 86_400
# Player 1 knocks with a deadwood of 1, against 73.
RECORD = """rules: gin
players: "player 3" 1
dealer: "player 3"

hand
1: As 2s 3s 4h 5h 6h 7c 8c 9c Kd
"player 3": 2d 4d 6d 8d Td Qs Js Kh 9h 4c
up: Ad
1 take
1 knock Kd
"""


class CardEvening(Evening):
    """Round 1 has started. With four players, 1 and 3 are at table 1, and 2 and 4 at table 2."""

    def __init__(self, players=4, **plan):
        super().__init__(players, **{"rules": "gin", "options": {}, "play": "cards", "tables": True} | plan)
        self.start()

    def at(self, command, player, table=1, round=None, **fields):
        return self.do(command(round=round or len(self.state.rounds), table=table, player=player, **fields))

    def arrive(self, player, table=1, here=True):
        return self.at(commands.Arrive, player, table, here=here)

    def note(self, player, hand, points, **more):
        return self.at(commands.NoteHand, player, hand=hand, points=points, **more)

    def says(self, player, *totals, **more):
        """With None for the player, it is the director who does."""
        return self.at(commands.GiveResult, player, totals=totals or None, **more)

    def answer(self, player, agrees=True, table=1, report=None):
        report = report or self.view(table).scorecard.reports[0].seq
        return self.at(commands.AnswerReport, player, table, report=report, agrees=agrees)

    def view(self, table=1, round=None):
        return fixture_view(self.state, self.state.numbered(round or len(self.state.rounds), table))

    def result(self, table=1):
        return self.state.rounds[-1].fixtures[table - 1].result
