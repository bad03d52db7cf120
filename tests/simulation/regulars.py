"""People who race for handles, seek rated games and play them briefly, and what must hold of all that."""

import asyncio
from collections import Counter

from msgspec import json

from meldhall.account.state import hash_login
from meldhall.account.stream_type import ACCOUNT
from meldhall.reading.ratings import career_of
from meldhall.table.commands import MakeMove, move_order
from meldhall_services.gateway.routes.players import accounts, seeks
from meldhall_services.gateway.routes.tables import play
from meldhall_services.gateway.tokens import Tokens
from tests.simulation.clients import Clients
from tests.simulation.weather import STORM

ALIKE = (("Ann", "ANN", "Аnn"), ("Ian", "lan", "Ian"), ("Bob", "B0b"), ("Cy", "Cy"), ("Di",), ("Ed",))
PATIENCE = 30  # seconds, after which a seek is cancelled
TAKES_A_BOT = 0.15
STAYS_AWAY = 0.15


class Regulars:
    prompt = ()

    def __init__(self, world, tasks):
        self._world = world
        self._random = world.random
        self._tasks = tasks
        self._tokens = Tokens(world.keys.token_secret, world.keys.operator_token)
        self._signed_up = []  # of each attempt: the request, and the answer or None
        self.clients = Clients(world)

    def arrive(self):
        for family in ALIKE:
            moment = self._random.uniform(0, STORM / 2)
            for handle in family:
                self._tasks.create_task(self._regular(handle, moment))

    async def _regular(self, handle, delay):
        await asyncio.sleep(delay)
        asked = accounts.SignUpRequest(handle, self._random.randbytes(32).hex())
        session = await self.clients.call(lambda context, key: accounts.make_account(context, asked, str(key)))
        self._signed_up.append((asked, session))
        for _ in range(self._random.randint(1, 3) if session else 0):
            self._tasks.create_task(self._seek(session.token))

    async def _seek(self, token):
        random, call = self._random, self.clients.call
        await asyncio.sleep(random.uniform(0, STORM / 2))
        asked = seeks.SeekRequest("basic", rated=True, seats=random.choice((2, 2, 2, 3)))
        made = await call(lambda context, key: seeks.make_seek(context, asked, token, "", str(key)))
        claim, until = self._tokens.read(made.token), self._world.time() + PATIENCE
        if asked.seats == 2 and random.random() < TAKES_A_BOT:  # two bots would play on for minutes
            await asyncio.sleep(random.random() / 2)
            await call(lambda context, _: seeks.with_bots(context, claim, "random"))
        while (found := await call(lambda context, _: seeks.standing(context, claim))).status != "ended":
            if found.status == "matched":
                if await self._play(found):
                    return
            elif self._world.time() > until:
                await call(lambda context, _: context.backend.seeks.cancel(made.id))
            else:
                await call(lambda context, _: context.backend.seeks.follow(made.id, 10))

    async def _play(self, found):
        """Until the table has ended. False if it was called off."""
        invitation, table = self._tokens.read(found.invitation), found.table
        if self._random.random() > STAYS_AWAY:
            await self.clients.call(
                lambda context, key: play.take_seat(context, invitation, play.SitRequest(), str(key))
            )
        while not (
            state := (await self.clients.call(lambda context, _: context.backend.histories.current(table))).state
        ).ended:
            if state.stage == "move" and not state.match.has_left(invitation.number):
                await self.clients.ask(move_order(table, MakeMove(invitation.number, state.seq, "resign")))
            await asyncio.sleep(1)
        self._world.tally["seek called off" if state.annulled else "seek played"] += 1
        return not state.annulled

    async def violations(self, logs):
        return [
            *self._each_handle_has_one_owner(logs),
            *self._each_seek_had_one_seat(logs),
            *await self._each_match_was_rated_once(logs),
        ]

    def _each_handle_has_one_owner(self, logs):
        stored = {stream: log.last.state for stream, log in logs.items() if log.last.stream_type is ACCOUNT}
        for family in ALIKE:
            owners = [account for account in stored.values() if account.handle in family]
            told = [(asked, session) for asked, session in self._signed_up if session and asked.handle in family]
            if len(owners) != 1 or len(told) != 1:
                yield f"one handle has {len(owners)} accounts, and {len(told)} people were told that it is theirs"
            elif owners[0].login_hash != hash_login(told[0][1].id, told[0][0].login):
                yield f"the account of {family[0]} is not that of the person who was told so"

    def _each_seek_had_one_seat(self, logs):
        """It may have another only once its table has been called off. A table has a seek for each person's seat."""
        database, last, seated = self._world.database, {}, Counter()
        for seek, table, time in database.placed:
            if earlier := last.get(seek):
                off = [e.seq for e in logs[earlier].entries if e.type == "annulled"] if earlier in logs else []
                if not off or database.stored_at[earlier, off[0]] > time:
                    yield f"the seek {seek} was seated twice, at {earlier} and {table}"
            last[seek] = table
            seated[table] += 1
        for table, count in seated.items():
            if table in logs and count != sum(not seat.bot for seat in logs[table].last.state.opened.seats):
                yield f"{table} was opened for other seeks than the {count} that were seated there"

    async def _each_match_was_rated_once(self, logs):
        played = Counter()
        for log in logs.values():
            types = {entry.type for entry in log.entries}
            if "dealt" in types and "annulled" not in types:
                for seat in json.decode(log.entries[0].data)["seats"]:
                    played[seat.get("account")] += 1
        found = []
        for account in (session.id for _, session in self._signed_up if session):
            standing = (await career_of(self._world.database.store, account)).standings.get("basic")
            if (rated := standing.tally.games if standing else 0) != played[account]:
                found.append(f"{account} played {played[account]} matches, and was rated for {rated}")
        return found
