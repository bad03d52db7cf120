"""A rate for each client: so many a period, all of which may come at once (a leaky bucket)."""

from cachetools import LRUCache

from meldhall.stream.stream_type import Now

MOST_CLIENTS = 100_000  # that are remembered; the least recent is forgotten first


class Bucket:
    def __init__(self, count: int, seconds: int, monotonic: Now) -> None:
        self._period = seconds * 1000
        self._step = self._period / count
        self._now = monotonic
        self._empty_at: LRUCache[str, float] = LRUCache(MOST_CLIENTS)

    def spend(self, client: str, cost: int = 1) -> float:
        """Charge the client and return 0, or charge nothing and return the seconds until it can afford `cost`.

        A cost as large as the whole allowance needs only half of it to be free. Otherwise a client that also makes
        small requests might never afford it.
        """
        now = self._now()
        empty_at, price = max(self._empty_at.get(client, now), now), min(self._step * cost, self._period)
        needed = price if price < self._period else max(self._period / 2, self._step)
        if (early := empty_at + needed - now - self._period) >= 1:
            return early / 1000
        self._empty_at[client] = empty_at + price
        return 0
