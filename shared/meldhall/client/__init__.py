"""The client: `play` a link with a strategy, `seek` a game, `sign_up`, `watch` a table, or `follow` the ledger."""

from meldhall.bots import Strategy, Turn
from meldhall.client.account import Account, Challenge, sign_in, sign_up
from meldhall.client.account_secret import AccountSecret
from meldhall.client.chain import BrokenLog, Frame
from meldhall.client.following import Followed, follow
from meldhall.client.notices import Notice
from meldhall.client.phrases import send_phrase
from meldhall.client.players import Profile, read_games, read_leaderboard, read_profile, send_report
from meldhall.client.playing import Report, play
from meldhall.client.results import enter_result, report_result
from meldhall.client.seeking import accept, challenge, rematch, seek
from meldhall.client.server import Unreachable
from meldhall.client.table_socket import IllegalMove
from meldhall.client.tables import HouseBot, NewTable, cancel_table, create_table, replace_invitation, watch
from meldhall.ledger.eras import NewEra
from meldhall.log.entry import Entry
from meldhall.stream.refusal import Refusal
from meldhall.table.events import Clock
from meldhall.table.view import View
from meldhall.tournament.views.overview import Overview, PlayerView
from meldhall.tournament.views.rounds import FixtureView

__all__ = [
    "Account",
    "AccountSecret",
    "BrokenLog",
    "Challenge",
    "Clock",
    "Entry",
    "FixtureView",
    "Followed",
    "Frame",
    "HouseBot",
    "IllegalMove",
    "NewEra",
    "NewTable",
    "Notice",
    "Overview",
    "PlayerView",
    "Profile",
    "Refusal",
    "Report",
    "Strategy",
    "Turn",
    "Unreachable",
    "View",
    "accept",
    "cancel_table",
    "challenge",
    "create_table",
    "enter_result",
    "follow",
    "play",
    "read_games",
    "read_leaderboard",
    "read_profile",
    "rematch",
    "replace_invitation",
    "report_result",
    "seek",
    "send_phrase",
    "send_report",
    "sign_in",
    "sign_up",
    "watch",
]
