"""What the gateway reports to Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

MOVE_SECONDS = Histogram(
    "meldhall_move_seconds",
    "From a move's arrival to its answer",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5),
)
PROBLEMS = Counter("meldhall_problems", "Error answers", ["status"])
PROBLEMS.labels(500)  # Prometheus sees no increase in a counter that first appears at one
WATCHERS = Gauge("meldhall_watchers", "Open feeds and sockets")
CUT_OFF = Counter("meldhall_watchers_cut_off", "Watchers disconnected for falling behind")
OVERDUE = Gauge("meldhall_overdue_streams", "Streams on which a service has been late for over five seconds", ["role"])
SILENT = Gauge("meldhall_silent_queues", "Queues whose worker does not answer probes")
WITNESS_FAILING = Gauge("meldhall_witness_failing", "1 if a witness did not cosign when last asked", ["witness"])
