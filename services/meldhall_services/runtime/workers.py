"""The list of workers. Each is a package beside this one, whose `spec.py` has a function `spec(context)`."""

from meldhall.worker.roles import WorkerRole

WORKERS = (
    WorkerRole("dealer", essential=True),
    WorkerRole("referee", essential=True),
    WorkerRole("scoring", essential=True),
    WorkerRole("director", essential=True, polls=True),
    WorkerRole("house", essential=True, may_lag=True),
    WorkerRole("registrar"),
    WorkerRole("analyst"),
)

ROLES = tuple(worker.name for worker in WORKERS)
