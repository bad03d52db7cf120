"""Lists as registration tools and clubs give them: what is used, what is left out, and what is asked."""

import json
import re
from collections import Counter

import pytest

from meldhall.entrants import Choices, examine, read_entrants
from meldhall.stream.refusal import Refusal
from tests.manual import examples, section
from tests.tournament.lists import FOLDER, SHAPES, made_up

EXPECTED = json.loads((FOLDER / "exports" / "expected.json").read_text("utf-8"))
ORDERS = b"Order,Buyer,Attendee,Old,Rating,Status\n1,Ann Lee,Bo Lee,5,1820,Paid\n2,Cy Ames,Di Ames,7,1640,Refunded\n"


def pairs(entrants):
    return [(each.name, each.rating) for each in entrants]


@pytest.mark.parametrize("file", EXPECTED)
def test_an_export_reads_as_expected_without_a_question(file):
    reading = examine((FOLDER / "exports" / file).read_bytes())
    assert (pairs(reading.entrants), reading.questions) == (list(map(tuple, EXPECTED[file]["entrants"])), [])


@pytest.mark.parametrize(
    ("wanted", "text"), [each for each in SHAPES if each[0][0] != "?"], ids=lambda t: ascii(t[:30])
)
def test_a_list_that_is_plain_to_a_person_is_read_without_a_question(wanted, text):
    reading = examine(text.encode())
    read = "; ".join(f"{name} {rating or ''}".strip() for name, rating in pairs(reading.entrants))
    assert (read, reading.questions, reading.fault) == (wanted, [], None)


@pytest.mark.parametrize(
    ("wanted", "text"), [each for each in SHAPES if each[0][0] == "?"], ids=lambda t: ascii(t[:30])
)
def test_a_doubtful_list_is_asked_about_and_every_answer_settles_the_doubt(wanted, text):
    with pytest.raises(Refusal, match=re.escape(wanted[2:])):
        read_entrants(text.encode())
    question = examine(text.encode()).questions[0]
    for answer in question.answers:
        assert question not in examine(text.encode(), answer.choices).questions
    assert examine(text.encode(), question.answers[0].choices).entrants == examine(text.encode()).entrants


@pytest.mark.parametrize("lists", [400, pytest.param(10_000, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_no_made_up_list_is_misread_in_silence_and_few_are_asked_about(lists):
    outcomes = Counter()
    for seed in range(lists):
        made = made_up(seed)
        reading = examine(made.data)
        if reading.questions:
            answered = [examine(made.data, answer.choices) for answer in reading.questions[0].answers]
            assert made.entrants in [pairs(each.entrants) for each in answered], seed
        else:
            assert pairs(reading.entrants) == made.entrants, seed
        outcomes[bool(reading.questions)] += 1
    assert outcomes[True] < lists / 25


@pytest.mark.parametrize("first", ["Cher", "Gary Player"])
def test_a_slight_doubt_is_a_question_that_stops_no_program(first):
    data = f"{first}\nAnn Lee\nBo Chen".encode()
    assert [question.required for question in examine(data).questions] == [False]
    assert read_entrants(data)[0].name == first


def test_likely_ratings_under_an_unknown_heading_of_another_language_are_taken_with_a_question():
    reading = examine(b"Sukunimi;Etunimi;Selo\nQuill;Mara;1820\nBrandt;Teo;1640")
    assert pairs(reading.entrants) == [("Mara Quill", 1820), ("Teo Brandt", 1640)]
    assert [question.required for question in reading.questions] == [False]


@pytest.mark.parametrize(
    ("choices", "wanted"),
    [
        (Choices(), [("Bo Lee", 1820)]),
        (Choices(name_columns="buyer", rating_column="D"), [("Ann Lee", 5)]),
        (Choices(name_columns="C,a", rating_column="none"), [("Bo Lee 1", None)]),
        (Choices(status_column="none"), [("Bo Lee", 1820), ("Di Ames", 1640)]),
        (Choices(keep_rows="3", skip_rows="1-2"), [("Di Ames", 1640)]),
        (Choices(header_row=2, name_columns="B", rating_column="E", keep_rows="3"), [("Cy Ames", 1640)]),
    ],
)
def test_the_director_may_choose_otherwise(choices, wanted):
    assert pairs(read_entrants(ORDERS, choices)) == wanted


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        (Choices(name_columns="Z"), "There is no column 'Z'; there are A 'Order', B 'Buyer'"),
        (Choices(header_row=9), "Row 9 is empty"),
        (Choices(skip_rows="3-1"), "'3-1' names no rows"),
        (Choices(encoding="rot13"), "'rot13' is none of the encodings: utf-8"),
        (Choices(encoding="utf-32"), "This is not text in UTF-32"),
        (Choices(separator="colon"), "'colon' is none of the separators"),
        (Choices(sheet="Two"), "This is text, which has no sheets"),
    ],
)
def test_a_choice_that_cannot_be_followed_is_refused(choices, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read_entrants(ORDERS, choices)


def test_every_row_that_is_not_empty_is_accounted_for():
    reading = examine(
        b"Open\nName;Rating;Club\nAnn;1;\n\nName;Rating;Club\n;;York\nBo;;\nTotal;1;", Choices(skip_rows="7")
    )
    assert (reading.header_row, [each.row for each in reading.entrants]) == (2, [3])
    whys = ["above the header", "the header again", "without a player's name", "by your choice", "a total"]
    assert [(each.row, each.why) for each in reading.left_out] == list(zip([1, 5, 6, 7, 8], whys, strict=True))


def test_ratings_that_were_typed_after_the_names_are_accounted_for():
    assert "ratings from the ends of the lines" in examine(b"Ann Lee (1820)\nBo Chen (1640)").notes[1]


def test_a_fault_still_shows_the_columns_and_names_the_row_to_leave_out():
    reading = examine(b"Name\nAnn\nAnn")
    assert (reading.entrants, reading.fault_row, reading.name_columns) == ([], 3, ["A"])


def test_the_manuals_example_reads_as_it_shows():
    listed, said = examples(section("tournaments", "Lists of entrants"))
    assert examine(listed.encode()).notes == said.splitlines()
