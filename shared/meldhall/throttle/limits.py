"""Every limit that an operator can change, with its default."""

from dataclasses import dataclass
from typing import Literal

from meldhall.names.spelling import NAME_LENGTH

Founders = Literal["operator", "accounts", "anyone"]  # who may found a club


@dataclass(frozen=True)
class Limits:
    """A client is one address, so the defaults leave room for a hall of 300 players behind one router."""

    body: int = 64 * 1024  # bytes
    upload: int = 8 * 1024 * 1024  # bytes of a log, record or list of entrants
    head: int = 32 * 1024  # bytes of a request's address and headers
    frame: int = 4 * 1024  # bytes of a message on a socket
    name: int = NAME_LENGTH  # characters
    requests: int = 30_000  # a minute, a client; a move on a socket is one
    tables: int = 1_000  # new ones an hour, a client
    sign_ups: int = 600  # an hour, a client
    sign_ins: int = 3_000  # an hour, a client
    wrong_sign_ins: int = 20  # an hour, a client, for one handle
    account_changes: int = 300  # an hour, an account
    seeks: int = 6_000  # an hour, a client, with challenges and rematches
    challenges: int = 60  # an hour, an account
    phrases: int = 10  # a minute, a seat
    reports: int = 600  # an hour, a client
    clubs: int = 10  # new ones an hour, a client
    club_changes: int = 3_000  # an hour, a club
    club_events: int = 60  # new ones a day, a club
    lists: int = 600  # of entrants or members read an hour, a client
    connections: int = 2_000  # feeds and sockets open at once, a client
    all_connections: int = 20_000  # the same for all clients of one gateway together
    uploads: int = 8  # on their way at once, a client
    all_uploads: int = 64
    audits: int = 16  # different ones in hand at once, a client
    all_audits: int = 256
    audited: int = 200_000  # lines a minute, a client, of new audits and of uploads to replay
    analyses: int = 32  # requests for analysis in hand at once, a client
    all_analyses: int = 256
    analysed: int = 20_000  # entries a minute, a client, of hands that have not been analysed yet
    sending: int = 60  # seconds for a request, or a socket's first message, to arrive
    idle: int = 86_400  # seconds without an entry, after which a table without a clock is abandoned
    bot_moves: int = 36_000  # an hour, a client, at the tables that it opened and where house bots play alone
    bot_replies: int = 360_000  # the same where they play against a person
    bot_share: int = 30  # percent of a core for house bots, a process
    reading_share: int = 30  # the same for replays, records, downloads and all else that can wait
    packing_share: int = 5  # the same for packing finished streams
