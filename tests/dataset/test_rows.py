"""The rows of every game and of every way to end, from a store and from its server, and the manual's queries."""

import json
import re
import shlex
from collections import Counter
from itertools import chain, groupby
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa
import pytest
import pytest_asyncio

from meldhall.rules import GAMES, parse_move
from meldhall_services.dataset.columns import SCHEMAS
from tests.dataset.reading import add_leaf, dataset, rows_in
from tests.gateway.scenes import BOTS, UNATTENDED, Evening
from tests.hall import as_bearer, open_hall
from tests.ledger.scenes import command
from tests.moderation.operating import Operator
from tests.players.people import Person, leaf_of, resign, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGE = (Path(__file__).parents[2] / "docs/dataset.md").read_text("utf-8")
GREEDY = [{"name": name, "bot": "greedy"} for name in ("Gus", "Hal")]
JOKERS = {"jokers": 2, "swap_jokers": True}
OPTIONS = {"basic": JOKERS, "500": JOKERS, "gin": {"max_hands": 4}}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def made(tmp_path_factory):
    home, work = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("work")
    async with open_hall(home, rate_limits=False) as hall:
        operator, ann, ids = Operator(hall), await Person.sign_up(hall.http, "Ann"), {}
        for rules in GAMES:
            options = {"max_hands": 2, "max_turns": 60} | OPTIONS.get(rules, {})
            ids[rules] = (await hall.create(rules, GREEDY, options=options))["id"]
        ids["reshuffled"], tokens = await hall.seated("basic", options={"max_hands": 1, "max_turns": 34})
        while (view := await hall.turn(ids["reshuffled"], tokens))["status"] != "ended":
            move = "draw" if "draw" in view["legal"] else view["legal"][-1]
            (await hall.move(ids["reshuffled"], tokens[view["seat"]], view["seq"], move)).raise_for_status()
        for name, more in {"resigned": {}, "hidden": {}, "unlisted": {"unlisted": True}}.items():
            ids[name], tokens = await seated(hall, [ann, await Person.sign_up(hall.http, f"Troll {name}")], **more)
            await resign(hall, ids[name], tokens[1])
        ids["annulled"], _ = await hall.seated("gin")
        await operator.act("end", ids["annulled"])
        cancelled = await hall.create("gin")
        await hall.http.post(f"/v1/tables/{cancelled['id']}/cancel", headers=as_bearer(cancelled["host"]))
        ids["cancelled"] = cancelled["id"]
        for name in ("event", "hidden event"):
            short = {"max_hands": 1, "max_turns": 2}
            evening = await Evening.open(hall, [*BOTS, *GREEDY], rounds=1, options=short, settings=UNATTENDED)
            await evening.direct("start", {"round": 1})
            ids[name] = evening.id
        await hall.seated("gin")  # which stays in play
        for stream in ids.values():
            await leaf_of(hall, stream)
        await add_leaf(hall, type="newer", stream=ids["gin"])
        mask = await operator.mask("Troll resigned")
        for name in ("hidden", "hidden event"):
            await operator.act("hide", ids[name])

        line = shlex.split(re.search("^meldhall (dataset .*--url.*)", PAGE, re.MULTILINE)[1], comments=True)
        said = await command(*({"games": work / "games", "http://127.0.0.1:8400": hall.url}.get(w, w) for w in line))
        rows = rows_in(work / "games")
        logs = {row["table_id"]: await hall.log(row["table_id"]) for row in rows["matches"]}
    return SimpleNamespace(home=home, work=work, ids=ids, ann=ann.id, mask=mask, said=said, rows=rows, logs=logs)


def match_of(made, name):
    return next(row for row in made.rows["matches"] if row["table_id"] == made.ids[name])


async def test_a_store_gives_the_same_rows_as_its_server(made, tmp_path):
    await dataset(tmp_path, "--home", made.home)
    assert rows_in(tmp_path) == made.rows


async def test_only_tables_that_have_ended_and_are_listed_are_there(made):
    alone = [row["table_id"] for row in made.rows["matches"] if not row["tournament"]]
    assert alone == sorted(made.ids[name] for name in (*GAMES, "reshuffled", "resigned", "annulled", "cancelled"))
    assert [row["tournament"] for row in made.rows["matches"] if row["tournament"]] == [made.ids["event"]] * 2
    assert {row["table_id"] for row in made.rows["hands"] + made.rows["moves"]} <= made.logs.keys()
    assert f"Added 11 matches, {len(made.rows['hands'])} hands and {len(made.rows['moves']):,} moves" in made.said
    assert "Left out 3 matches" in made.said


async def test_a_match_says_who_played_and_how_it_ended(made):
    winner, loser = match_of(made, "resigned")["seats"]
    assert (winner["name"], winner["account"], winner["place"], winner["won"]) == ("Ann", made.ann, 1, True)
    assert (loser["name"], loser["exit"], loser["place"], loser["won"]) == (made.mask, "resigned", 2, False)
    assert "Troll" not in repr(made.rows)
    for ending, hands in ("annulled", 1), ("cancelled", 0):
        row = match_of(made, ending)
        assert (row["ending"], row["hands"]) == (ending, hands)
        assert [(seat["place"], seat["won"]) for seat in row["seats"]] == [(None, None)] * 2
    assert json.loads(match_of(made, "500")["options"])["jokers"] == 2


async def test_each_move_and_score_of_a_log_has_its_row(made):
    for table, log in made.logs.items():
        moves = [(row["seq"], row["type"], row["seat"]) for row in made.rows["moves"] if row["table_id"] == table]
        plays = [each for each in log if each["by"] == "referee" and each["type"] != "annulled"]
        assert moves == [(each["seq"], each["type"], each["data"]["seat"]) for each in plays]
        points = [[seat["points"] for seat in row["seats"]] for row in made.rows["hands"] if row["table_id"] == table]
        assert points == [each["data"]["points"] for each in log if each["type"] == "hand_scored"]
    assert all(parse_move(row["move"]) for row in made.rows["moves"])


async def test_a_draw_names_the_next_card_of_the_stock_also_after_a_reshuffle(made):
    hands = {(row["table_id"], row["hand"]): row for row in made.rows["hands"]}
    drawn = {(row["table_id"], row["seq"]): row["card"] for row in made.rows["moves"] if row["type"] == "drew"}
    assert any(entry["type"] == "reshuffled" for entry in made.logs[made.ids["reshuffled"]])
    for table, log in made.logs.items():
        for entry in log:
            if entry["type"] == "dealt":
                hand, pack = hands[table, entry["data"]["hand"]], entry["secret"]["cards"]
                dealt = [*chain(*(seat["dealt"] for seat in hand["seats"])), hand["upcard"], hand["wild"]]
                assert Counter(filter(None, [*dealt, *hand["house"], *hand["stock"]])) == Counter(pack)
                stock = iter(pack[-len(hand["stock"]) :])
            elif entry["type"] == "reshuffled":
                stock = iter(entry["secret"]["cards"])
            elif entry["type"] == "drew":
                assert drawn.pop((table, entry["seq"])) == next(stock)
    assert drawn == {}


async def test_held_cards_follow_from_the_deal_and_the_moves(made):
    hands = {(row["table_id"], row["hand"]): row for row in made.rows["hands"]}
    for (table, hand), moves in groupby(made.rows["moves"], lambda row: (row["table_id"], row["hand"])):
        held = {seat["seat"]: Counter(seat["dealt"]) for seat in hands[table, hand]["seats"]}
        for move in moves:
            own, data = held[move["seat"]], made.logs[table][move["seq"] - 1]["data"]
            assert Counter(move["held"]) == (Counter() if move["type"] == "bet" else own)
            assert move["took"][-1:] in ([], [move["pile_top"]])
            own.update(move["took"] + {"drew": [move["card"]], "swapped": ["X"]}.get(move["type"], []))
            own.subtract([*chain(*data.get("melds", ())), *data.get("cards", ())])
            own.subtract([move["card"]] * (move["type"] in ("discarded", "swapped", "declared")))


async def test_the_manuals_queries_agree_with_the_logs(made, monkeypatch):
    monkeypatch.chdir(made.work)
    wins, knocks, discards = (duckdb.sql(sql).fetchall() for sql in re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL))
    assert ("gin", "Ann", made.ann, 1, 1) in wins
    assert ("gin", made.mask, match_of(made, "resigned")["seats"][1]["account"], 1, 0) in wins
    assert sum(row[3] for row in wins) == 2 * 9  # all but the two without a result

    gin = [entry for log in made.logs.values() if log[0]["data"]["rules"] == "gin" for entry in log]
    counts = Counter()
    for entry in gin:
        if entry["type"] == "knocked":
            knocker = entry["data"]["seat"]
        elif entry["type"] == "hand_scored" and entry["data"]["outcome"] != "void":
            counts.update(line["count"] for line in entry["data"]["sheet"] if line["seat"] == knocker)
    assert [row[:2] for row in knocks] == sorted(counts.items()) != []

    types, ours = Counter(entry["type"] for entry in gin), [row for row in discards if row[0] == "gin"]
    assert sum(row[2] for row in ours) == types["drew"] + types["passed"] + types["took"]
    assert sum(round(row[2] * row[3] / 100) for row in ours) == types["took"]


async def test_the_manual_names_every_column():
    for kind, schema in SCHEMAS.items():
        told = set(re.findall(r"`(\w+)`", PAGE.partition(f"### `{kind}`")[2].partition("\n#")[0]))
        nested = [each.type.value_type for each in schema if pa.types.is_list(each.type)]
        inner = [field.name for each in nested if pa.types.is_struct(each) for field in each]
        assert {*schema.names, *inner} - told == {"table_id", "rules"}
