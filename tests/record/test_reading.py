import codecs
import re

import pytest

from meldhall.record import MAX_BYTES, BadLine, Deal, Reshuffle, check, read_record
from meldhall.rules.cards import PACK
from meldhall.rules.plays import Drew, LaidOff
from tests.record.samples import RUMMY, case, edited

SUIT_SIGNS = dict(zip("cdhs", "♣♦♥♠", strict=True))


def respelled(spell):
    return re.sub(r"\b([2-9ATJQK])([cdhs])\b", lambda card: spell(card[1], card[2]), RUMMY)


AS_TYPED = {
    "crlf": RUMMY.replace("\n", "\r\n"),
    "cr": RUMMY.replace("\n", "\r"),
    "no last newline": RUMMY.rstrip(),
    "tabs": RUMMY.replace(" ", "\t"),
    "no-break spaces": RUMMY.replace(" ", "\u00a0"),
    "indented and spaced out": RUMMY.replace("\n", "  \n\n \t"),
    "comments": '# "Tuesday\n' + RUMMY.replace("\n", '# a: "b\n'),
    "capitals": RUMMY.upper().replace("ANN", "Ann").replace("BO", "Bo"),
    "small letters": RUMMY.lower().replace("ann", "Ann").replace("bo", "Bo"),
    "blank before colons": RUMMY.replace(":", " :"),
    "nothing after colons": RUMMY.replace(": ", ":"),
    "blanks round equals": RUMMY.replace("=", " = "),
    "needless quotes": RUMMY.replace("Ann", '"Ann"'),
    "curled quotes": RUMMY.replace("Ann", "“Ann”"),
    "commas in the deal": edited(RUMMY, _6="Ann: 5h, 6h,7h , 9c 9d 9s Jd Qd Kd 2c"),
    "commas in the scores": edited(RUMMY, _4="scores: 10, 0"),
    "tens": respelled(lambda rank, suit: rank.replace("T", "10") + suit),
    "suit first": respelled(lambda rank, suit: suit.upper() + rank),
    "suit signs": respelled(lambda rank, suit: rank + SUIT_SIGNS[suit]),
    "emoji first": respelled(lambda rank, suit: SUIT_SIGNS[suit] + "\ufe0f" + rank),
    "head in another order": edited(
        RUMMY, _1="scores: 10 0", _2="dealer: Bo", _3="players: Ann Bo", _4="rules: basic target=50"
    ),
    "deal in another order": edited(RUMMY, _6="stock: 9h", _9="Ann: 5h 6h 7h 9c 9d 9s Jd Qd Kd 2c"),
    "the only meld that fits left out": edited(RUMMY, _13="Ann layoff 9h"),
    "utf-8 with a bom": codecs.BOM_UTF8 + RUMMY.encode(),
    "text with a bom": "\ufeff" + RUMMY,
    "utf-16 little-endian": codecs.BOM_UTF16_LE + RUMMY.encode("utf-16-le"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + RUMMY.encode("utf-16-be"),
}


@pytest.mark.parametrize("way", AS_TYPED)
def test_a_record_typed_another_way_reads_the_same(way):
    assert read_record(AS_TYPED[way]) == read_record(RUMMY)


def test_a_legal_record_yields_its_resolved_steps():
    record = read_record(edited(RUMMY, _13="Ann layoff 9h"))
    assert (record.players, record.dealer, record.scores) == (("Ann", "Bo"), 1, (10, 0))
    deal, drew, _, _, laid_off, _ = record.steps
    assert (deal.dealer, deal.cards[:4], deal.cards[20:22]) == (1, ("5h", "8h", "6h", "Ac"), ("4d", "9h"))
    assert (drew, laid_off) == (Drew(seat=0), LaidOff(seat=0, cards=("9h",), on=3))


def test_cards_that_a_deal_does_not_name_lie_under_the_stock_in_pack_order():
    cards = read_record(RUMMY).steps[0].cards
    assert list(cards[22:]) == [card for card in PACK if card not in cards[:22]]


def test_of_twins_the_first_packs_is_the_named_one():
    deal = read_record("""rules: indian
        players: Ann Bo
        hand
        Ann: Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc
        Bo: Ad 2d 3d 4d 5d 6d 7d 8d 9d Td Jd Qd Kd
        up: joker
        wild: Ah""").steps[0]
    assert deal == Deal(1, (*deal.cards[:28], *PACK[27:], *PACK, "X"))


def test_a_reshuffle_names_the_top_and_the_rest_follows_in_pack_order():
    text = case("basic-stock-runs-out-twice").partition("reshuffle:")[0]
    unnamed, named = read_record(text).steps[-1], read_record(text + "# shuffled by Flo\nreshuffle: Qs 5s").steps[-1]
    assert unnamed == Reshuffle(tuple(card for card in PACK if card in unnamed.cards))
    assert named == Reshuffle(("Qs", "5s", *(card for card in unnamed.cards if card not in ("Qs", "5s"))))


@pytest.mark.parametrize("name", ["Ann Lee", "#1", "a:b", "hand", "Up", "stock", "draw", "Zoë", "李"])
def test_any_name_may_stand_in_quotes(name):
    report = check(RUMMY.replace("Ann", f'"{name}"'))
    assert (report.record.players, report.totals) == ((name, "Bo"), (138, 0))


def test_a_record_may_stop_after_its_head():
    report = check("rules: vegas\nplayers: Ann")
    assert (report.hands, report.totals, report.over, report.to_move) == ((), (1000,), False, None)


@pytest.mark.parametrize("minus", "-−–")
def test_starting_scores_may_be_negative_or_end_the_match(minus):
    report = check(f"rules: 500\nplayers: Ann Bo\nscores: {minus}35 510")
    assert (report.totals, report.over, report.winners) == ((-35, 510), True, (1,))


def test_nobody_wins_when_the_only_player_resigns():
    report = check("rules: vegas\nplayers: Ann\nAnn resign")
    assert (report.over, report.winners) == (True, ())


MISTAKES = [
    # the head
    ({"_1": ""}, 1, "name its game"),
    ({"_2": ""}, 1, "name its players"),
    ({"_1": "rules:"}, 1, "name the game"),
    ({"_1": "rules: poker"}, 1, "poker"),
    ({"_1": "rules basic"}, 1, "needs a colon"),
    ({"_1": "rules: basic goal=50"}, 1, "goal"),
    ({"_1": "rules: basic target=0"}, 1, "target"),
    ({"_1": "rules: basic target 50"}, 1, "like target=50"),
    ({"_1": "rules: basic target=50 target=60"}, 1, "given twice"),
    ({"_2": "playrs: Ann Bo"}, 2, '"playrs" opens no line'),
    ({"_2": "players:"}, 2, "needs a name"),
    ({"_2": 'players: "" Bo'}, 2, "needs a name"),
    ({"_2": "players: Bo"}, 2, "players"),
    ({"_2": "players: Bo Bo"}, 2, 'two players are called "Bo"'),
    ({"_2": "players: Hand Bo"}, 2, "Hand is a keyword"),
    ({"_2": 'players: "Ann Lee Bo'}, 2, "double quotes"),
    ({"_2": "players: Ann: Bo"}, 2, "colon is out of place"),
    ({"_2": "players: Ann, Bo"}, 6, 'the comma in the head is part of the name "Ann,"'),
    ({"_2": "players: Ann ,Bo"}, 3, 'the comma in the head is part of the name ",Bo"'),
    ({"_2": 'players: "Ann", Bo'}, 2, "put only spaces between players"),
    ({"_2": 'players: "Ann Lee" Bo'}, 6, 'in double quotes on every line, as in "Ann Lee"'),
    ({"_3": "dealer: bo"}, 3, 'no player is called "bo"'),
    ({"_3": "dealer: Ann Bo"}, 3, "one player"),
    ({"_3": "players: Ann Bo"}, 3, "already"),
    ({"_4": "scores: 10"}, 4, "each of the 2 players"),
    ({"_4": "scores: 1,000 0"}, 4, "no score"),
    ({"_4": "scores: ١ 0"}, 4, "no score"),
    ({"_4": f"scores: {'9' * 5000} 0"}, 4, "no score"),
    ({"_5": ""}, 6, '"hand" must come before'),
    ({"_5": "hand 1"}, 5, "stands alone"),
    # the deal
    ({"_6": ""}, 5, "no line for Ann:"),
    ({"_8": ""}, 5, "no line for up:"),
    ({"_6": "Ann: 5h 6h"}, 6, "10 cards, not 2"),
    ({"_6": "Ann 5h 6h 7h 9c 9d 9s Jd Qd Kd 2c"}, 6, "with a colon"),
    ({"_6": "Cy: 5h 6h 7h 9c 9d 9s Jd Qd Kd 2c"}, 6, 'no player is called "Cy"'),
    ({"_8": "up: 5h"}, 8, "5h is named too often"),
    ({"_8": "up: X"}, 8, "no X in the pack"),
    ({"_8": "up: 4d 5d"}, 8, "1 card, not 2"),
    ({"_8": "up: 1d"}, 8, "1d"),
    ({"_6": "stock: " + " ".join(PACK[:32])}, 6, "holds 31 cards"),
    ({"_9": "up: 9h"}, 9, "already"),
    ({"_9": "wild: 9h"}, 9, 'no "wild:" line'),
    ({"_9": "house: 9h 2h 3h"}, 9, 'no "house:" line'),
    ({"_9": "dealer: Bo"}, 9, "belongs in the head"),
    ({"_9": "reshuffle: 9h"}, 9, "no reshuffle is due"),
    # the moves
    ({"_10": "Ann drwa"}, 10, "drwa"),
    ({"_10": "Ann: draw"}, 10, "a move has no colon"),
    ({"_10": "ann draw"}, 10, 'no player is called "ann"'),
    ({"_11": "Ann: meld 5h 6h 7h"}, 11, "a move has no colon"),
    ({"_11": "stock: 2h"}, 11, "belongs in a deal"),
    ({"_11": "reshuffle: 4d"}, 11, "no reshuffle is due"),
    ({"_15": "Ann dance"}, 15, "dance"),
    # the first bad line, of several
    ({"_1": "dealer: Cy", "_3": "rules: poker"}, 1, "Cy"),
    ({"_1": "players: Bo", "_2": "?", "_3": "rules: gin"}, 1, "players"),
    ({"_1": "", "_4": "scores: x"}, 4, "no score"),
    ({"_6": "", "_9": "stock: 4d"}, 9, "too often"),
]


@pytest.mark.parametrize(("edits", "line", "words"), MISTAKES)
def test_a_mistake_gets_its_line_and_a_reason(edits, line, words):
    report = check(edited(RUMMY, **edits))
    assert (report.line, report.code) == (line, "bad_record")
    assert words in report.message
    assert len(report.message) < 200


@pytest.mark.parametrize(
    ("edits", "line", "code", "words"),
    [
        ({"_10": "Bo draw"}, 10, "not_your_turn", "Ann is to move, not Bo"),
        ({"_11": "hand", "_12": "Ann: 5h"}, 11, "wrong_phase", "Ann is to move"),
        ({"_15": "hand"}, 15, "match_over", "over"),
        ({"_15": "Bo draw"}, 15, "match_over", "over"),
        ({"_5": "Ann draw"}, 5, "wrong_phase", ""),
        ({"_11": "Ann meld 5h, 6h, 7h"}, 11, "not_a_meld", "put only spaces between its cards"),
    ],
)
def test_a_refused_move_gets_the_code_of_live_play(edits, line, code, words):
    report = check(edited(RUMMY, **edits))
    assert (report.line, report.code) == (line, code)
    assert words in report.message


def test_a_missing_card_is_put_down_to_the_stock_only_after_a_draw_that_no_line_names():
    unnamed = check(edited(RUMMY, _9="")).message
    assert unnamed.startswith('9h is not in the hand; no "stock:" or "reshuffle:" line names the card drawn at line 10')
    assert check(edited(RUMMY, _9="stock: 2h")).message == "9h is not in the hand"


def test_a_name_is_the_same_if_only_its_encoding_differs():
    assert check(RUMMY.replace("Ann", '"Zoe\u0308\u00a0B"', 1).replace("Ann", '"Zoë B"')).totals == (138, 0)


def test_a_player_who_has_left_is_dealt_no_cards():
    report = check("rules: vegas\nplayers: Ann Bo\nscores: 1 50\nhand\nAnn: 2c 3c 4c")
    assert (report.line, report.message) == (5, "Ann has left the match and is dealt no cards")


@pytest.mark.parametrize("named", ["Ks", "Qs Qs", "Ac"])
def test_a_reshuffle_names_only_cards_from_under_the_top_of_the_pile(named):
    text = case("basic-stock-runs-out-twice").partition("reshuffle:")[0]
    report = check(f"{text}reshuffle: {named}")
    assert (report.line, report.code) == (text.count("\n") + 1, "bad_record")


def test_lines_are_counted_as_an_editor_counts_them():
    report = check("# one\u2028still one\x0c\r\n\r\n" + edited(RUMMY, _10=" Bo draw "))
    assert (report.line, report.text) == (12, "Bo draw")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-32"])
def test_another_encoding_is_refused_at_line_one(encoding):
    report = check(("# a\n" + RUMMY.replace("Ann", "Zoë" if encoding == "cp1252" else "Ann")).encode(encoding))
    assert (report.line, report.code) == (1, "bad_record")
    assert "save it as UTF-8" in report.message


def test_a_record_may_be_one_megabyte_and_no_more():
    full = RUMMY.ljust(MAX_BYTES, "#")
    assert check(full).ok
    for too_big in (full + "#", full.encode() + b"#", full[:-1] + "é"):
        assert (check(too_big).line, "at most 1 MB" in check(too_big).message) == (1, True)


def test_reading_an_illegal_record_raises_its_line():
    with pytest.raises(BadLine, match="line 10: Ann is to move") as raised:
        read_record(edited(RUMMY, _10="Bo draw"))
    assert (raised.value.line, raised.value.code) == (10, "not_your_turn")


def test_a_record_may_name_the_version_of_its_rules():
    head = "rules: gin version={}\nplayers: Ann Bo\n"
    assert read_record(head.format(1)).game == read_record("rules: gin\nplayers: Ann Bo\n").game
    for version, said in ((2, "no version 2 of gin"), ("one", "is a number")):
        with pytest.raises(BadLine, match=said):
            read_record(head.format(version))
