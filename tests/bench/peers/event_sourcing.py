"""`eventsourcing` on Postgres: bare saves of one small event from 8 threads, then replay. Prints both rates."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from urllib.parse import urlsplit

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

THREADS = 8


class Table(Aggregate):
    def __init__(self):
        self.moves = 0

    @event("Discarded")
    def discard(self, seat, card):
        self.moves += 1


def save_for(seconds):
    table, until = Table(), monotonic() + seconds
    while monotonic() < until:
        table.discard(table.moves % 2, "5h")
        application.save(table)
    return table


url = urlsplit(sys.argv[1])
settings = {"DBNAME": url.path[1:], "HOST": url.hostname, "PORT": url.port, "USER": url.username}
settings |= {"PASSWORD": url.password, "POOL_SIZE": THREADS}
environment = {f"POSTGRES_{name}": str(value) for name, value in settings.items()}
application = Application(env={"PERSISTENCE_MODULE": "eventsourcing.postgres", **environment})

with ThreadPoolExecutor(THREADS) as threads:
    list(threads.map(save_for, [1] * THREADS))
    began = monotonic()
    tables = list(threads.map(save_for, [float(sys.argv[2])] * THREADS))
saves = sum(table.moves for table in tables) / (monotonic() - began)

began = monotonic()
replayed = sum(application.repository.get(table.id).moves for table in tables * 5)
print(json.dumps({"saves": saves, "replay": replayed / (monotonic() - began)}))
application.close()
