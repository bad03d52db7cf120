"""`meldhall tournament` against a running server, and with it every command in docs/tournaments.md."""

import csv
import json
import os
import pty
import re
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

from meldhall.tournament.events import AnyRuling
from tests.cli.inline import meldhall
from tests.cli.running import serving
from tests.director.real_cards import RECORD
from tests.hall import as_bearer
from tests.release.released import TODAY, environment
from tests.tournament.test_entrants import FIVE, SAMPLES

PAGE = (Path(__file__).parents[2] / "docs" / "tournaments.md").read_text("utf-8")
BLOCKS = [block.splitlines() for block in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The settings by which the operator reaches it."""
    home = tmp_path_factory.mktemp("home")
    with serving(home=home) as url:
        yield ["--url", url, "--home", home]


class Terminal:
    def __init__(self, server):
        self.server = server
        self.link = None

    def run(self, line, **more):
        """One line of shell, with its comment and its `> FILE`."""
        _, *words = shlex.split(line, comments=True)
        words, file = (words[:-2], words[-1]) if ">" in words else (words, None)
        if words[0] == "tournament" and words[1] != "entrants":
            words += ["-t", self.link] if self.link else self.server
        result = meldhall(*words, **more)
        if file:
            Path(file).write_bytes(result.stdout_bytes)
        self.link = self.link or next(iter(re.findall(r"\S+/direct#\S+", result.stdout)), None)
        return result.stdout + result.stderr

    def __call__(self, command, **more):
        return self.run(f"meldhall tournament {command}", **more)

    def get(self, route=""):
        address = self.link.partition("/direct")[0].replace("/tournaments", "/v1/tournaments")
        return httpx.get(address + route, trust_env=False, verify=False).json()

    def until(self, holds, route=""):
        give_up = time.monotonic() + 30
        while not holds(found := self.get(route)):
            assert time.monotonic() < give_up, found
            time.sleep(0.02)
        return found

    def end_round(self, number):
        self.until(lambda view: view["round"] == number)
        self("call-time --at-once --reason 'Nobody is here'")
        self.until(lambda view: view["round"] > number or view["status"] != "playing")


@pytest.fixture
def terminal(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES[0], "entrants.csv")
    return Terminal(server)


def test_the_evening_with_real_cards_in_the_docs(terminal):
    page = (Path(__file__).parents[2] / "docs" / "real-cards.md").read_text("utf-8")
    said = "".join(map(terminal.run, re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines()))
    assert "Zoë Martin 104, Priya Nair 16. Zoë Martin won the match. Entered by Dee; not refereed." in said
    assert "Its deadline is in 10 days" in said
    assert "its players: nobody has come" in said
    Path("game.rummy").write_text(RECORD.replace('"player 3"', "Priya").replace("1", "Zoë"), "utf-16")
    assert "Martin 72, Priya Nair 0" in terminal("report 1 --record game.rummy --replace")
    terminal("cut-short --reason 'Closing time'")
    terminal("close")
    terminal("log --out log.jsonl")
    assert "0 refereed online, 1 refereed from a game record, 1 only reported" in terminal.run(
        "meldhall verify log.jsonl"
    )


def test_the_evening_in_the_docs(terminal):
    creating, setting_up, in_play, between, closing, _ = BLOCKS
    said = "".join(map(terminal.run, [*creating, *setting_up, *in_play]))
    assert re.search(r"1  Zoë Martin  v  Priya Nair +\n +2  José Álvarez  v  Jürgen Weiß +\nBye: O'Neil, Sam", said)
    assert "work only on this machine" in said
    assert Path("links.html").read_text("utf-8").count("data:image/svg+xml") == 5
    terminal.until(lambda view: view["tables_left"] == 1)
    assert "Zoë Martin, Priya Nair to sit" in terminal("status")
    terminal.end_round(1)
    assert "Corrected table 1 of round 1: Priya Nair in place 1" in "".join(map(terminal.run, between))
    assert re.search(r"1  Zoë Martin +0 +2 +0  corrected +e-\S+\n +Priya Nair +0 +1 +1 ", terminal("results 1"))
    terminal.end_round(2)
    terminal.end_round(3)
    said = "".join(map(terminal.run, closing))
    assert "winter-open.jsonl: flagged" in said
    assert "Paused every table. By Dee Rector: Fire alarm" in said
    assert said.count(terminal.get()["hash"]) == 2
    with Path("standings.csv").open(encoding="utf-8-sig") as sheet:
        assert next(csv.DictReader(sheet))["name"] == terminal.get()["winners"][0] == "Priya Nair"


@pytest.mark.parametrize("flags", ["--rated --server-ratings", "--unlisted"])
def test_a_tournament_may_be_rated_seeded_by_the_server_or_unlisted(terminal, flags):
    terminal(f"create Cup --rules gin {flags}")
    plan = terminal.get()["plan"]
    for name in "rated", "server_ratings", "unlisted":
        assert plan.get(name, False) == (name.replace("_", "-") in flags)
    assert re.search("It is (rated and seeded by the server's ratings|unlisted)\n", terminal("status"))


def test_the_simulation_in_the_docs(terminal):
    assert "swiss.jsonl: verified" in "".join(map(terminal.run, BLOCKS[-1]))


def test_the_docs_list_every_ruling():
    assert all(f"`{ruling.name()}`" in PAGE for ruling in AnyRuling.__args__)


def test_a_pasted_list_is_previewed_without_a_server():
    shown = meldhall("tournament", "entrants", "-", "--json", stdin=SAMPLES[1].read_bytes()).stdout
    assert json.loads(shown) == [{"name": name, "rating": rating} for name, rating in FIVE]
    assert "Row 2: 'Ann' is in row 1 too" in meldhall("tournament", "entrants", "-", stdin="Ann\nAnn", expect=1).stderr


def test_a_doubtful_list_enters_nobody_until_a_flag_settles_it(terminal):
    terminal("create Friday --rules gin")
    listed = "Name,Status\nAnn,Paid\nBo,Waitlisted\nCy,Refunded\n"
    assert "Leave them out (--skip-rows 3)" in terminal("enter -", stdin=listed, expect=1)
    said = terminal("enter - --keep-rows 3", stdin=listed)
    assert "Entered Ann, Bo; there are 2 in all" in said
    assert "Left out row 4, marked 'Refunded' in column B: 'Cy'." in said
    assert "only for a list" in terminal("enter --name Di --sheet Two", expect=1)


def test_a_hand_is_voided_and_a_player_is_disciplined(terminal):
    terminal("create Trouble --rules gin --format knockout")
    terminal("enter -", stdin="[bold]Ann\n<b>Bo</b>")
    terminal("links --sheet links.html")
    assert "&lt;b&gt;Bo" in Path("links.html").read_text("utf-8")
    assert "[bold]Ann  v  <b>Bo</b>" in terminal("start")
    terminal.until(lambda live: live["tables"][0]["stage"] == "sit", "/live")
    with httpx.Client(base_url=terminal.server[1], trust_env=False, verify=False) as http:
        for each in json.JSONDecoder().raw_decode(terminal("links --json"))[0]["links"]:
            path = f"/v1/tournaments/{terminal.get()['id']}"
            token = http.post(f"{path}/claim", headers=as_bearer(each["link"].partition("#")[2])).json()["token"]
            seat = http.get(f"{path}/me", headers=as_bearer(token)).json()["seat"]
            http.post(f"/v1/tables/{seat['table']}/sit", headers=as_bearer(seat["token"])).raise_for_status()
    assert terminal("void 1 -r 'Seen cards'") == "Ordered hand 1 voided at table 1 of round 1\n"
    terminal.until(lambda live: live["tables"][0]["hand_number"] == 2 or live["tables"][0]["stage"] == "deal", "/live")
    assert "fits 2 players" in terminal("penalise b -r Rude", expect=1)
    assert terminal("penalise ann --points 1.5 -r Rude") == "Took 1.5 points from [bold]Ann\n"
    terminal("disqualify 1 -r Ruder")
    terminal.until(lambda view: view["status"] == "finished")
    assert "No round is left" in terminal("cut-short -r Enough", expect=1)
    assert re.search(r"2  1  \[bold\]Ann \(disqualified, penalty 1.5\) +-1.5 +-2", terminal("standings"))


def test_a_player_is_named_by_a_whole_word_before_a_part_and_with_or_without_accents(terminal):
    terminal("create Names --rules gin --check-in")
    terminal("enter -", stdin="Ann Lee\nAnna Weiß\nZoë Lee\nO’Agent 1")
    assert terminal("check-in ann ZOE weiss") == "Checked in Ann Lee, Zoë Lee, Anna Weiß; 3 are present\n"
    assert terminal('withdraw 1 "o\'ag"') == "Withdrew Ann Lee, O’Agent 1; 2 are present\n"
    assert "'lee' fits 2 players: Ann Lee (1), Zoë Lee (3)" in terminal("withdraw lee", expect=1)


def test_the_director_is_told_who_has_not_checked_in_and_gets_a_newcomers_link(terminal):
    terminal("create Door --rules gin --check-in")
    terminal("enter -", stdin="Ann\nBo")
    assert re.search(r"3  Cy  http\S+/play#", terminal("enter --name Cy"))
    assert "3 have not checked in" in terminal("start", expect=1)
    terminal("enter --name Robot --bot greedy")
    assert "Robot is a house bot" in terminal("links Robot", expect=1)
    terminal("check-in Bo")
    assert "Not checked in, and so not paired: Ann, Cy" in terminal("pair")
    assert "Invalid value" in terminal("start 0", expect=2)
    assert (terminal("results"), terminal("pairings 1 --csv").count("\n")) == ("There are no results yet\n", 3)
    assert "either --csv or --json" in terminal("results --csv --json", expect=1)


def test_the_operators_token_is_not_sent_to_a_server_that_only_a_link_names(terminal, server):
    terminal("create Mine --rules gin")
    public = terminal.link.partition("/direct")[0]
    assert "director's token" in meldhall("tournament", "close", "-t", public, *server, expect=1).stderr
    assert "Rounds are left" in meldhall("tournament", "close", "-t", public[-18:], *server, expect=1).stderr


def test_a_missing_tournament_or_server_is_named(server):
    assert "MELDHALL_TOURNAMENT" in meldhall("tournament", "status", *server, expect=1).stderr
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
        said = meldhall("tournament", "list", "--port", port, "--home", server[-1], expect=1).stderr
    assert f"No answer from http://127.0.0.1:{port}" in said


def swapped(terminal):
    terminal("create Swaps --rules gin --check-in --absentees-last")
    terminal("enter -", stdin="Ann\nBo\nCy\nDi\nEd")
    for command in ("check-in Ann Bo Cy Di", "pair", "swap Bo Cy"):
        terminal(command)


def test_a_script_is_told_what_a_check_in_undoes_and_is_not_asked(terminal):
    swapped(terminal)
    assert "which undoes the swap of Bo with Cy" in terminal("check-in Ed")
    assert "Pairing afresh has undone the swap of Bo with Cy" in terminal("start")
    assert terminal.until(lambda view: view["round"] == 1)["plan"]["absentees_last"]


@pytest.mark.parametrize(("flags", "typed", "present"), [([], b"n\n", 4), ([], b"y\n", 5), (["--yes"], b"", 5)])
def test_a_person_at_a_terminal_is_asked_first(terminal, flags, typed, present):
    swapped(terminal)
    keyboard, screen = pty.openpty()
    os.write(keyboard, typed)
    command = TODAY.command("tournament", "check-in", "Ed", "-t", terminal.link, *flags)
    done = subprocess.run(command, stdin=screen, stdout=screen, stderr=subprocess.PIPE, env=environment(), timeout=60)
    os.close(keyboard)
    os.close(screen)
    assert b"undoes the swap of Bo with Cy" in done.stderr
    assert (done.returncode, terminal.get()["present"]) == (5 - present, present)


def test_the_bracket_the_results_and_the_rulings_tell_of_a_level_final(terminal):
    terminal("create Level --rules gin --format knockout")
    terminal("enter -", stdin="Ann\nBo")
    terminal("start")
    terminal.end_round(1)
    assert "It was: Ann absent, Bo absent" in terminal("correct 1 1 1 --total 7 --total 7 -r Replayed")
    for command in ("bracket", "results"):
        assert "The match was level, so Ann wins the final as the better seed" in terminal(command)
    assert "Bo: card points from 0 to 7" in terminal("rulings")
