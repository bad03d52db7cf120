import asyncio
import os
from contextlib import nullcontext

import msgspec
import pytest

from meldhall.audit import verify
from meldhall.audit.game_file import replay_json
from meldhall.moderation.masks import NO_MASKS
from meldhall.stream.refusal import Refusal
from meldhall.table.playback import LONGEST_REPLAY
from meldhall.throttle.limits import Limits
from meldhall.worker.caller import Unanswered
from meldhall_services.gateway.http.limits import RateLimit
from tests.audit import games
from tests.audit.forgery import as_file, resigned
from tests.hall import as_bearer, eventually, open_hall
from tests.table.felt import Felt

BOTS = [{"name": name, "bot": "greedy"} for name in ("Ann", "Bo")]
RECORD = b"rules: vegas\nplayers: Ann\nhand\nAnn: Ac 2c 3c\nhouse: Kd Qs 9h\nAnn bet 5\nAnn raise\n"


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path, limits=Limits(upload=200_000, audits=1)) as hall:
        yield hall


async def bot_game(hall):
    table = (await hall.create("gin", BOTS, options={"max_hands": 2}))["id"]
    await hall.until(table, lambda view: view["status"] == "ended")
    return table


async def audit_of(hall, path):
    """The served report, which must be the one that the downloaded log gets."""
    report = (await hall.http.get(f"{path}/audit")).raise_for_status().json()
    assert report == msgspec.json.decode(msgspec.json.encode(verify((await hall.http.get(f"{path}/log")).content)))
    return report


async def test_the_audit_follows_a_table_to_its_end(hall):
    table, tokens = await hall.seated("vegas", options={"max_hands": 1})
    await hall.turn(table, tokens)
    in_play = await audit_of(hall, f"/v1/tables/{table}")
    assert (in_play["verdict"], in_play["gaps"][-1]["code"]) == ("incomplete", "unchecked_hand")
    await hall.play(table, tokens)
    ended = await audit_of(hall, f"/v1/tables/{table}")
    assert (ended["verdict"], ended["keys"]) == ("verified", [hall.context.key])
    assert ended["streams"][0]["seats"] == [{"name": name, "randomness": "revealed"} for name in ("Ann", "Bo")]
    for path in ("/v1/tables/t-none/audit", f"/v1/tournaments/{table}/audit"):
        assert (await hall.http.get(path)).status_code == 404


async def test_the_audit_of_a_tournament_covers_its_tables(hall):
    plan = {"name": "Cup", "format": "knockout", "rules": "vegas", "options": {"max_hands": 1}}
    director = as_bearer(hall.operator)
    created = await hall.http.post("/v1/tournaments", json=plan | {"settings": {"auto_close": True}}, headers=director)
    path = f"/v1/tournaments/{created.raise_for_status().json()['id']}"
    (await hall.http.post(f"{path}/entrants", json={"entrants": BOTS}, headers=director)).raise_for_status()
    (await hall.http.post(f"{path}/start", json={"round": 1}, headers=director)).raise_for_status()

    async def closed():
        return (await hall.http.get(path)).json()["status"] == "closed"

    await eventually(closed)
    report = await audit_of(hall, path)
    assert (report["verdict"], [each["kind"] for each in report["streams"]]) == ("verified", ["tournament", "table"])


async def test_all_who_ask_share_one_audit_and_only_new_ones_count_against_the_limit(hall):
    one, other, third = [await bot_game(hall) for _ in range(3)]
    answers = await asyncio.gather(*(hall.http.get(f"/v1/tables/{one}/audit") for _ in range(10)))
    assert {answer.status_code for answer in answers} == {200}
    history = await hall.context.backend.histories.current(other)
    reports = [await hall.context.backend.audits.report(history, nullcontext()) for _ in range(2)]
    assert reports[0] is reports[1]
    with hall.context.client_limits.audits.held("127.0.0.1"):
        assert (await hall.http.get(f"/v1/tables/{one}/audit")).status_code == 200
        assert (await hall.http.get(f"/v1/tables/{third}/audit")).json()["code"] == "too_many_audits"


async def test_a_client_is_charged_by_the_line_for_audits_and_uploads_but_not_for_a_report_that_is_kept(hall):
    kept, other = [await bot_game(hall) for _ in range(2)]
    hall.context.client_limits.audited = RateLimit("too_many_audits", "lines", 2_000, 60, now=lambda: 0)
    left = 2_000 - (await hall.http.get(f"/v1/tables/{kept}/audit")).json()["entries"]
    assert (await hall.http.post("/v1/replays", content=b"\n" * (left + 1))).status_code == 429
    assert (await hall.http.post("/v1/replays", content=b"\n" * left)).status_code == 400
    assert (await hall.http.get(f"/v1/tables/{other}/audit")).status_code == 429
    assert (await hall.http.get(f"/v1/tables/{kept}/audit")).status_code == 200


async def test_when_the_side_process_dies_the_request_may_be_sent_again(hall):
    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    with pytest.raises(Unanswered):
        await hall.context.backend.audits.replay(Fatal(), None, 1, None, hall.context.key, NO_MASKS)
    assert (await hall.http.post("/v1/replays", content=RECORD)).status_code == 200


async def test_an_uploaded_log_replays_as_its_table_does(hall):
    tables = [await bot_game(hall) for _ in range(2)]
    log = b"".join([(await hall.http.get(f"/v1/tables/{table}/log")).content for table in tables])
    for table, query, naming in [(tables[0], {}, {}), (tables[1], {"hand": 2}, {"table": tables[1]})]:
        stored = (await hall.http.get(f"/v1/tables/{table}/replay", params=query)).json()
        uploaded = (await hall.http.post("/v1/replays", params=query | naming, content=log)).json()
        assert [each["id"] for each in uploaded["tables"]] == tables
        assert uploaded | {"tables": [], "file": None} == stored
    at = stored["steps"][3]["entry"]["seq"]
    assert (await hall.http.post("/v1/replays", params={"at": at} | naming, content=log)).json()["hand"] == 2


async def test_an_uploaded_record_replays_with_its_cards_and_is_not_stored(hall):
    replay = (await hall.http.post("/v1/replays", content=RECORD)).raise_for_status().json()
    assert replay["steps"][-1]["view"]["exposed"]["house"] == ["Kd", "Qs", "9h"]
    assert await hall.node.store.streams("", 10) == []


async def test_a_bad_upload_is_refused_with_its_cause(hall):
    forged = games.short()
    forged[-1]["data"]["totals"][0] += 1
    newer = games.short()
    newer[0]["data"]["format"] = 2
    honest = as_file(games.short())
    for body, query, status, code, words in [
        (as_file(resigned(forged)), {}, 400, "bad_log", f"entry {len(forged)} of t-felt"),
        (as_file(newer), {}, 400, "bad_log", "newer program"),
        (RECORD + b"Ann draw\n", {}, 400, "bad_record", "line 8"),
        (b"", {}, 400, "bad_record", "an empty file"),
        (honest, {"table": "t-other"}, 404, "unknown_table", "t-other"),
        (honest, {"hand": 2}, 404, "no_such_hand", "from 1 to 1"),
        (honest, {"at": 99}, 404, "no_such_entry", "from 1 to"),
        (b" " * 200_001, {}, 413, "too_large", "200,000"),
    ]:
        problem = (await hall.http.post("/v1/replays", params=query, content=body)).json()
        assert (problem["status"], problem["code"]) == (status, code)
        assert words in problem["detail"]


@pytest.mark.parametrize(("all_secrets", "last_shown"), [(True, "discarded"), (False, "revealed")])
def test_an_uploaded_hand_that_is_not_scored_shows_no_hidden_card(all_secrets, last_shown):
    felt = Felt().dealt()
    felt.take_a_turn()
    steps = msgspec.json.decode(replay_json(as_file(games.exported(felt, all_secrets)), None, 1, None))["steps"]
    assert steps[-1]["entry"]["type"] == last_shown
    assert all(step["view"]["exposed"] is None and "secret" not in step["entry"] for step in steps)


def test_a_hand_too_long_to_picture_is_refused():
    log = games.exported(Felt(clock=None))
    restart = log[0] | {"by": "referee", "type": "clock_restarted", "data": {"seat": None, "since": 1}}
    with pytest.raises(Refusal, match="5,000 entries") as refused:
        replay_json(as_file(resigned(log + [restart] * LONGEST_REPLAY)), None, 1, None)
    assert refused.value.code == "hand_too_long"
