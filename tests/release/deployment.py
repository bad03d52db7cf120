"""An installation that either version of the program can serve, and a client for it that knows only the routes."""

import json
import secrets
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import httpx

from infra.process import Process, free_port
from tests.release.released import environment

# Written out, not read from today's code: an installation made for the release starts these and no others.
SIX_SERVICES = ("gateway", "dealer", "referee", "scoring", "director", "house")
STORES = ("sqlite", "postgres")
WAIT_SECONDS = 120


@dataclass(frozen=True)
class Deployment:
    """With no URLs it is `meldhall serve` on SQLite, and with them a process for each of the six services."""

    home: Path
    database_url: str | None = None
    broker_url: str | None = None

    @property
    def store(self):
        """The settings of a command that works on the store."""
        return {"home": self.home, "database_url": self.database_url}

    @contextmanager
    def served_by(self, program):
        """A `Client` of the server once it is ready. Every process must then stop cleanly, having logged no crash."""
        port, commands = free_port(), {"serve": ["serve"]}
        if self.broker_url:
            commands = {name: ["service", name] for name in SIX_SERVICES}
            if not self.home.exists():
                program.run("keys", "create", home=self.home)
        env = environment(**self.store, broker_url=self.broker_url, port=port)
        processes = [
            Process(name, program.command(*arguments), log=Path(f"{self.home}.{program.name}.{name}.log"), env=env)
            for name, arguments in commands.items()
        ]
        with ExitStack() as stack:
            http = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False))
            stack.callback(stop_in_order, processes)
            for process in processes:
                process.start()
            processes[0].wait_until(lambda: is_ready(http, processes))
            yield Client(http, (self.home / "operator.token").read_text().strip())
        for process in processes:
            assert (process.exit_code, "Traceback" in process.output()) == (0, False), process.output()[-4000:]


def is_ready(http, processes):
    for process in processes:
        assert process.running, f"{process.name} ended with status {process.exit_code}\n{process.output()[-4000:]}"
    try:
        return http.get("/readyz").status_code == 200
    except httpx.TransportError:
        return False


def stop_in_order(processes):
    """The gateway first, so that the workers are there to answer what is under way."""
    for group in processes[:1], processes[1:]:
        for process in group:
            process.ask_to_stop()
        for process in group:
            process.wait_for_end()


def eventually(look, awaited):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"Waited in vain for {awaited}"
        time.sleep(0.05)
    return found


class Client:
    """It imports nothing of the program, so it asks the same of every version. A token is opaque to it."""

    def __init__(self, http, operator):
        self.http = http
        self.operator = operator
        self.url = str(http.base_url).rstrip("/")

    def send(self, method, path, token=None, body=None, key=None):
        headers = ({"Authorization": f"Bearer {token}"} if token else {}) | ({"Idempotency-Key": key} if key else {})
        return self.http.request(method, f"/v1/{path}", json=body, headers=headers)

    def download(self, path, token=None):
        return _accepted(self.send("GET", path, token)).content

    def get(self, path, token=None):
        return json.loads(self.download(path, token))

    def post(self, path, token=None, body=None, key=None):
        return _accepted(self.send("POST", path, token, body, key)).json()

    def refusal(self, method, path, token, body=None):
        """The code of the problem, or None if the request was accepted."""
        answer = self.send(method, path, token, body)
        return None if answer.is_success else answer.json()["code"]

    def until(self, path, holds, token=None):
        """The first answer of which `holds` is true."""
        return eventually(lambda: holds(answer := self.get(path, token)) and answer, f"a change in {path}")

    def sit(self, table, seat, token, key=None):
        """The seat's token, the entropy that it committed to, and the request's body."""
        entropy = secrets.token_hex(32)
        committed = json.dumps(["meldhall/1/seat", table, seat, entropy], separators=(",", ":"))
        body = {"commitment": sha256(committed.encode()).hexdigest()}
        return {"token": self.post(f"tables/{table}/sit", token, body, key)["token"], "entropy": entropy, "body": body}

    def reveal(self, table, seats):
        for seat in seats:
            self.post(f"tables/{table}/reveal", seat["token"], {"entropy": seat["entropy"]})

    def seat_all(self, table, invitations):
        """Each seat's token, after the whole ceremony. A house bot's seat has None for both."""
        seats = [token and self.sit(table, seat, token) for seat, token in enumerate(invitations)]
        self.reveal(table, filter(None, seats))
        return [seat and seat["token"] for seat in seats]

    def turn(self, table, tokens):
        """The view of the next person to move, or the last view of the match."""

        def has_come(view):
            return view["status"] == "ended" or (view["stage"] == "move" and tokens[view["to_move"]])

        view = self.until(f"tables/{table}", has_come)
        return view if view["status"] == "ended" else self.get(f"tables/{table}", tokens[view["to_move"]])

    def play(self, table, tokens, moves=None):
        """Everyone makes their first legal move, so many times or to the end. Returns the view after that."""
        made = 0
        while (view := self.turn(table, tokens))["status"] != "ended" and made != moves:
            self.post(f"tables/{table}/moves", tokens[view["seat"]], {"after": view["seq"], "move": view["legal"][0]})
            made += 1
        return view

    def place(self, tournament, token):
        """A player's table, seat and seat's token, once the table is open."""
        return self.until(f"tournaments/{tournament}/me", lambda me: me["seat"] and me["seat"]["open"], token)["seat"]


def _accepted(answer):
    assert answer.is_success, f"{answer.request.method} {answer.url.path}: {answer.status_code} {answer.text}"
    return answer
