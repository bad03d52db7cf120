import json
from functools import partial

import pytest

from meldhall.audit import verify
from meldhall.audit.shares import audit_bytes
from meldhall.audit.streams import Trust
from meldhall.audit.verifier import Verifier
from meldhall.table import events
from meldhall.table.commands import Sit
from meldhall_services.cli.audit.pipeline import WORTH_SHARING, Pipeline
from tests.audit import games
from tests.audit.forgery import as_file, public_key, renamed
from tests.cli.inline import meldhall
from tests.cli.installations import flags, holding
from tests.table.felt import Felt


@pytest.fixture
def save(tmp_path):
    def save(name, log):
        (tmp_path / name).write_bytes(log if isinstance(log, bytes) else as_file(log))
        return tmp_path / name

    return save


def reports(*arguments, **more):
    return [json.loads(line) for line in meldhall("verify", "--json", *arguments, **more).stdout.splitlines()]


def test_json_has_one_line_a_file_and_the_worst_verdict_sets_the_exit_code(save, tmp_path):
    log = games.short()
    good, cut, bad = save("good", log), save("cut", log[:4]), save("bad", log[1:])
    whole = {"verdict": "verified", "entries": len(log), "hands": 1, "keys": [public_key()], "flags": []}
    assert reports(good) == [{"file": str(good), **whole, "failure": None}]
    assert [each["verdict"] for each in reports(cut, good, expect=2)] == ["incomplete", "verified"]
    failed, missing, folder, _ = reports(bad, tmp_path / "none", tmp_path, cut, expect=1)
    assert failed["failure"] | {"message": ""} == {"stream": "t-felt", "seq": 2, "code": "out_of_order", "message": ""}
    assert missing["failure"]["code"] == folder["failure"]["code"] == "unreadable"


def test_ten_tables_are_shown_besides_their_tournament(tmp_path):
    plan = "--tournament round-robin --rules vegas --option max_hands=1 --players 6 --seed 1"
    meldhall("simulate", *plan.split(), "--out", tmp_path / "league")
    said = meldhall("verify", tmp_path / "league").stdout
    assert (said.count("  Tournament "), said.count("  Table ")) == (1, 10)
    assert "and 5 more tables" in said


def test_a_newer_log_exits_2_and_says_what_is_lacking(save):
    log = games.short()
    log[0]["data"]["requires"] = ["teams"]
    assert "requires the feature 'teams'" in meldhall("verify", save("log", log), expect=2).stdout


def test_the_report_names_the_randomness_and_every_ruling_and_keeps_names_as_text(save):
    felt = Felt("vegas", ("Ann", "[red]Bo\x1b[2J", games.BOT), {"max_hands": 2})
    felt.sit(0), felt.do(Sit(1)), felt.reveal(0), felt.rule(events.Annulled)
    file = save("log", games.exported(felt))
    lines = [line.strip() for line in meldhall("verify", file).stdout.splitlines()]
    assert lines[0] == f"{file}: flagged"
    for line in [
        "No key was checked against anything: name the one that you trust with --key.",
        "Randomness in every deal: the server, Ann",
        "Gave none: [red]Bo\\x1b[2J",
        "t-felt, entry 8: The match is annulled. By Dee: A test",
    ]:
        assert line in lines
    assert reports(file)[0]["flags"][0] == {"stream": "t-felt", "seq": 7, "code": "no_entropy"}


def test_only_the_named_keys_are_trusted():
    log = as_file(games.short())
    assert "which you trust" in meldhall("verify", "-", "--key", "0" * 64, "--key", public_key(), stdin=log).stdout
    assert "At entry 1 of t-felt, line 1" in meldhall("verify", "-", "--key", "0" * 64, stdin=log, expect=1).stdout
    assert "64 hex digits" in meldhall("verify", "-", "--key", "abc", expect=1).stderr


def test_a_receipt_is_looked_for_in_the_file_that_has_its_stream(save):
    one, other = games.short(), renamed(games.short()[:1], "t-other")
    files, receipts = [save("one", one), save("other", other)], ["--receipt", save("kept", one[-1:])]
    assert [each["verdict"] for each in reports(*files, *receipts, expect=2)] == ["verified", "incomplete"]
    assert reports(files[1], *receipts, expect=1)[0]["failure"]["code"] == "receipt"
    assert reports(files[0], save("short", one[:-1]), *receipts, expect=1)[1]["failure"]["code"] == "receipt"
    assert "signed entry" in meldhall("verify", files[0], "--receipt", save("junk", b"hello"), expect=1).stderr


def test_a_big_file_is_divided_among_processes_and_its_fault_is_still_found(save):
    padding = (b" " * 1023 + b"\n") * 1100
    tables = [as_file(renamed(games.short()[:3], f"t-{number}")) for number in range(5)]
    whole = padding.join([*tables, as_file(games.short())])
    assert len(whole) > 2 * WORTH_SHARING
    [report] = reports(save("bad", whole.replace(b'"places":[', b'"places":[9,')), expect=1)
    assert (report["failure"]["stream"], report["failure"]["code"]) == ("t-felt", "bad_hash")
    assert report["entries"] == 15 + len(games.short()) - 1


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    file = tmp_path_factory.mktemp("cup") / "cup.jsonl"
    plan = "--tournament knockout --rules vegas --option max_hands=1 --players 3 --seed 1"
    meldhall("simulate", *plan.split(), "--out", file)
    return file


def test_a_tournament_is_held_against_tables_that_other_processes_audited(cup):
    log, verifier = cup.read_bytes(), Verifier(Trust())
    with Pipeline() as pipeline:
        for _, findings in [
            *pipeline.push(0, partial(audit_bytes, log, Trust()), WORTH_SHARING + 1),
            *pipeline.drain(),
        ]:
            verifier.add_all(findings)
    assert verifier.report() == verify(log)


def test_a_table_that_stands_apart_from_its_tournament_fails(cup):
    lines = cup.read_bytes().splitlines(keepends=True)
    last = json.loads(lines[-1])["stream"]
    table = [line for line in lines if json.loads(line)["stream"] == last]
    rival = as_file(renamed([json.loads(lines[0])], "rival"))
    assert verify(b"".join(table)).verdict == "verified"
    assert verify(b"".join([*lines[: -len(table)], rival])).gaps[0].code == "absent_table"
    assert verify(b"".join([*lines[: -len(table)], rival, *table])).failure.code == "wrong_table"


def test_tables_after_a_failure_are_not_called_absent(cup):
    report = verify(cup.read_bytes().replace(b'"ante":', b'"ante":1', 1))
    assert (report.failure.code, report.gaps) == ("bad_hash", [])


def test_the_store_is_verified_with_each_tournament_as_one_log(cup, tmp_path, save):
    home = flags(holding(tmp_path / "home", Felt().dealt()))
    meldhall("import", cup, *home)
    found = {each["file"]: (each["verdict"], each["entries"]) for each in reports("--store", *home, expect=2)}
    whole = verify(cup.read_bytes())
    assert found == {"t-felt": ("incomplete", 7), whole.streams[0].id: ("verified", whole.entries)}
    assert "2 logs of" in meldhall("verify", "--store", *home, expect=2).stdout
    lost = save("kept", renamed(games.short()[:1], "t-lost"))
    assert reports("--store", *home, "--receipt", lost, expect=1)[-1]["failure"]["code"] == "receipt"


@pytest.mark.parametrize(
    ("old", "new", "code"), [('"Ac"', '"Ad"', "bad_shuffle"), ('"seq":5,', '"seq":5', "malformed")]
)
def test_a_damaged_store_fails_even_in_a_hand_that_is_in_play(tmp_path, old, new, code):
    felt = Felt().dealt()
    assert felt.entries[-1][1].up != "Ac"
    installation = holding(tmp_path, felt, change=lambda text: text.replace(old, new))
    assert f"[{code}]" in meldhall("verify", "--store", *flags(installation), expect=1).stdout
