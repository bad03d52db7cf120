"""The limits on what one client may send and hold, and the meters that keep them."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from meldhall.stream.stream_type import Now
from meldhall.system.clocks import monotonic_clock
from meldhall.throttle.bucket import Bucket
from meldhall.throttle.limits import Limits


class TooMany(Exception):
    def __init__(self, code: str, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.code = code
        self.retry_after = retry_after


class RateLimit:
    """So many a period for each client, all of which may come at once. A client of None is exempt."""

    def __init__(self, code: str, what: str, count: int, seconds: int, now: Now, who: str = "address") -> None:
        self._code = code
        self._message = f"One {who} may make {count:,} {what}"
        self._bucket = Bucket(count, seconds, now)

    def spend(self, client: str | None, cost: int = 1) -> None:
        if client is not None and (wait := self._bucket.spend(client, cost)):
            raise TooMany(self._code, self._message, math.ceil(wait))

    async def spend_when_free(self, client: str | None, cost: int) -> None:
        while client is not None and (wait := self._bucket.spend(client, cost)):  # noqa: ASYNC110
            await asyncio.sleep(wait)


class ConcurrencyLimit:
    """So many at once for each client, and for all together. A client of None is counted but never refused."""

    def __init__(self, what: str, each: int, together: int) -> None:
        self._what = what
        self._each = each
        self._together = together
        self._open: Counter[str | None] = Counter()
        self._all_open = 0

    def require(self, client: str | None) -> None:
        if client is not None and self._open[client] >= self._each:
            raise TooMany(f"too_many_{self._what}", f"One address may have {self._each:,} {self._what} at once", 5)
        if client is not None and self._all_open >= self._together:
            raise TooMany(f"too_many_{self._what}", f"This gateway takes {self._together:,} {self._what} at once", 5)

    @contextmanager
    def held(self, client: str | None) -> Iterator[None]:
        self.require(client)
        self._open[client] += 1
        self._all_open += 1
        try:
            yield
        finally:
            self._all_open -= 1
            self._open[client] -= 1
            if not self._open[client]:
                del self._open[client]


class ClientLimits:
    def __init__(self, limits: Limits, now: Now = monotonic_clock) -> None:
        self.requests = RateLimit("too_many_requests", "requests a minute", limits.requests, 60, now)
        self.tables = RateLimit("too_many_tables", "new tables an hour", limits.tables, 3600, now)
        self.audited = RateLimit("too_many_audits", "lines a minute of audits and replays", limits.audited, 60, now)
        self.analysed = RateLimit("too_many_analyses", "entries a minute of new analysis", limits.analysed, 60, now)
        self.sign_ups = RateLimit("too_many_sign_ups", "accounts an hour", limits.sign_ups, 3600, now)
        self.sign_ins = RateLimit("too_many_sign_ins", "sign-ins an hour", limits.sign_ins, 3600, now)
        wrong = "wrong sign-ins an hour for one handle"
        self.wrong_sign_ins = RateLimit("too_many_sign_ins", wrong, limits.wrong_sign_ins, 3600, now)
        self.changes = RateLimit("too_many_changes", "changes an hour", limits.account_changes, 3600, now, "account")
        self.seeks = RateLimit("too_many_seeks", "seeks an hour", limits.seeks, 3600, now)
        self.challenges = RateLimit(
            "too_many_challenges", "challenges an hour", limits.challenges, 3600, now, "account"
        )
        self.phrases = RateLimit("too_many_phrases", "remarks a minute", limits.phrases, 60, now, "seat")
        self.reports = RateLimit("too_many_reports", "reports an hour", limits.reports, 3600, now)
        self.clubs = RateLimit("too_many_clubs", "new clubs an hour", limits.clubs, 3600, now)
        self.club_changes = RateLimit("too_many_changes", "changes an hour", limits.club_changes, 3600, now, "club")
        self.club_events = RateLimit("too_many_events", "new events a day", limits.club_events, 86_400, now, "club")
        self.lists = RateLimit("too_many_lists", "readings of lists an hour", limits.lists, 3600, now)
        self.connections = ConcurrencyLimit("connections", limits.connections, limits.all_connections)
        self.uploads = ConcurrencyLimit("uploads", limits.uploads, limits.all_uploads)
        self.analyses = ConcurrencyLimit("analyses", limits.analyses, limits.all_analyses)
        self.audits = ConcurrencyLimit("audits", limits.audits, limits.all_audits)
        self._paced = RateLimit("too_many_requests", "requests a minute", math.ceil(limits.requests / 2), 60, now)

    async def pace(self, client: str | None, cost: int) -> None:
        """For an answer that is under way, and so cannot be refused: waits until the client can afford `cost` requests.

        Such answers get only half of its requests, so that its moves still get through.
        """
        await self._paced.spend_when_free(client, cost)
        await self.requests.spend_when_free(client, cost)
