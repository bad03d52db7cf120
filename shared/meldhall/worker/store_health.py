"""Telling the operator when the database goes out of reach and when it is back, once each."""

import structlog

from meldhall.store.interface import StoreUnavailable
from meldhall.worker import metrics

log = structlog.get_logger()


class StoreHealth:
    def __init__(self, role: str) -> None:
        self._role = role
        self._failures = metrics.STORE_OUTAGES.labels(role)
        self._lost = False

    def lost(self, error: StoreUnavailable) -> None:
        self._failures.inc()
        if not self._lost:
            log.warning("Waiting for the database", role=self._role, why=str(error))
        self._lost = True

    def regained(self) -> None:
        if self._lost:
            log.info("The database is back", role=self._role)
        self._lost = False
