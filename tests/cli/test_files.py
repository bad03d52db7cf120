"""Every command that takes a log, a record or receipts reads it however it is packed, and names any other file."""

import json
import re

import pytest

from tests.audit import games
from tests.audit.files import MID_HAND, PACKINGS, RECORD, WRONG, receipts
from tests.audit.forgery import as_file, public_key
from tests.cli.inline import meldhall
from tests.record.samples import case


@pytest.fixture
def save(tmp_path):
    def save(content, name="file"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def answer(command, *arguments, **more):
    return json.loads(meldhall(command, "--json", *arguments, **more).stdout)


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_packed_file_reads_as_the_plain_one_does(save, tmp_path, packing):
    pack, log = PACKINGS[packing], as_file(games.short())
    for command, content in [("verify", log), ("replay", log), ("replay", RECORD), ("check", RECORD)]:
        assert meldhall(command, save(pack(content))).output == meldhall(command, save(content)).output
    assert answer("verify", "-", stdin=pack(log))["verdict"] == "verified"
    assert "2 receipts" in meldhall("verify", save(log), "--receipt", save(pack(as_file(receipts())), "kept")).output
    assert "Imported 1 table" in meldhall("import", save(pack(log)), "--home", tmp_path / "home").output


@pytest.mark.parametrize("wrong", WRONG)
def test_every_command_names_a_wrong_file_and_keeps_its_code(save, tmp_path, wrong):
    make, words = WRONG[wrong]
    file, log = save(make()), save(as_file(games.short()), "log")
    failure = answer("verify", file, expect=1)["failure"]
    assert failure["code"] == ("no_entries" if "empty" in words else "malformed")
    checked = answer("check", file, expect=1)
    assert (checked["line"], checked["code"]) == (1, "bad_record")
    for said in (
        failure["message"],
        checked["message"],
        meldhall("replay", file, expect=1).stderr,
        meldhall("import", file, "--home", tmp_path / "home", expect=1).stderr,
        meldhall("verify", log, "--receipt", file, expect=1).stderr,
    ):
        assert words in said
    assert not (tmp_path / "home").exists()


def test_a_log_and_a_record_are_sent_to_the_command_that_takes_them(save):
    log, record = save(as_file(games.short()), "log"), save(b"# Friday\n" + RECORD, "record")
    assert "a log, not a game record. Give it to `meldhall verify`" in answer("check", log, expect=1)["message"]
    assert "a game record, not a log. Give it to `meldhall check`" in meldhall("verify", record, expect=1).stdout
    assert "a game record, not a log" in meldhall("import", record, expect=1).stderr
    assert "a game record, not a file of receipts" in meldhall("verify", log, "--receipt", record, expect=1).stderr


@pytest.mark.parametrize(
    ("write", "code"),
    [
        (as_file, "out_of_order"),
        (
            lambda kept: as_file([entry for entry in games.short() if "sig" in entry and "secret" not in entry]),
            "out_of_order",
        ),
        (lambda kept: json.dumps(kept).encode(), "malformed"),
        (lambda kept: json.dumps(kept[0], indent=2).encode(), "malformed"),
    ],
    ids=["a browser's", "a bot's", "an array", "one, indented"],
)
def test_receipts_in_place_of_a_log_are_named_and_accuse_nobody(save, write, code):
    file = save(write(receipts()))
    failure = answer("verify", file, expect=1)["failure"]
    assert failure["code"] == code
    for said in (failure["message"], *(meldhall(command, file, expect=1).output for command in ("replay", "check"))):
        assert "a file of receipts" in said
        assert "--receipt FILE" in said


@pytest.mark.parametrize("gone", [0, 1, 6])
def test_a_log_that_lost_an_entry_never_passes_for_receipts(save, gone):
    log = games.short()
    del log[gone]
    assert "fails its audit" in meldhall("replay", save(as_file(log)), expect=1).stderr


def test_a_reformatted_log_is_named(save):
    assert "indented JSON" in meldhall("verify", save(json.dumps(games.short(), indent=2).encode()), expect=1).stdout


def test_a_replay_says_whose_key_signed_and_that_a_log_is_cut(save):
    log = as_file(games.short())
    whole, cut = (meldhall("replay", save(content)).stderr for content in (log, log[:-30]))
    assert public_key() in whole
    assert "unfinished" not in whole
    assert "cut short" in cut
    assert f"stops at entry {len(games.short()) - 1}" in cut
    assert "within its first entry" in meldhall("replay", save(log[:30]), expect=1).stderr


def test_a_replay_lists_a_tournaments_tables_by_round_and_number(tmp_path):
    plan = "--tournament knockout --rules vegas --option max_hands=1 --players 4 --seed 1"
    meldhall("simulate", *plan.split(), "--out", tmp_path / "cup")
    listed = re.findall(r"Round (\d), table (\d): \S+-r\1-t\2-", meldhall("replay", tmp_path / "cup").stderr)
    assert listed == [("1", "1"), ("1", "2"), ("2", "1")]


def test_a_record_that_stops_in_mid_hand_shows_its_cards(save):
    file = save(MID_HAND.encode())
    replayed = meldhall("replay", file)
    assert "9♠ 10♠ J♠" in replayed.stdout
    assert "hidden" not in replayed.stdout
    assert "stops in hand 1, with Mia to move" in replayed.stderr
    assert "Ac for Mia's draw at line 9" in replayed.stderr
    as_mia = meldhall("replay", file, "--at", 5, "--seat", 0).stdout
    assert ("8♦" in as_mia, "9♠" in as_mia) == (True, False)


GIN = MID_HAND.replace("Jh Qh 2d", "Ad 2d 3d")


def test_check_warns_of_a_score_that_counts_a_card_that_no_line_names(save):
    file = save(f"{GIN}Mia knock Ks\n".encode())
    warning = f"{file}:9: warning: The score of hand 1 counts a card that no line names"
    assert warning in meldhall("check", file).stdout
    as_json = meldhall("check", "--json", file)
    assert list(json.loads(as_json.stdout)) == ["file", "ok", "hands", "totals", "over", "winners", "to_move"]
    assert warning in as_json.stderr
    assert "A♣ for Mia's draw" in as_json.stderr


@pytest.mark.parametrize(
    "text",
    [
        GIN.replace("up: Kh", "up: Kh\nstock: Ac") + "Mia knock Ks\n",
        GIN.replace("Ks", "2s") + "Mia knock Ac\n",
        GIN.replace("3c 4c 5c", "2c 3c 4c") + "Mia knock Ks with Ac 2c 3c 4c, 8d 8h 8s, Ad 2d 3d\n",
        GIN,
        case("gin-wall-voids-the-hand"),
    ],
    ids=["in the stock", "thrown", "in a named meld", "not scored", "void"],
)
def test_check_is_silent_when_a_line_names_the_card_or_no_score_counts_it(save, text):
    assert "warning" not in meldhall("check", save(text.encode())).output
