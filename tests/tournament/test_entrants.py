import io
import re
import tracemalloc
from pathlib import Path
from random import Random
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from meldhall.entrants import LARGEST_FILE, read_entrants
from meldhall.names.spelling import checked_name
from meldhall.stream.refusal import Refusal
from meldhall.tournament.plan import MOST_ENTRANTS
from tests.tournament.lists import SHAPES, made_up

SAMPLES = sorted((Path(__file__).parent / "entrants").glob("*.csv"))
FIVE = [
    ("Zoë Martin", 1820),
    ("José Álvarez", 1765),
    ("Priya Nair", 1700),
    ("O'Neil, Sam", 1655),
    ("Jürgen Weiß", 1500),
]
HALVES = [(*name.split(" "), rating) for name, rating in FIVE]
SHEET = "xl/worksheets/sheet1.xml"


def read(data):
    return [(each.name, each.rating) for each in read_entrants(data.encode() if isinstance(data, str) else data)]


def listed(head, line, rows=FIVE):
    return head + "".join(line.format(*row, n=n) for n, row in enumerate(rows, 1))


def workbook(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"List {number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def repacked(data, change, packing=ZIP_DEFLATED):
    with ZipFile(io.BytesIO(data)) as old, ZipFile(out := io.BytesIO(), "w", packing) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return out.getvalue()


def in_sheet(extra):
    return repacked(XLSX, lambda xml: xml.replace(b"</sheetData>", extra + b"</sheetData>"))


XLSX = workbook([("Name", "Rating"), *FIVE])
TABBED = listed("Name\tRating\r\n", "{}\t{}\r\n")
FORMS = {
    **{path.stem: path.read_bytes() for path in SAMPLES},
    **{name: TABBED.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")},
    "Mac Roman": TABBED.encode("mac-roman"),
    "old Mac line ends": TABBED.replace("\r\n", "\r"),
    "decomposed accents": TABBED.replace("ë", "e\u0308"),
    "no header": listed("", '"{}",{}\n'),
    "no header, semicolons": listed("", "{};{}\n"),
    "no header, numbered, with emails": listed("", "{n}\t{}\tx{n}@example.org\t{}\n"),
    "Excel's hint": listed("sep=;\nname;rating\n", "{};{}\n"),
    "spaces after commas": listed("Name, Rating\n", '"{}", "{}"\n'),
    "other columns": listed("No.;Club;ELO;E-mail;Full Name\n", "{n};Leeds, North;{1};a@example.org;{0}\n"),
    "a player's number beside the name": listed("Player;Name;Club rating\n", "{n};{};{}\n"),
    "first and last name": listed("Last Name\tFirst name\tRating\n", "{1}\t{0}\t{2}\n", HALVES),
    "German headings": listed("Name;Vorname;Wertung\n", "{1};{0};{2}\n", HALVES),
    "a title that reads like a header": "Players\n\n" + TABBED,
    "a repeated header and a total": TABBED + "NAME\trating\nTotal\t8440\n",
    "numbered lines that nobody filled in": listed("#;Name;Rating\n", "{n};{};{}\n") + "6;;\n7;;\n",
    "thousands": TABBED.replace("1820", "1.820").replace("1765", "1,765").replace("1700", "1\u202f700"),
    "decimals and exponents": TABBED.replace("1820", "1820.0").replace("1765", "1765,00").replace("1700", "1.7E+03"),
    "a table from a chat": listed("```text\n| Name | Rating |\n| --- | ---: |\n", "| {} | {} |\n") + "```\n",
    "a typed list": listed("", "{n}. {} ({})\n"),
    "xlsx": XLSX,
    "xlsx with a title": workbook([("Winter Open",), (), (None, "PLAYER", "Rating"), *((7, *r) for r in FIVE)]),
    "xlsx with no header": workbook([(name, float(rating)) for name, rating in FIVE]),
    "xlsx among other sheets": workbook([("Notes",)], [("Name",), ("Old",)], [("Name", "Rating"), *FIVE], hidden=[1]),
    "xlsx formatted to the last row": in_sheet(b'<row r="1048576"/>'),
    "xlsx with wrong dimensions": repacked(XLSX, lambda xml: xml.replace(b"A1:B6", b"A1:A1")),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_list_reads_the_same_however_it_was_saved(form):
    assert read(FORMS[form]) == FIVE


@pytest.mark.parametrize("head", ["", "Name\n", "Friday night,\nPlayers\n"])
def test_names_alone_may_hold_a_comma(head):
    assert read(listed(head, "{}\n")) == [(name, None) for name, _ in FIVE]


def test_a_rating_may_be_left_out_and_a_number_may_be_part_of_a_name():
    assert read("name,rating\nAnn,\nBo,-\nCy\nDee,0") == [("Ann", None), ("Bo", None), ("Cy", None), ("Dee", 0)]
    assert read("Bot 100\nBot 101") == [("Bot 100", None), ("Bot 101", None)]
    assert read("=SUM(A1)\n李明") == [("=SUM(A1)", None), ("李明", None)]


def test_a_last_player_whose_name_reads_like_a_total_is_kept():
    assert read("First name,Last name,Rating\nAnn,Lee,1820\nWai,Sum,1500") == [("Ann Lee", 1820), ("Wai Sum", 1500)]
    assert read("#,Name,Rating\n1,Ann,1820\nTotal,1 player,Average 1820") == [("Ann", 1820)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("name\nAnn Lee\n\nANN  LEE", "Row 4: 'ANN LEE' is in row 2 too"),
        ("name,rating\nAnn,strong", "Row 2: the rating 'strong' is not a whole number"),
        ("name;rating\nAnn;1820,5", "Row 2: the rating '1820,5'"),
        ("name;rating\nAnn;1.234e0", "Row 2: the rating '1.234e0'"),
        ("name;rating\nAnn;-3", "Row 2: the rating '-3'"),
        ("name,rating\nAnn,1\n,1700", "Row 3: the rating '1700' has no name"),
        ("name,rating\nO'Neil, Sam,1655", "Row 2: there are more cells than the header has"),
        ("name,rating\nAnn;1820", "Row 2: 'Ann;1820' looks like several cells"),
        ('Ann\n"Bo\nCy\n', "Row 2: a double quote is opened and never closed"),
        ("Ann,Leeds,1820\nBo,York,1700", "'Ann', 'Bo' from A (name_columns=A)"),
        ("Ann,1820,34\nBo,1700,51", "Ratings from C ('34', '51') (rating_column=C)"),
        ("Winter Open\nAnn,1820\nBo,1700", "Row 1: 'Winter Open' is unlike the rows below it"),
        ("Name,Name\nAnn,Lee", "Several columns hold names"),
        ("Name,Club rating,Online rating\nAnn,1,2", "Several columns hold ratings"),
        ("name\nAnn <ann@example.org>", "Row 2: 'Ann <ann@example.org>' holds an email address"),
        ("name\n\x1b[2JAnn", r"Row 2: '\x1b[2JAnn' cannot be entered"),
        ("name\n" + "A" * 61, "at most 60 characters"),
        ("name\nZoë\n".encode() + "José".encode("cp1252"), "Row 2: 'ZoÃ«' looks garbled"),
        (workbook([("Name", "Rating"), (), ("Ann", "good")]), "Row 3: the rating 'good'"),
        (workbook([("Name",), ("#REF!",)]), "Row 2: the name is the spreadsheet's error #REF!"),
        (workbook([("Name",), ("Ann",)], [("Name",), ("Bo",)]), "The sheets 'List 0' and 'List 1' could both be"),
        (XLSX[:-40], "no xlsx file, or a damaged one"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "no xls file, or a damaged one"),
        (b"\x7fELF\2\1\0\x81\x8d\xd8\xd8\0\xd8", "neither a spreadsheet nor text"),
        ("name\nAnn Lee\nBo\0 Chen", "Line 3 holds a NUL character"),
        ("name,rating\n", "There are no names"),
        ("", "There are no names"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_row(data, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read(data)


def test_the_largest_field_is_read_and_one_more_is_refused():
    names = [f"Player {number:04}" for number in range(MOST_ENTRANTS + 1)]
    assert len(read("\n".join(names[1:]))) == MOST_ENTRANTS >= 2_000
    with pytest.raises(Refusal, match="at most 2,048 entrants"):
        read("\n".join(names))


HOSTILE = {
    "past the size limit": lambda: b"a" * (LARGEST_FILE + 1),
    "one endless cell": lambda: b"a" * LARGEST_FILE,
    "millions of empty lines": lambda: b"\n" * LARGEST_FILE,
    "a million names": lambda: b"a\n" * 2**20,
    "another packing": lambda: repacked(XLSX, bytes, ZIP_BZIP2),
    "a million rows": lambda: in_sheet(b"<row/>" * 2**20),
    "a row far past the last": lambda: in_sheet(b'<row r="99999999999"/>'),
    "deep nesting": lambda: in_sheet(b"<a>" * 10**5 + b"</a>" * 10**5),
    "entities": lambda: repacked(XLSX, lambda xml: b'<!DOCTYPE x [<!ENTITY a "aaaa">]>' + xml),
}


@pytest.mark.parametrize("kind", HOSTILE)
def test_huge_or_nested_input_is_refused(kind):
    with pytest.raises(Refusal):
        read(HOSTILE[kind]())


@pytest.mark.parametrize("made", [lambda: b"," * LARGEST_FILE, lambda: in_sheet(b" " * 2**25)], ids=["csv", "xlsx"])
def test_millions_of_columns_and_a_zip_bomb_are_refused_in_little_memory(made):
    data = made()
    tracemalloc.start()
    try:
        with pytest.raises(Refusal):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 4 * LARGEST_FILE
    finally:
        tracemalloc.stop()


def mangled(data, chance):
    data = bytearray(data)
    for _ in range(chance.randrange(1, 5)):
        at = chance.randrange(len(data) + 1)
        start = chance.randrange(len(data) + 1)
        pieces = [b"", b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"1e9", "²٣".encode(), chance.randbytes(2)]
        data[at : at + chance.randrange(4)] = chance.choice([*pieces, data[start : start + chance.randrange(30)]])
    return bytes(data)


@pytest.mark.parametrize("runs", [1_000, pytest.param(100_000, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_a_mangled_list_is_read_or_refused_and_never_crashes(runs):
    chance = Random(runs)
    texts = [form.encode() if isinstance(form, str) else form for name, form in FORMS.items() if "xlsx" not in name]
    texts += [made_up(seed).data for seed in range(60)] + [text.encode() for _, text in SHAPES]
    outcomes = set()
    for run in range(runs):
        data = mangled(chance.choice(texts), chance)
        if run % 25 == 0:
            data = mangled(XLSX, chance) if run % 50 else repacked(XLSX, lambda xml: mangled(xml, chance))
        try:
            assert all(checked_name(name) == name for name, _ in read(data))
            outcomes.add("read")
        except Refusal as refusal:
            outcomes.add(refusal.code)
    assert outcomes == {"read", "bad_entrants"}
