"""Noticing that a shard was out of reach, from the gaps in its probes."""

GAP_MS = 2_000  # probes come once a second


class Outages:
    """A worker's own start counts as the end of an outage."""

    def __init__(self, now: int) -> None:
        self._probed = now
        self._ended = now

    def probed(self, now: int) -> None:
        self._ended = self.last_end(now)
        self._probed = now

    def mark_ended(self, now: int) -> None:
        self._ended = now

    def last_end(self, now: int) -> int:
        """When the latest outage ended: now, if the probes are missing still."""
        return now if now - self._probed > GAP_MS else self._ended
