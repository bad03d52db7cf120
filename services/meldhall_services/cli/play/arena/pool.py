"""An arena's processes. One whose bot hangs or ends it is replaced, and that bot forfeits the match."""

import multiprocessing
import time
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import wait

from meldhall.arena.refereeing import Fault, Forfeit, Outcome
from meldhall.arena.schedule import Fixture, Plan
from meldhall.stream.refusal import Refusal
from meldhall.system.processes import pool_size, repeatable_process
from meldhall_services.cli.play.arena.player import BOT, CALLS, NOBODY, serve

LOADING_SECONDS = 60  # for a bot's module
TICK = 0.05  # seconds between looks at the processes
LONGEST_TICK = 0.5  # that counts against a bot, so that Ctrl-Z or a sleeping laptop costs it no match
MOST_LOST = 3  # processes in a row that end while no bot is deciding

Job = tuple[int, Fixture]


def outcomes(plan: Plan, cores: int, seconds: float) -> Generator[tuple[Fixture, Outcome], None, None]:
    """In the order of the fixtures. A bot has so many `seconds` for a move. Closing this ends the processes."""
    jobs, done, due = enumerate(plan.fixtures()), dict[int, tuple[Fixture, Outcome]](), 0
    players = [_Player(plan, seconds) for _ in range(min(pool_size(cores), plan.matches))]
    try:
        looked = time.monotonic()
        while due < plan.matches:
            for player in players:
                if not player.job and (job := next(jobs, None)):
                    player.take(job)
            busy = [(player, player.job) for player in players if player.job]
            ready = wait([player.pipe for player, _ in busy], TICK)
            before, looked = looked, time.monotonic()
            for player, (number, fixture) in busy:
                if outcome := player.look(player.pipe in ready, min(looked - before, LONGEST_TICK)):
                    done[number] = fixture, outcome
            while due in done:
                yield done.pop(due)
                due += 1
    finally:
        for player in players:
            player.stop()


class _Player:
    """One process at a time, with at most one match in hand."""

    def __init__(self, plan: Plan, seconds: float) -> None:
        self.job: Job | None = None
        self._plan = plan
        self._seconds = seconds
        self._running = multiprocessing.RawArray("q", 2)
        self._process: multiprocessing.process.BaseProcess | None = None
        self._is_loaded = False
        self._call, self._waited = 0, 0.0  # the call that was last seen running, and for how long
        self._lost = 0

    def take(self, job: Job) -> None:
        self.job = job
        if not self._process:
            self._running[BOT], self._is_loaded = NOBODY, False
            self.pipe, theirs = multiprocessing.Pipe()
            with theirs:
                self._process = repeatable_process(serve, self._plan, theirs, self._running)
        with suppress(OSError):  # it has ended, which the next look finds
            self.pipe.send(job[1])

    def look(self, has_spoken: bool, elapsed: float) -> Outcome | None:
        assert self._process
        if has_spoken:
            try:
                return self._heard(self.pipe.recv())
            except (EOFError, OSError):
                self._process.join(1)
        elif self._process.is_alive():
            return self._if_overdue(elapsed)
        code, bot = self.stop(), self._running[BOT]
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        if bot != NOBODY:
            return self._blame(bot, "died", f"ended its process, with {how}")
        self._again(how)
        return None

    def stop(self) -> int:
        """Returns the exit code."""
        process, self._process = self._process, None
        if not process:
            return 0
        process.kill()
        process.join()
        self.pipe.close()
        return process.exitcode or 0

    def _heard(self, message: Outcome | str | None) -> Outcome | None:
        if isinstance(message, str):
            raise Refusal("unknown_bot", message)
        self._is_loaded = True
        if message:
            self.job, self._lost = None, 0
        return message

    def _if_overdue(self, elapsed: float) -> Outcome | None:
        bot, call = self._running[BOT], self._running[CALLS]
        self._waited = self._waited + elapsed if bot != NOBODY and call == self._call else 0
        self._call, limit = call, self._seconds if self._is_loaded else LOADING_SECONDS
        if self._waited <= limit:
            return None
        self.stop()
        return self._blame(bot, "too_slow", f"gave no answer in {limit:g} s")

    def _blame(self, bot: int, fault: Fault, why: str) -> Forfeit:
        assert self.job
        if not self._is_loaded:
            raise Refusal("unknown_bot", f"The bot {self._plan.bots[bot]} cannot be loaded: it {why}")
        (_, fixture), self.job, self._lost = self.job, None, 0
        return Forfeit(fixture.bots.index(bot), fault, why)

    def _again(self, how: str) -> None:
        """Nobody is to blame, so a new process plays the match from its start."""
        assert self.job
        self._lost += 1
        if self._lost == MOST_LOST:
            raise Refusal("interrupted", f"{MOST_LOST} processes in a row ended between moves, the last with {how}")
        self.take(self.job)
