"""What every worker reports to Prometheus."""

from prometheus_client import Counter, Histogram

BATCH = Histogram(
    "meldhall_batch_size", "Orders decided together", ["role"], buckets=(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000)
)
ENTRIES = Counter("meldhall_entries", "Entries committed", ["role"])
REFUSALS = Counter("meldhall_refusals", "Commands refused", ["role", "code"])
CONFLICTS = Counter("meldhall_conflicts", "Appends that lost to another writer and were decided again", ["role"])
EXPIRED = Counter("meldhall_expired_orders", "Orders dropped because they arrived too late", ["role"])
DEAD_LETTERS = Counter("meldhall_dead_letters", "Messages put in the dead-letter queue", ["role"])
PROBES = Counter("meldhall_probes", "Probes answered, which shows the shards that a worker is serving", ["queue"])
FAULTS = Counter("meldhall_faults", "Decisions and appends that raised an unexpected error", ["role"])
STORE_OUTAGES = Counter("meldhall_store_outages", "Attempts that found the database out of reach", ["role"])


def begin(role: str) -> None:
    """Report zeros from the start: Prometheus sees no increase in a counter that first appears at one."""
    for metric in (BATCH, ENTRIES, CONFLICTS, EXPIRED, DEAD_LETTERS, FAULTS):
        metric.labels(role)
