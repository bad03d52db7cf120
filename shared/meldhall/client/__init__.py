"""The client: `play` a link with a strategy, `watch` a table, `create_table`, or `follow` the ledger."""

from meldhall.bots import Strategy, Turn
from meldhall.client.chain import BrokenLog, Frame
from meldhall.client.following import Followed, follow
from meldhall.client.notices import Notice
from meldhall.client.playing import Report, play
from meldhall.client.server import Unreachable
from meldhall.client.table_socket import IllegalMove
from meldhall.client.tables import HouseBot, NewTable, cancel_table, create_table, replace_invitation, watch
from meldhall.ledger.eras import NewEra
from meldhall.log.entry import Entry
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall.table.view import View
from meldhall.tournament.views.overview import Overview, PlayerView

__all__ = [
    "BrokenLog",
    "Clock",
    "Entry",
    "Followed",
    "Frame",
    "HouseBot",
    "IllegalMove",
    "NewEra",
    "NewTable",
    "Notice",
    "Overview",
    "PlayerView",
    "Refusal",
    "Report",
    "Strategy",
    "Turn",
    "Unreachable",
    "View",
    "cancel_table",
    "create_table",
    "follow",
    "play",
    "replace_invitation",
    "watch",
]
