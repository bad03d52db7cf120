"""A bot at a table of an honest server."""

import asyncio
import json
import stat
from dataclasses import replace
from random import Random

import pytest

from meldhall.bots import strategy, turn_of
from meldhall.client import Clock, HouseBot, IllegalMove, Refusal, create_table, play
from meldhall.rules import GAMES
from meldhall.stream.command import command_id, order
from meldhall.table.commands import Rule
from meldhall.table.events import Paused, Resumed
from tests.client.meddling import GREEDY, Ponderer, codes, short_table, verdict
from tests.hall import eventually, open_hall
from tests.table.signed_felt import Device

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("rules", GAMES)
async def test_two_bots_play_a_match_that_verifies_against_their_receipts(hall, folder, rules):
    table = await create_table(hall.url, rules, ["Ann", "Bo"], options={"max_hands": 2, "max_turns": 10})
    bots = zip(table.invitations, (strategy("strong"), strategy("random")), strict=True)
    reports = await asyncio.gather(*(play(link, bot, folder=folder, key=hall.context.key) for link, bot in bots))
    assert [(report.tables[0].seat, report.tables[0].status, report.notices) for report in reports] == [
        (0, "ended", ()),
        (1, "ended", ()),
    ]
    assert await verdict(hall, f"tables/{table.id}", *reports) == "verified"
    kept = [json.loads(line)["type"] for line in reports[0].receipts.read_text().splitlines()]
    assert sorted(kept) == ["match_ended", "seating_closed"]


async def test_a_strategy_is_given_the_turn_that_a_house_bot_would_be(hall, folder):
    table, turns = await short_table(hall, "500"), []

    def recording(turn):
        turns.append(turn)
        return GREEDY(turn)

    await play(table.invitations[0], recording, folder=folder)
    playbacks, log = hall.context.backend.playbacks, await hall.log(table.id)
    playback = await playbacks.current(table.id, None)
    own = [entry["seq"] for entry in log if entry["by"] == "referee" and entry["data"]["seat"] == 0]
    assert len(own) == len(turns) > 2
    for seq, turn in zip(own, turns, strict=True):
        state = (await playbacks.history_at(playback, seq - 1, None)).state
        house = turn_of(state.match, 0, state.plays, Random())
        assert replace(turn, random=None, game=turn.game.options) == replace(
            house, random=None, game=house.game.options
        )


async def test_secrets_are_kept_where_only_the_user_can_read_them(hall, folder):
    table = await short_table(hall)
    await play(table.invitations[0], GREEDY, folder=folder)
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


async def test_an_invitation_that_another_has_used_is_refused(hall, folder, tmp_path):
    table = await short_table(hall)
    await play(table.invitations[0], GREEDY, folder=folder)
    with pytest.raises(Refusal) as refused:
        await play(table.invitations[0], GREEDY, folder=tmp_path / "other")
    assert refused.value.code == "seat_taken"


async def test_a_slow_strategy_is_timed_out_and_plays_on_without_losing_the_table(hall, folder):
    table, slow, seen = await short_table(hall, turns=6, clock=Clock(1)), Ponderer(), []

    def on_frame(frame):
        seen.extend(entry.type for entry in frame.entries)
        if "timed_out" in seen and frame.view.legal:
            slow.go_on.set()

    report = await play(table.invitations[0], slow, folder=folder, on_frame=on_frame)
    assert set(codes(report.notices)) == {"timed_out"}
    assert len(slow.asked) > 2


async def test_a_move_chosen_during_a_pause_is_made_after_it_without_asking_again(hall, folder):
    table, slow, paused = await short_table(hall), Ponderer(), asyncio.Event()
    bot = asyncio.create_task(
        play(table.invitations[0], slow, folder=folder, on_frame=lambda frame: frame.view.paused_at and paused.set())
    )

    async def rule(ruling):
        await hall.context.backend.caller.ask(order(table.id, Rule(ruling), command_id(ruling)))

    async def chosen():
        return json.loads((folder / f"{table.id}.0.json").read_text())["sent"]

    await slow.thinking()
    await rule(Paused(author="Dee", reason="tea"))
    await paused.wait()
    slow.go_on.set()
    await eventually(chosen)
    await rule(Resumed(author="Dee", reason="tea"))
    assert (await bot).notices == ()
    assert slow.asked[1].plays != slow.asked[0].plays


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("discard 5h", "wrong_phase"),
        ("jump", "bad_record"),
        (None, "bad_record"),
        ("meld " + "5h " * 2000, "too_large"),
    ],
    ids=["illegal", "unreadable", "no text", "too long"],
)
async def test_a_bad_move_stops_the_bot_and_a_mended_one_resumes(hall, folder, move, code):
    table = await short_table(hall)
    with pytest.raises(IllegalMove, match="The strategy's move") as refused:
        await play(table.invitations[0], lambda turn: move, folder=folder)
    assert refused.value.code == code
    assert (await play(table.invitations[0], GREEDY, folder=folder)).notices == ()


@pytest.mark.parametrize(
    ("broken", "error"), [(lambda turn: 1 / 0, ZeroDivisionError), (lambda turn: next(iter(())), RuntimeError)]
)
async def test_a_strategys_own_error_reaches_its_author(hall, folder, broken, error):
    table = await short_table(hall)
    with pytest.raises(error):
        await play(table.invitations[0], broken, folder=folder)


async def test_a_move_that_another_made_for_the_seat_is_noticed(hall, folder):
    table, slow, notices = await short_table(hall), Ponderer(), []

    def on_notice(notice):
        notices.append(notice)
        slow.go_on.set()

    bot = asyncio.create_task(play(table.invitations[0], slow, folder=folder, on_notice=on_notice))
    await slow.thinking()
    kept, view = json.loads((folder / f"{table.id}.0.json").read_text()), await hall.view(table.id)
    sig = Device("copy", bytes.fromhex(kept["seed"])).sign_move(table.id, 0, view["seq"], view["hash"], "draw")
    moved = await hall.post(table.id, "moves", kept["token"], {"after": view["seq"], "move": "draw", "sig": sig})
    seq = moved.json()["seq"]
    await bot
    said = f"Entry {seq} of {table.id} is `draw` by this seat, which did not send it"
    assert [(notice.code, notice.message) for notice in notices] == [("foreign_move", said)]


async def test_a_seats_token_takes_over_and_is_told_that_it_added_no_entropy(hall, folder):
    table, (token, _) = await hall.seated(
        seats=["Ann", {"name": "Bot", "bot": "greedy"}], options={"max_hands": 1, "max_turns": 8}
    )
    await hall.play(table, [token, None], until=lambda view: view["seq"] > 12)
    report = await play(f"{hall.url}/tables/{table}#{token}", GREEDY, folder=folder)
    assert codes(report.notices) == ["entropy_left_out"]


async def test_a_bot_that_sits_too_late_is_warned_before_its_first_move(hall, folder):
    seats, options = ["Ann", {"name": "Bot", "bot": "greedy"}], {"max_hands": 1, "max_turns": 4}
    created, happened = await hall.create(seats=seats, options=options, waits={"sit": 1}), []
    await hall.until(created["id"], lambda view: view["hand_number"])

    def moving(turn):
        happened.append("move")
        return GREEDY(turn)

    await play(created["seats"][0]["link"], moving, folder=folder, on_notice=lambda said: happened.append(said.code))
    assert happened[:2] == ["entropy_left_out", "move"]


async def test_a_reserved_server_makes_a_table_for_its_operator_alone(tmp_path):
    async with open_hall(tmp_path, open_tables=False) as hall:
        with pytest.raises(Refusal) as refused:
            await short_table(hall)
        table = await short_table(hall, seats=["Ann", HouseBot("strong"), "Cy"], token=hall.operator)
        assert refused.value.code == "no_token"
        assert [seat["name"] for seat in (await hall.view(table.id))["seats"]] == ["Ann", "Strong bot", "Cy"]
        assert [link.partition("#")[0] for link in table.invitations] == [table.link] * 2


@pytest.mark.parametrize(
    "link",
    [
        "",
        "t-abc",
        "ftp://127.0.0.1/tables/t-abc#invitation.t-abc.0.0.sealed",
        "http://127.0.0.1/tables/t-abc",
        "http://127.0.0.1/tables/t-abc#invitation.t-other.0.0.sealed",
        "http://127.0.0.1/tables/../../x#invitation.t-abc.0.0.sealed",
        "http://127.0.0.1:99999/tables/t-abc#invitation.t-abc.0.0.sealed",
        "http://127.0.0.1:port/tables/t-abc#invitation.t-abc.0.0.sealed",
        "http://127.0.0.1/tournaments/e-abc/direct#director.e-abc.0.0.sealed",
    ],
)
async def test_a_link_that_leads_to_no_seat_is_refused_without_repeating_its_token(folder, link):
    with pytest.raises(Refusal) as refused:
        await play(link, GREEDY, folder=folder)
    assert refused.value.code == "bad_link"
    assert "sealed" not in refused.value.message
    assert not folder.exists()


async def test_a_mistyped_key_is_refused_before_the_seat_is_taken(hall, folder):
    table = await short_table(hall)
    with pytest.raises(Refusal) as refused:
        await play(table.invitations[0], GREEDY, folder=folder, key=hall.context.key[1:])
    assert (refused.value.code, (await hall.view(table.id))["seats"][0]["sat"]) == ("bad_key", False)
