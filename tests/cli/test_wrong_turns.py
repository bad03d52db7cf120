"""What a command says to someone who has given it the wrong thing: what to give it instead."""

import asyncio
import re

import pytest

from infra.process import free_port
from meldhall.client import AccountSecret, server
from meldhall_services.cli.play import player
from meldhall_services.cli.play.account.kept import AccountFile, SavedAccount
from tests.cli.inline import meldhall
from tests.hall import open_hall

TABLE = "t-5kq2mzx7w4vbn3ra"


@pytest.fixture
def nowhere():
    return f"http://127.0.0.1:{free_port()}"


def refusal(*arguments):
    return " ".join(meldhall(*arguments, expect=1).output.split())


@pytest.mark.parametrize("name", ["mybot", "mybot.py"])
def test_a_bot_without_its_function_is_told_how_to_name_one(name, nowhere, tmp_path):
    said = refusal("bot", f"{nowhere}/tables/{TABLE}#x", "--strategy", name, "--home", tmp_path)
    assert said.endswith("strong, master; give your own as module:function, such as mybot:choose")


def test_player_says_in_words_that_it_is_waiting_for_the_server(nowhere, monkeypatch):
    monkeypatch.setattr(server, "_WARN_AFTER", 0)
    monkeypatch.setattr(player, "PATIENCE", 0.3)
    said = meldhall("player", "Robo", "--url", nowhere, expect=1).stderr
    assert re.fullmatch("meldhall: Still trying .+\nmeldhall: Gave up .+\n", said)


def test_an_account_under_another_address_is_named(nowhere, tmp_path):
    file = AccountFile(nowhere, tmp_path)
    file.write(SavedAccount(nowhere, "Robo", AccountSecret.draw().text))
    file.path.with_name("damaged.json").write_text("{")
    said = refusal("account", "show", "--url", nowhere.replace("127.0.0.1", "localhost"), "--home", tmp_path)
    assert f"This home has one for {nowhere}, which --url chooses. Make one with" in said


@pytest.mark.parametrize("command", [["moderate", "reports"], ["luck", "--account", "Robo"]])
def test_a_command_without_the_operators_token_is_not_told_to_make_keys(command, nowhere, tmp_path):
    said = refusal(*command, "--url", nowhere, "--home", tmp_path)
    assert said.endswith("Give the server's home as --home, or its token as MELDHALL_OPERATOR_TOKEN")


@pytest.mark.parametrize("command", [["annul"], ["end", TABLE, "--reason", "Left running"]])
def test_a_mistyped_home_is_not_told_to_make_keys(command, tmp_path):
    assert refusal(*command, "--home", tmp_path / "typo").endswith("Set --home or --database-url")


def test_a_report_is_settled_by_its_id(nowhere):
    said = refusal("moderate", "settle", "Rude Name", "-r", "Masked", "--url", nowhere, "--operator-token", "operator")
    assert said.endswith("which `meldhall moderate reports` shows")


async def test_a_route_that_the_server_lacks_is_named(tmp_path):
    async with open_hall(tmp_path) as hall:
        command = ("moderate", "reports", "--url", f"{hall.url}/operator", "--operator-token", "operator")
        said = await asyncio.to_thread(refusal, *command)
    assert f"The server has no route {hall.url}/operator/v1/moderation/reports" in said


async def test_directing_without_a_token_is_told_where_one_goes(tmp_path):
    async with open_hall(tmp_path / "server") as hall:
        command = ("tournament", "create", "Open", "--rules", "gin", "--url", hall.url, "--home", tmp_path / "laptop")
        said = await asyncio.to_thread(refusal, *command)
    assert said.endswith("the operator's comes from --home or MELDHALL_OPERATOR_TOKEN")


def test_verify_says_how_to_get_the_log_of_a_link_or_an_id(nowhere):
    advised = ["Save the game's log first" in refusal("verify", each) for each in (f"{nowhere}/tables/{TABLE}", TABLE)]
    assert advised == [True, True]
    assert refusal("verify", "game.jsonl").endswith("No such file or directory [unreadable]")
