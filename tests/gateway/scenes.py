"""Tables and tournaments at every stage, with the tokens that belong to them, for tests that try every route."""

import secrets
from typing import NamedTuple

from meldhall.rules import GAMES
from tests.clubs.secretary import Secretary
from tests.hall import as_bearer, eventually
from tests.players.people import CLOCK, Person, Seek, resign, seated

BOTS = [{"name": "Greedy", "bot": "greedy"}, {"name": "Random", "bot": "random"}]
SHORT = {"max_hands": 2, "max_turns": 6}
UNATTENDED = {"auto_start": True, "auto_close": True, "intermission": 0}


async def tables(hall):
    """Each id with its tokens: one table that is being seated, one of each game in play, and one that has ended."""
    seating = await hall.create(clock={"turn": 3600})
    found = {seating["id"]: [seat["invitation"] for seat in seating["seats"]]}
    for rules in GAMES:
        table, found[table] = await hall.seated(rules, options=SHORT)
    ended, found[ended] = await hall.seated("gin", ["Ann", BOTS[0]], options=SHORT)
    await hall.play(ended, found[ended])
    return {table: [token for token in tokens if token] for table, tokens in found.items()}


async def tournaments(hall):
    """Each id with its tokens: one that is taking entries, one in play, and a knockout that is closed."""
    people = [{"name": name} for name in ("Ann", "Bo", "Cy", "Di", "Ed")]
    entering = await Evening.open(hall, people, settings={"joining": True})
    playing = await Evening.open(hall, people, waits={"sit": 3600})
    closed = await Evening.open(
        hall, [*BOTS, {"name": "Strong", "bot": "strong"}], format="knockout", settings=UNATTENDED
    )
    await playing.direct("start", {"round": 1})
    await closed.direct("start", {"round": 1})
    await playing.until("playing")
    await playing.direct(
        "rulings", {"type": "penalised", "author": "Dee", "reason": "late", "player": 1, "half_points": 1}
    )
    await closed.until("closed")
    return {each.id: [each.director] * 3 + await each.player_tokens() for each in (entering, playing, closed)}


async def account(hall, with_club=False):
    """One that has played a rated match, has a seat in play, and is challenged; and a seek that nobody will meet."""
    ann, bo = [await Person.sign_up(hall.http, f"{name} {secrets.token_hex(4)}", signs=True) for name in ("Ann", "Bo")]
    rated, tokens = await seated(hall, [ann, bo], rated=True, clock=CLOCK)
    await resign(hall, rated, tokens[0])
    await eventually(lambda: _is_rated(hall, ann))
    await seated(hall, [ann, bo])
    challenge = await bo.post("/v1/challenges", {"player": ann.id, "rules": "gin"})
    return Regular(
        ann,
        bo,
        rated,
        tokens[0],
        await ann.seek("indian", seats=6),
        challenge["id"],
        await club(hall, ann) if with_club else None,
    )


async def club(hall, person, names=("Ann", "Bo"), title="Evening", secretary="Sam"):
    """One with an ended season, and an event to come in the next. The person has claimed member 1's link."""
    made = await Secretary.found(hall, names, title, secretary)
    season = await made.season(title)
    counted = await made.evening(season, [*names, "Guest"], name=title)
    await made.post(f"seasons/{season}/end")
    await made.proof(season)
    member = (await made.post("claim", {"account": person.token}, await made.link(1)))["token"]
    return Club(made, season, counted, (await made.event(await made.season(title), name=title))["id"], member)


class Club(NamedTuple):
    secretary: Secretary
    season: str
    counted: str
    coming: str
    member: str


async def _is_rated(hall, person):
    return (await person.get(f"/v1/players/{person.id}"))["ratings"]


class Regular(NamedTuple):
    person: Person
    opponent: Person
    table: str
    seat: str
    seek: Seek
    challenge: str
    club: Club | None

    @property
    def path_parts(self):
        own = {"handle": self.person.id, "opponent": self.opponent.id, "rules": "gin", "seek": self.seek.id}
        return own | (
            {"club": self.club.secretary.id, "season": self.club.season, "event": self.club.coming} if self.club else {}
        )


class Evening:
    def __init__(self, hall, created):
        self._http = hall.http
        self.id, self.director = created["id"], created["token"]
        self.path = f"/v1/tournaments/{self.id}"

    @classmethod
    async def open(cls, hall, entrants, **plan):
        plan = {"name": "Cup", "format": "swiss", "rules": "vegas", "options": {"max_hands": 1}} | plan
        created = await hall.http.post("/v1/tournaments", json=plan, headers=as_bearer(hall.operator))
        assert created.is_success, created.text
        evening = cls(hall, created.json())
        await evening.direct("entrants", {"entrants": entrants})
        return evening

    async def direct(self, route, body):
        answer = await self._http.post(f"{self.path}/{route}", json=body, headers=as_bearer(self.director))
        assert answer.is_success, answer.text

    async def links(self):
        answer = await self._http.get(f"{self.path}/links", headers=as_bearer(self.director))
        return [each["link"] for each in answer.json()["links"]]

    async def claim(self, link):
        answer = await self._http.post(f"{self.path}/claim", headers=as_bearer(link.partition("#")[2]))
        return answer.json()["token"]

    async def player_tokens(self):
        """The first player's, and the second's link, which is left unclaimed."""
        links = await self.links()
        return [await self.claim(links[0]), links[1].partition("#")[2]] if links else []

    async def until(self, status=None, holds=None):
        async def look():
            view = (await self._http.get(self.path)).json()
            return holds(view) if holds else view["status"] == status

        await eventually(look)
