"""Noticing that players could not reach a worker's queue, from the gaps between the probes that arrive on it."""

GAP_MS = 2_000  # probes come once a second


class Outages:
    """When the last outage of one queue ended. The worker's own start counts as the end of one."""

    def __init__(self, now: int) -> None:
        self._probed = now
        self._ended = now

    def probed(self, now: int) -> None:
        self._ended = self.last_end(now)
        self._probed = now

    def mark_ended(self, now: int) -> None:
        self._ended = now

    def are_probes_missing(self, now: int) -> bool:
        return now - self._probed > GAP_MS

    def last_end(self, now: int) -> int:
        """When the latest outage ended: now, if the probes are missing still."""
        return now if self.are_probes_missing(now) else self._ended
