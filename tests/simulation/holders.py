"""People who are given links and tokens while the store is backed up and restored, and what must hold of those."""

import asyncio
from dataclasses import dataclass

from msgspec.structs import replace

from meldhall.log.entry import read_entry
from meldhall.reading.eras import begin_era
from meldhall.table.events import Annulled
from meldhall.tournament import commands, events
from meldhall.tournament.plan import Applicant
from meldhall.tournament.stream_type import TOURNAMENT
from meldhall_services.cli.operate.annul import annul_table
from meldhall_services.gateway.grants import holder_of, link_of
from meldhall_services.gateway.routes.tables import play
from meldhall_services.gateway.routes.tournaments import access, create, players
from meldhall_services.gateway.tokens import DIRECTOR, LINK, PLAYER, SEAT, Tokens
from tests.simulation.clients import Clients
from tests.simulation.invariants import read_logs
from tests.simulation.weather import STORM, Weather

GROUNDS = {"author": "Dee", "reason": "A lost phone"}
CUP = create.TournamentRequest(
    "Cup", "swiss", "vegas", {"max_hands": 1}, rounds=1, waits=create.TimeLimits(12, 1),
    settings=create.FirstSettings(joining=True),
)  # fmt: skip
TABLE = play.TableRequest(
    "gin",
    [play.SeatRequest("Ann"), play.SeatRequest("Bo")],
    {"max_hands": 1},
    play.ClockRequest(1),
    None,
    play.WaitsRequest(20),
)
UNATTENDED = replace(TABLE, waits=play.WaitsRequest(1))
TIME_TO_END = 120  # seconds


@dataclass(frozen=True)
class Grant:
    """The entry by which somebody came to hold a token. `player` is their number, if it is a tournament's."""

    stream: str
    seq: int
    hash: str
    player: int | None


class Holders:
    prompt = ()

    def __init__(self, world, follower):
        self._world = world
        self._follower = follower
        self._random = world.random
        self._tokens = Tokens(world.keys.token_secret, world.keys.operator_token)
        self._grants = {}  # by token
        self._names = 0
        self.clients = Clients(world)

    async def live_through_restores(self):
        """The same backup may be restored twice, and what was lost is then done again by other people."""
        random = self._random
        self._cup = (await self.clients.call(lambda context, key: create.open_tournament(context, CUP, str(key)))).id
        self._table = await self.clients.call(lambda context, key: play.open_table(context, TABLE, str(key)))
        backup, _ = await asyncio.gather(self._back_up(random.uniform(0, STORM / 2)), self._storm())
        for _ in range(random.randint(1, 2)):
            await self._restore(backup)
            await self._storm()
        await self._judge()
        await self._finish()

    async def _back_up(self, delay):
        await asyncio.sleep(delay)
        return self._world.database.copy()

    async def _restore(self, backup):
        world = self._world
        world.note("store restored")
        for host in world.hosts:
            host.process.kill()
        await asyncio.sleep(2)  # for a commit that outlives its process
        world.broker.wipe()
        world.database.put_back(backup)
        if self._random.random() < 0.5:
            signer, now = world.keys.signer, world.database_clocks.wall
            await begin_era(world.database.store, signer.key, "annul", now())
            for stream in await world.database.store.streams("", 100):
                await annul_table(world.database.store, signer, stream, Annulled(**GROUNDS), now)
        else:
            self._follower.forget()  # without `annul` nothing can tell it
        for host in world.hosts:
            host.start()

    async def _storm(self):
        await asyncio.gather(Weather(self._world).run(), self._act(), self._leave_a_table())

    async def _leave_a_table(self):
        """Nobody plays, so its clocks soon end it, and there is a leaf that a restore may keep or lose."""
        await self.clients.call(lambda context, key: play.open_table(context, UNATTENDED, str(key)))

    async def _act(self):
        acts = [self._join, self._join, self._enter, self._claim, self._claim, self._reissue, self._sit, self._start]
        for act in self._random.choices(acts, k=8):
            await asyncio.sleep(self._random.random())
            await act()

    async def _direct(self, command):
        return await self.clients.call(lambda context, key: access.send(context, self._cup, DIRECTOR, command, key))

    def _name(self):
        self._names += 1
        return f"Player {self._names}"

    async def _log(self, stream):
        return (await read_logs(self._world.database.store))[stream]

    async def _given(self, token, stream, is_grant, player=None):
        log = await self._log(stream)
        entry = next(
            entry for entry, event in reversed([*zip(log.entries, log.events, strict=True)]) if is_grant(event)
        )
        grant = Grant(stream, entry.seq, entry.hash, player)
        if self._grants.setdefault(token, grant) != grant:
            self._world.complaints.append(f"a token was given out twice: {token}")

    async def _given_to_claimant(self, token, player):
        await self._given(token, self._cup, lambda e: isinstance(e, events.LinkClaimed) and e.player == player, player)

    async def _join(self):
        name = self._name()
        if joined := await self.clients.call(lambda context, key: players.enter_by_name(context, self._cup, name, key)):
            await self._given_to_claimant(joined.token, joined.player)

    async def _enter(self):
        if stored := await self._direct(commands.Enter((Applicant(self._name()),))):
            await self._hand_out_link(stored.seq, -1)

    async def _reissue(self):
        player = self._random.randint(1, 3)
        if stored := await self._direct(commands.RecordEvent(events.LinkReissued(player=player, **GROUNDS))):
            await self._hand_out_link(stored.seq, player - 1)

    async def _hand_out_link(self, seq, index):
        log = await self._log(self._cup)
        contestant = log.last.state.contestants[index]
        token = self._tokens.issue(link_of(self._cup, contestant))
        await self._given(token, self._cup, lambda event: event == log.events[seq - 1], contestant.player)

    async def _claim(self):
        """With any link that was ever given out, a lost one too."""
        if links := [claim for claim in map(self._tokens.read, self._grants) if claim.kind == LINK]:
            link = self._random.choice(links[-3:])
            if claimed := await self.clients.call(lambda context, key: players.claim_link(context, link, key)):
                await self._given_to_claimant(claimed.token, claimed.player)

    async def _sit(self):
        invitation = self._tokens.read(self._random.choice(self._table.seats).invitation)
        if seated := await self.clients.call(
            lambda context, key: play.take_seat(context, invitation, play.SitRequest(), str(key))
        ):
            await self._given(seated.token, self._table.id, lambda e: e.name() == "sat" and e.seat == seated.seat)

    async def _start(self):
        await self._direct(commands.Start(1))
        await asyncio.sleep(1)
        tournament = (await self._log(self._cup)).last.state
        for each in tournament.contestants:
            seat = each.claimed and await self.clients.call(
                lambda context, _, each=each: players.seat_of(context, tournament, each, None)
            )
            if seat and seat.open:
                await self._given_to_claimant(seat.token, each.player)

    async def _judge(self):
        """A token works if the entry that gave it out is still there, and no later one has replaced the link."""
        logs = await read_logs(self._world.database.store)
        for token, grant in self._grants.items():
            claim, log = self._tokens.read(token), logs[grant.stream]
            kept = grant.hash in (read_entry(row.entry).hash for row in log.rows[grant.seq - 1 : grant.seq])
            replaced = any(
                isinstance(event, events.LinkReissued) and event.player == grant.player
                for event in log.events[grant.seq :]
            )
            works = await self.clients.call(lambda context, _, claim=claim: self._works(context, claim))
            self._world.tally["token kept" if kept else "token lost"] += 1
            if claim.stream in logs and bool(works) != (kept and not replaced):
                self._world.complaints.append(f"a token {'works' if works else 'is refused'} wrongly: {token}, {grant}")

    async def _works(self, context, claim):
        if claim.kind == SEAT:
            await context.backend.seats.require_granted(claim)
        if claim.kind in (LINK, PLAYER):
            holder_of((await context.backend.histories.current(claim.stream)).of(TOURNAMENT), claim)
        return True

    async def _finish(self):
        """Nobody plays, so the clocks must end every table."""
        async with asyncio.timeout(TIME_TO_END):
            await self._direct(commands.RecordEvent(events.CutShort(**GROUNDS)))
            while not await self._direct(commands.Close()) or await self._any_in_play():  # noqa: ASYNC110
                await asyncio.sleep(1)

    async def _any_in_play(self):
        return self._world.database.db.execute("SELECT 1 FROM listings WHERE NOT ended").fetchone()
