"""The checking page's logic on a season: the command's verdicts, and the same table."""

import copy
from base64 import b64encode
from random import Random

import msgspec
import pytest
import pytest_asyncio

from meldhall.season.events import EventCounted, Finish, Scoring, SeasonOpened
from meldhall.season.standings import final_standings
from meldhall.season.state import Leg, Season
from tests.audit import fuzz
from tests.audit.forgery import as_file, find, resigned, without
from tests.clubs.secretary import Secretary
from tests.clubs.test_audit import streams
from tests.web.checking import Case, differences
from tests.web.node import run

in_session = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def played(hall):
    """A season with every type of entry: its log, and its proof."""
    club = await Secretary.found(hall)
    season = await club.season(places=[10, 5], coming=1)
    first = await club.evening(season, ["Ann", "Visitor", "Bo"])
    await club.evening(season, ["Cy", "Ann"])
    await club.post(f"events/{(await club.event(season))['id']}/drop", {"reason": "Snow"})
    await club.post(f"events/{first}/guests", {"player": 2, "member": 4})
    await club.post("merge", {"keep": 2, "merge": 3})
    await club.post("members/1/name", {"name": "Anna"})
    await club.post(f"seasons/{season}/end")
    return await club.log(season), await club.proof(season)


def case(name, *parts):
    return Case(name, as_file([entry for part in parts for entry in part]))


def altered(season, type_, change):
    forged = copy.deepcopy(season)
    change(find(forged, type_)["data"])
    return resigned(forged)


def swap_members(counted):
    one, _, other = counted["finishes"]
    one["member"], other["member"] = other["member"], one["member"]


@in_session
async def test_a_season_and_its_forgeries_get_the_commands_verdict(played):
    log, proof = played
    season, first, second = streams(log)
    running = season[:3] + [each for each in season[3:-1] if each["type"] != "members_merged"]
    cases = [
        Case("with its proof", log, {"proof": proof}),
        case("an event left out", season, second),
        case("an event cut short", season, first[:-1], second),
        case("a standing", altered(season, "season_closed", lambda data: data["standings"][0].update(hundredths=1))),
        case("the scoring", altered(season, "season_opened", lambda data: data["scoring"].update(coming=2))),
        case("an event never counted", resigned(without(season, find(season, "event_counted", 1)))),
        case("a guest who was none", altered(season, "guest_counted", lambda data: data.update(player=1))),
        case("another hash", altered(season, "event_counted", lambda data: data.update(hash="0" * 64)), first),
        case("another title", altered(season, "event_added", lambda data: data.update(title="Other")), first),
        case("an event never named", season[:1], first),
        case("members swapped", altered(running, "event_counted", swap_members), first, second),
    ]
    codes = ["flagged", *["incomplete"] * 2, *["bad_season"] * 4, *["wrong_event"] * 3, "wrong_result"]
    assert [each.by_command()[0] for each in cases] == codes
    assert not differences(cases)
    table = "async (m, log) => (await m.checkLog(new Blob([Buffer.from(log, 'base64')]))).streams[0].standings"
    shown = [tuple(row.values()) for row in run("check/log.js", table, b64encode(log).decode())]
    assert shown == [(1, "Anna", 11 + 6), (2, "Bo", 1 + 11), (3, "Di", 6)]


@pytest.mark.soak
@in_session
async def test_no_mangled_season_breaks_the_page_or_is_accused_by_it_alone(played):
    season, *events = streams(played[0])
    cases = [case(f"seed {seed}", fuzz.forged(season, Random(seed)), *events) for seed in range(1_000)]
    found = differences(cases)
    assert not [(each.name, command, page) for each, command, page in found if not each.report.failure]


def random_season(random):
    places = tuple(sorted(random.sample(range(20), random.choice((0, 3))), reverse=True))
    scoring = Scoring(random.choice(("place", "match")), places, random.randint(1, 3), 1, random.choice((None, 1, 2)))
    events = []
    for _ in range(4):
        finishes, place = [], 1
        for index, member in enumerate(random.sample([None, None, *range(1, 7)], random.randint(2, 8)), 1):
            place, wins = random.choice((place, index)), f"{random.randint(-9, 9)}/{random.choice((1, 3, 8))}"
            finishes.append(Finish(index, member, "", place, wins, random.random() < 0.1))
        events.append(tuple(finishes))
    return scoring, events


def test_the_page_adds_up_any_season_as_the_server_does():
    seasons, tables = [random_season(Random(seed)) for seed in range(200)], []
    for scoring, events in seasons:
        legs = {str(n): Leg(str(n), n, "", "", EventCounted("", 1, "", each, ())) for n, each in enumerate(events, 1)}
        tables.append(final_standings(Season("", SeasonOpened(1, (), "", "", "", scoring), 0, "", legs)))
    each = "(m, seasons) => seasons.map((season) => m.seasonTable(...season))"
    assert run("check/season-table.js", each, msgspec.to_builtins(seasons)) == list(
        map(list, msgspec.to_builtins(tables))
    )
