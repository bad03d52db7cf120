import re

import pytest

from meldhall.rules import GAMES
from meldhall.table.events import EVENTS
from meldhall.table.narration import narrate
from meldhall_services.cli.terminal.output import cards
from tests.audit import games
from tests.audit.forgery import as_file, find, resigned
from tests.cli.inline import meldhall
from tests.cli.installations import flags, holding
from tests.director.test_command_events import corrected_after_pairing, log_of
from tests.table.felt import Felt

CARD = re.compile(r"(?:10|[A2-9JQK])[♣♦♥♠]")
RECORD = "rules: vegas\nplayers: As\nhand\nAs: Ac 2c 3c\nhouse: Kd Qs 9h\nAs bet 5\nAs raise\n"


def shown(log, *arguments, **more):
    return meldhall("replay", "-", *arguments, stdin=as_file(log), **more).output


def drawn(held):
    return set(cards(held).plain.split())


@pytest.mark.parametrize("rules", GAMES)
def test_every_entry_of_every_game_gets_a_line(rules):
    log = games.match(rules, 1)
    text = shown(log)
    assert [int(seq) for seq in re.findall(r"^ *(\d+)  \w", text, re.MULTILINE)] == [entry["seq"] for entry in log]
    assert "The match ends: 1. " in text
    assert "the match has ended" in shown(log, "--at", len(log))


def test_a_point_shows_every_card_or_only_those_of_one_seat():
    felt = Felt("gin", options={"max_hands": 1}).dealt()
    ann, bo = map(drawn, felt.table.match.exposed().hands)
    log = games.exported(games.play_on(felt))
    assert set(CARD.findall(shown(log, "--at", 7))) >= ann | bo
    as_bo = shown(log, "--at", 7, "--seat", 1)
    assert set(CARD.findall(as_bo)) == bo | drawn([log[6]["data"]["up"]])
    assert "10 hidden" in as_bo


def test_a_seat_is_told_only_its_own_draws():
    draws = re.findall(r"(Ann|Bo) draws from the stock( \()?", shown(games.match("basic", 1), "--seat", 0))
    assert set(draws) == {("Ann", " ("), ("Bo", "")}


@pytest.mark.parametrize("arguments", [(), ("--seat", 0), ("--at", 8), ("--at", 8, "--seat", 1)])
def test_a_hand_that_is_not_scored_shows_no_hidden_card_from_anywhere(tmp_path, arguments):
    felt = Felt().dealt()
    felt.take_a_turn()
    public = drawn(felt.table.match.board().pile)
    from_store = meldhall("replay", "t-felt", *arguments, *flags(holding(tmp_path, felt))).output
    for text in (from_store, *(shown(games.exported(felt, secrets), *arguments) for secrets in (True, False))):
        assert set(CARD.findall(text)) <= public
        assert "its cards stay hidden" in text


def test_a_record_replays_and_a_name_is_never_drawn_as_a_card(tmp_path):
    (tmp_path / "game.rummy").write_text(RECORD, "utf-16")
    text = meldhall("replay", tmp_path / "game.rummy").output
    assert "As bets 5" in text
    assert "A♣ 2♣ 3♣" in text


def test_one_of_a_files_tables_is_chosen_by_its_id():
    both = resigned([games.short()[0] | {"stream": "t-first"}]) + games.match("vegas", 1)
    assert "--table t-felt" in shown(both)
    assert "Ann sits" in shown(both, "--table", "t-felt")


def test_what_cannot_be_shown_is_refused_with_its_cause(tmp_path):
    log, home = games.short(), flags(holding(tmp_path, Felt()))
    assert f"from 1 to {len(log)}" in shown(log, "--at", 0, expect=1)
    assert "numbered 0 to 1" in shown(log, "--seat", 2, expect=1)
    assert "no table t-none" in shown(log, "--table", "t-none", expect=1)
    find(log, "bet")["data"]["ante"] = 0
    assert "fails its audit. At entry 7" in shown(resigned(log), expect=1)
    assert "no table with that id" in meldhall("replay", "t-none", *home, expect=1).output
    assert "No such file" in meldhall("replay", tmp_path / "none.jsonl", expect=1).output


def test_every_event_has_words():
    values = {"seat": 0, "seats": (0,), "card": "Ac", "melds": (), "groups": (), "cards": (), "outcome": "void"}
    values |= {"dealer": None, "winner": None, "points": (0,), "totals": (0,), "places": (1,), "stands_for": ()}
    for shape in EVENTS:
        event = shape(**{name: values.get(name, 1) for name in shape.__struct_fields__})
        assert any(isinstance(part, str) and part.strip() for part in narrate(event, ["Ann"]))


def test_a_table_of_a_tournaments_log_ends_with_the_directors_correction():
    assert (
        "The director corrected the result" in meldhall("replay", "-", stdin=log_of(corrected_after_pairing())).output
    )
