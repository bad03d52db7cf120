"""The analysis from a server: its secrecy, its pages, its cache, its limits, and a server without an analyst."""

import pytest
from msgspec import json

from meldhall.analysis import scored_hands
from meldhall.analysis.hands import analyse
from meldhall.log.canonical import jcs
from meldhall.log.entry import write_entry
from meldhall.reading.projection import projection
from meldhall.store.interface import Append, Row
from meldhall.stream.history import History
from meldhall.throttle.limits import Limits
from meldhall_services.gateway import analyses
from tests.audit.forgery import as_file
from tests.audit.games import exported, play_on
from tests.hall import eventually, open_hall
from tests.release.deployment import SIX_SERVICES
from tests.table.felt import Felt

PATH = "/v1/tables/t-felt/analysis"


def table(rules="basic", scored=1, seed=0):
    """It has just dealt the hand after those."""
    felt = Felt(rules, options={"max_turns": 3}, seed=seed).dealt()
    return play_on(felt, until=lambda felt: felt.table.match.hands > scored)


async def store(hall, felt):
    rows = [Row(e.seq, write_entry(e).decode(), secret and jcs(secret).decode(), None) for e, _, secret in felt.entries]
    before = History("t-felt")
    assert await hall.node.store.append([Append(before.hash, rows, projection(felt.history, before))])


def expected(felt):
    hands = scored_hands.scored_hands((entry, secret) for entry, _, secret in felt.entries)
    return json.decode(json.encode(list(map(analyse, hands))))


async def ready(hall, **query):
    """The engine may have to be compiled first."""

    async def look():
        answer = (await hall.http.get(PATH, params=query)).raise_for_status()
        return answer.json()["hands"] and answer

    return await eventually(look, 120)


@pytest.mark.parametrize("rules", ["basic", *(pytest.param(each, marks=pytest.mark.soak) for each in ("gin", "vegas"))])
async def test_two_tables_that_differ_only_in_the_hand_in_play_get_the_same_bytes(tmp_path, rules):
    answers = []
    for is_altered in False, True:
        felt = table(rules)
        if is_altered:
            entry, event, secret = felt.entries[-1]
            felt.entries[-1] = entry, event, secret | {"cards": secret["cards"][::-1]}
        else:
            felt.move(felt.legal()[0])
        async with open_hall(tmp_path / str(is_altered), roles=["analyst"]) as hall:
            await store(hall, felt)
            answers.append([(await ready(hall)).content, (await hall.http.get(PATH, params={"from": 2})).content])
    assert answers[0] == answers[1]
    assert [len(json.decode(answer)["hands"]) for answer in answers[0]] == [1, 0]


@pytest.mark.parametrize("back_end", ["embedded", pytest.param("full", marks=pytest.mark.soak)])
async def test_a_table_comes_in_pages_and_its_log_gets_the_same(tmp_path, monkeypatch, urls):
    monkeypatch.setattr(scored_hands, "PAGE", 1)
    felt = table(scored=2)
    async with open_hall(tmp_path, *urls, roles=["analyst"]) as hall:
        await store(hall, felt)
        pages = [(await ready(hall, **{"from": hand})).json() for hand in (1, 2)]
        uploaded = (await hall.http.post("/v1/analyses", content=as_file(exported(felt)))).json()
        assert (await hall.http.get("/v1/tables/t-none/analysis")).status_code == 404
        assert (await hall.http.post("/v1/analyses", content=b"hello")).json()["code"] == "bad_record"
    first, second = expected(felt)
    assert pages == [{"scored": 2, "hands": [first], "next": 2}, {"scored": 2, "hands": [second], "next": None}]
    assert uploaded == {"scored": 2, "hands": [first, second], "next": None}


@pytest.fixture
def urls(request, back_end):
    return [request.getfixturevalue(name) for name in ("database_url", "broker_url") if back_end == "full"]


@pytest.mark.parametrize(("is_same_edition", "again"), [(True, 200), (False, 429)])
async def test_only_new_work_is_charged_and_another_editions_is_not_kept(tmp_path, monkeypatch, is_same_edition, again):
    if not is_same_edition:
        monkeypatch.setattr(analyses, "edition", lambda: "newer weights")
    async with open_hall(tmp_path, roles=["analyst"], limits=Limits(analysed=1)) as hall:
        await store(hall, table())
        await ready(hall)
        assert (await hall.http.get(PATH)).status_code == again
        other = as_file(exported(table(seed=1)))  # the same id and other cards, as there may be after a restore
        assert (await hall.http.post("/v1/analyses", content=other)).json()["code"] == "too_many_analyses"


async def test_a_request_that_has_waited_long_enough_is_told_where_to_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(analyses, "PATIENCE", 0)
    async with open_hall(tmp_path, roles=[]) as hall:
        await store(hall, table())
        assert (await hall.http.get(PATH)).json() == {"scored": 1, "hands": [], "next": 1}


async def test_the_six_services_of_the_release_lack_only_analysis_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(analyses, "SILENT_AFTER", 0)
    async with open_hall(tmp_path, roles=SIX_SERVICES[1:]) as hall:
        await store(hall, table())
        problem = (await hall.http.get(PATH)).json()
        assert (problem["status"], problem["code"], "`analyst`" in problem["detail"]) == (503, "no_analyst", True)

        async def is_ready():
            return (await hall.http.get("/readyz")).is_success

        await eventually(is_ready)
