"""The lists behind a club's pages."""

import pytest

from tests.clubs.secretary import Secretary
from tests.moderation.operating import Operator

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_live_events_come_oldest_first_and_say_who_has_entered(hall):
    club = await Secretary.found(hall)
    season = await club.season()
    await club.evening(season, ["Visitor", "Ann"], name="Counted")
    await club.evening(None, ["Ann", "Bo"], name="A closed friendly")
    await club.event(season, [1], name="Next")
    await club.post(f"events/{(await club.event(season, name='Dropped'))['id']}/drop", {"reason": "Snow"})
    await club.event(None, [2], name="A friendly")

    async def live(**query):
        return [(each["name"], each["entered"]) for each in (await club.get("events", live=True, **query))["items"]]

    assert await live(member=1) == [("Next", True), ("A friendly", False)]
    assert await live(member=2, season=season) == [("Next", False)]
    counted = (await club.get("events", club.token))["items"][-1]
    assert counted["guests"] == [{"player": 1, "name": "Visitor"}]
    await club.post(f"events/{counted['id']}/guests", {"player": 1, "member": 3})
    assert (await club.get("events", club.token))["items"][-1]["guests"] == []


async def test_a_member_is_found_by_a_part_of_the_name_that_is_shown(hall):
    club = await Secretary.found(hall, ["Zoë Ek", "Bo", "Rude Zoe"])
    await Operator(hall).mask("Rude Zoe")
    assert [each["name"] for each in (await club.get("members", find=" ZOE"))["items"]] == ["Zoë Ek"]
