"""`meldhall account`, `player` and `bot --seek`, against a running server."""

import asyncio
import json
import re
import shlex
import signal
import stat
from contextlib import asynccontextmanager
from math import inf

import pytest

from infra.process import free_port
from infra.services import MELDHALL
from meldhall import client
from meldhall.client import AccountSecret, Clock, Refusal
from meldhall.seeks import seating
from meldhall_services.cli.play import seeker
from meldhall_services.cli.play.account import actions
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.gateway.seeking import matchmaker
from meldhall_services.runtime.keys import temporary_keys
from meldhall_services.scoring import ledger_work
from tests.cli.inline import meldhall
from tests.cli.running import environment
from tests.client.meddling import Meddler, Ponderer
from tests.gateway.tournaments import Organiser
from tests.hall import eventually, open_hall
from tests.manual import examples, section
from tests.players.people import Person, waiting

CREATE, SEEK, PLAYER = examples(section("bots", "Rated games"), "sh")[0].splitlines()
CLOCK = Clock(45, 120)


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(ledger_work, "LOOK_EVERY", 0.02)
    monkeypatch.setattr(matchmaker, "MATCH_EVERY", 0.01)
    monkeypatch.setattr(seeker, "LOOK_EVERY", 0.05)


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path / "server") as hall:
        yield hall


@pytest.fixture
def run(hall, tmp_path):
    """A command line for this server, and what it printed."""

    async def command(line, home="home", url=hall.url, **more):
        words = shlex.split(line.removeprefix("meldhall ")) + ["--url", url] * bool(url)
        words += ["--home", tmp_path / home] * (words[0] != "player")
        return (await asyncio.to_thread(meldhall, *words, **more)).output

    return command


def resign(turn):
    return "resign"


def secret_in(said):
    return re.search(r"Secret: (\S+)", said)[1]


@asynccontextmanager
async def seeking(file, folder, strategy=resign, games=None):
    """The task of a bot that seeks rated gin."""
    wanted = seeker.Wanted("gin", True, 2, CLOCK, games, None, "greedy")
    task = asyncio.create_task(
        seeker.SeekingBot(file, wanted, seeker.Playing(strategy, folder, None, inf, False)).run()
    )
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def meet_it(hall, handle):
    """Another bot's account seeks, sits, and leaves the first move of the hand to the one under test."""
    person = await Person.sign_up(hall.http, handle, bot=True)
    table, token = await (await person.seek(rated=True)).sit()
    if (view := await hall.until(table, lambda view: view["hand_number"], token))["legal"]:
        (await hall.move(table, token, view["seq"], "pass")).raise_for_status()


async def bots_file(hall, home):
    await actions.create(file := AccountFile(hall.url, home), "Robo", bot=True)
    return file


async def test_an_accounts_life_in_two_homes(hall, run, tmp_path):
    first = secret_in(await run("account create Zoë"))
    [file] = (tmp_path / "home/accounts").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "This home has the account Zoë" in await run("account create Bo", expect=1)
    assert "taken" in await run("account create ZOË", "other", expect=1)
    assert "this has 3" in await run("account sign-in Zoë", "other", stdin="abc", expect=1)
    assert "Signed in" in await run("account sign-in zoë", "other", stdin=f"{first.upper()}\r\n".encode("utf-16"))
    assert "is a person's account" in await run(f"bot {hall.url}/tables/t-a --account", url=None, expect=1)
    second = secret_in(await run("account replace-secret"))
    assert "account sign-in" in await run("account show", "other", expect=1)
    shown = await run("account show")
    assert (AccountSecret.read(second).key in shown, second in shown) == (True, False)
    await run("account sign-out", stdin="n\n", expect=1)
    assert file.exists()
    await run("account sign-out --yes")
    assert "There is no account here" in await run("account show", expect=1)
    await run("account sign-in Zoë", "other", stdin=second)
    assert "Closed the account Zoë" in await run("account close", "other", stdin="y\n")
    assert json.loads(await run("player Zoë --json"))["profile"]["closed"]
    assert list(tmp_path.glob("*/accounts/*")) == []


async def test_no_lost_answer_loses_an_account(hall, run, monkeypatch):
    monkeypatch.setattr(actions, "PATIENCE", 0)
    losing, asked = [b"POST /v1/players"], []

    def lose_the_answer(data):
        if losing and data.startswith(losing[0]):
            asked.append(losing.pop())
        elif asked and data.startswith(b"HTTP/"):
            asked.clear()
            raise ConnectionResetError
        return data

    async with Meddler(hall.url, lose_the_answer) as relay:
        assert "Gave up" in await run("account create Ann", url=relay.url, expect=1)
        for line in "account show", "account create Bo":
            assert "The making of Ann was cut short" in await run(line, url=relay.url, expect=1)
        await run("account create Ann", url=relay.url)
        losing.append(b"POST /v1/account/secret")
        assert "Gave up" in await run("account replace-secret", url=relay.url, expect=1)
        secret = AccountSecret.read(secret_in(await run("account replace-secret", url=relay.url)))
    await client.sign_in(hall.url, "Ann", secret)
    assert len((await client.read_profile(hall.url, "Ann")).keys) == 2


async def test_an_accounts_file_is_read_as_an_editor_saves_it_and_is_kept_if_it_is_damaged(hall, run, tmp_path):
    file = await bots_file(hall, tmp_path / "home")
    kept, text = file.read(), file.path.read_text("utf-8")
    for encoding in "utf-8-sig", "utf-16":
        file.path.write_text(text, encoding, newline="\r\n")
        assert file.read() == kept
    for damaged in text[:-9], "", text.replace(kept.secret, "abc"), text.replace(hall.url, "http://127.0.0.1:1"):
        file.path.write_text(damaged, "utf-8")
        assert f"{file.path} cannot be used" in await run("account create Robo", expect=1)
        assert file.path.read_text("utf-8") == damaged


async def test_the_manuals_bot_plays_rated_games_until_a_signal_withdraws_its_seek(hall, run, tmp_path):
    await run(CREATE)
    (tmp_path / "mybot.py").write_text("def choose(turn):\n    return 'resign'\n")
    bot = await asyncio.create_subprocess_exec(
        *MELDHALL,
        *shlex.split(SEEK)[1:],
        cwd=tmp_path,
        env=environment(home=tmp_path / "home", url=hall.url),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert (await bot.stdout.readline()).startswith(b"Robo seeks rated gin")
        ann = await client.sign_up(hall.url, "Ann", AccountSecret.draw())
        link = await client.seek(hall.url, "gin", account=ann, rated=True, bots=True)
        await client.play(link, lambda turn: "pass", account=ann, folder=tmp_path / "ann")
        assert (await bot.stdout.readline()).startswith(b"Lost (resigned) against Ann, 0 to 0. Rating 1467? (-33).")
        await eventually(lambda: waiting(hall))
    finally:
        bot.send_signal(signal.SIGTERM)
        said, _ = await bot.communicate()
    assert (bot.returncode, said.startswith(b"Played 1 game."), await waiting(hall)) == (0, True, [])
    assert re.search(r"gin +1467\? .*gin, rated +Ann +Lost", await run(PLAYER), re.DOTALL)


async def test_a_bot_goes_on_through_restarts_while_it_seeks_and_in_mid_hand_and_through_a_new_secret(tmp_path):
    served, thinking = {"home": tmp_path / "server", "keys": temporary_keys(), "port": free_port()}, Ponderer()

    def think_and_resign(turn):
        thinking(turn)
        return "resign"

    async with open_hall(**served) as hall:
        file = await bots_file(hall, tmp_path / "home")
    async with seeking(file, tmp_path / "seats", think_and_resign, games=2) as bot:
        async with open_hall(**served) as hall:
            await eventually(lambda: waiting(hall))
        async with open_hall(**served) as hall:
            await meet_it(hall, "Tin")
            await thinking.thinking()
        async with open_hall(**served) as hall:
            await actions.replace_secret(file, force=False)
            thinking.go_on.set()
            await meet_it(hall, "Zinc")
            await bot
            assert (await client.read_profile(hall.url, "Robo")).ratings["gin"].losses == 2


async def test_a_bot_takes_only_challenges_on_its_terms_and_stops_when_it_is_signed_out(hall, tmp_path):
    file, ann = await bots_file(hall, tmp_path / "home"), await client.sign_up(hall.url, "Ann", AccountSecret.draw())
    async with seeking(file, tmp_path / "seats") as bot:
        with pytest.raises(Refusal, match="declined"):
            await client.challenge(ann, "Robo", "gin", clock=Clock(1, 0))
        link = await client.challenge(ann, "Robo", "gin", rated=True)
        [view] = (await client.play(link, lambda turn: "pass", account=ann, folder=tmp_path / "ann")).tables
        assert view.ending.winners == (view.seat,)
        await file.stored()[0].sign_out(everywhere=True)
        with pytest.raises(Refusal, match="account sign-in Robo"):
            await bot


async def test_a_game_to_which_the_other_does_not_come_is_not_counted(hall, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(seating, "TIME_TO_SIT", 1)
    file, absent = await bots_file(hall, tmp_path / "home"), await Person.sign_up(hall.http, "Absent", bot=True)
    async with seeking(file, tmp_path / "seats", games=1) as bot:
        table = (await (await absent.seek(rated=True)).until("matched"))["table"]
        await hall.until(table, lambda view: view["ending"])
        monkeypatch.setattr(seating, "TIME_TO_SIT", 20)
        await meet_it(hall, "Tin")
        await bot
    *_, called_off, played = capsys.readouterr().out.splitlines()
    assert ("called off" in called_off, played.startswith("Lost (resigned) against Tin")) == (True, True)


async def test_a_bot_plays_a_tournament_as_its_account(hall, run):
    await run(CREATE)
    director = await Organiser.create(hall.http, hall.operator, ["Entrant"], bots=1, rounds=1)
    link = f"{hall.url}/tournaments/{director.created['id']}/play#{await director.link_token(1)}"
    await director.post("start", {"round": 1})
    assert "Entrant takes place" in await run(f"bot {link} --account --strategy greedy", url=None)
    assert re.search("Won|Lost|Drew", await run(PLAYER))


@pytest.mark.parametrize(
    ("line", "said"),
    [("bot", "Give a LINK"), ("bot LINK --games 2", "--games goes with"), ("bot x#y --seek gin", "--seek takes")],
)
def test_flags_that_do_not_go_together_are_refused(line, said):
    assert said in meldhall(*line.split(), expect=2).output
