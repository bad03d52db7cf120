"""The ratings as a server gives them, and as `meldhall ratings` checks them."""

import sqlite3
from contextlib import closing

import pytest

from meldhall_services.gateway.routes import ratings as routes
from meldhall_services.runtime.settings import SQLITE_FILE
from meldhall_services.scoring import ledger_work
from tests.ledger.scenes import club, command
from tests.players.people import CLOCK, Person, refusal, seated
from tests.ratings.leaves import enter, match, recomputed, strike
from tests.ratings.scenes import beat, folded, get, recompute, season

SHOWN = "rating", "deviation", "games", "provisional", "wins", "draws", "losses", "score"


@pytest.fixture
async def hall(tmp_path):
    async with club(tmp_path) as hall:
        yield hall


async def test_a_match_shows_on_its_table_on_both_profiles_and_head_to_head(hall):
    ann, bo = [await Person.sign_up(hall.http, handle) for handle in ("Ann", "Bo")]
    assert (await get(hall, "/v1/players/Ann"))["ratings"] == {}
    table = await beat(hall, ann, bo)
    await beat(hall, "greedy", ann)
    changes = await get(hall, f"/v1/tables/{table}/ratings")
    assert [(each["player"], each["before"], each["after"]) for each in changes["seats"]] == [
        (ann.id, 1500, 1533),
        (bo.id, 1500, 1467),
    ]
    assert (await get(hall, "/v1/players/bo"))["ratings"] == {
        "gin": dict(zip(SHOWN, (1467, 121, 1, True, 0, 0, 1, 1467), strict=True), recent=1)
    }
    profile = await get(hall, f"/v1/players/{ann.id}")
    rating = profile["ratings"]["gin"]
    assert [point["rating"] for point in profile["history"]["gin"]] == [1533, rating["rating"]]
    assert (rating["rating"] < rating["score"] == 1533, rating["recent"]) == (True, 1)
    opponents = [(each["handle"], each["house"], each["wins"], each["losses"]) for each in profile["opponents"]]
    assert opponents == [("greedy", True, 0, 1), ("Bo", False, 1, 0)]
    for path, record in (("Bo/against/ann", (0, 1)), ("Ann/against/Bo", (1, 0)), ("Ann/against/house:greedy", (0, 1))):
        against = await get(hall, f"/v1/players/{path}")
        assert (against["wins"], against["losses"], against["by_game"]["gin"]["games"]) == (*record, 1)

    for more, status in (({}, "unrated"), ({"rated": True, "clock": CLOCK}, "pending")):
        in_play, _ = await seated(hall, [ann, bo], **more)
        assert await get(hall, f"/v1/tables/{in_play}/ratings") == {"status": status, "seats": []}
    for path, problem in {
        "leaderboards/vegas": (404, "no_leaderboard"),
        "leaderboards/gin?origin=old": (409, "new_era"),
        "players/Ann/against/house:nobody": (404, "unknown_player"),
        "tables/t-none/ratings": (404, "unknown_table"),
    }.items():
        assert refusal(await hall.http.get(f"/v1/{path}")) == problem


async def test_a_closed_account_is_left_off_and_the_next_moves_up(hall, monkeypatch):
    monkeypatch.setattr(routes, "FEW_LEFT_OFF", 0)
    everyone, leaves = await season(hall)
    order = [each["id"] for each in (await folded(hall))["items"]]
    [first] = [each for each in everyone if each.id == order[0]]
    await first.post("/v1/account/close", {"login": first.login})
    board = await get(hall, "/v1/leaderboards/gin", limit=2)
    assert ([(each["rank"], each["id"]) for each in board["items"]], board["left_off"]) == (
        [(1, order[1]), (2, order[2])],
        [first.id],
    )
    bots = (await get(hall, "/v1/leaderboards/gin", kind="bots"))["items"]
    assert {each["handle"] for each in bots} == {"Robot", "greedy", "strong"}
    said = await command("ratings", hall.url)
    assert f"as closed, suspended or erased: {first.id}" in said
    assert first.handle in said  # though it is on no board
    assert f"{recomputed(leaves).matches} rated matches, after 0 strikes" in said
    assert "The server's leaderboards agree" in said


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
async def test_the_command_a_rebuild_and_a_restore_give_the_same_numbers_after_a_strike(store, tmp_path, request):
    database_url = request.getfixturevalue("database_url") if store == "postgres" else None
    at_home = ["--home", tmp_path / "home", *(["--database-url", database_url] if database_url else [])]

    async def numbers(hall):
        board = await folded(hall, strikes=1)
        profiles = [await get(hall, f"/v1/players/{each.id}") for each in everyone]
        return board["items"], profiles, [await get(hall, f"/v1/tables/{table}/ratings") for table in tables]

    async with club(tmp_path / "home", database_url) as hall:
        everyone, _ = await season(hall)
        ann, bo, cheat, *_ = everyone
        tables = [await beat(hall, cheat, ann), await beat(hall, ann, bo)]
        assert len((await folded(hall))["items"]) == 4
        await enter(hall.context.backend.store, [strike(cheat.id)])
        items, profiles, changes = first = await numbers(hall)
        assert (len(items), profiles[2]["ratings"], [each["status"] for each in changes]) == (
            3,
            {},
            ["struck", "rated"],
        )
        report = await recompute(hall)
        assert {
            (row["id"], row["rules"]): [row[name] for name in SHOWN] for row in report["ratings"] if row["id"][0] == "p"
        } == {
            (profile["id"], rules): [rating[name] for name in SHOWN]
            for profile in profiles
            for rules, rating in profile["ratings"].items()
        }
        await command("rebuild", *at_home)
        assert await numbers(hall) == first
        await command("backup", tmp_path / "backup", *at_home)
    await command("restore", tmp_path / "backup", "--home", tmp_path / "restored")
    async with club(tmp_path / "restored") as hall:
        assert await numbers(hall) == first


async def test_the_command_is_right_while_the_server_lags_and_catches_a_false_board(hall, tmp_path, monkeypatch):
    async def idle(*_):
        return False

    (ann, bo, cheat, *_), leaves = await season(hall)
    board = await folded(hall)
    monkeypatch.setattr(ledger_work, "fold_a_step", idle)
    later = [match(ann.id, bo.id, at=board["at"]), strike(cheat.id)]
    await enter(hall.context.backend.store, later)
    report = await recompute(hall, "--state", tmp_path / "copy")
    assert (report["agrees"], report["size"], report["strikes"]) == (True, 402, 1)
    assert "do not heed the strike in leaf 401 yet" in report["remarks"][1]
    right = recomputed([*leaves, *later]).standings["gin"]
    assert {row["id"]: row["mu"] for row in report["ratings"] if row["rules"] == "gin"} == {
        player: each.skill.mu for player, each in right.items()
    }

    top, second = (each["id"] for each in board["items"][:2])
    for player, lie, found in (
        (second, "UPDATE derived SET value = json_set(value, '$[1][0]', 2000)", f"gives {second} the rating 2000"),
        (top, "DELETE FROM derived", f"has {second} in place 1, where the ledger gives {top}"),
    ):
        with closing(sqlite3.connect(tmp_path / SQLITE_FILE)) as db, db:
            db.execute(f"{lie} WHERE key LIKE ?", [f"board/gin/%/{player}"])
        [difference] = (await recompute(hall, "--state", tmp_path / "copy", expect=1))["differences"]
        assert f"The gin leaderboard of people {found}" in difference
