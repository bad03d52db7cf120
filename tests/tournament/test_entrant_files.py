"""The kinds of file that a list of entrants comes in, and their encodings."""

import gzip
import io
import re
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlwt

from meldhall.entrants import LARGEST_FILE, Choices, examine, read_entrants
from meldhall.stream.refusal import Refusal
from tests.tournament.lists import FOLDER, LANGUAGES
from tests.tournament.test_entrants import FIVE, mangled, read, workbook

ODS = (FOLDER / "exports" / "libre.ods").read_bytes()
THREE = [("Mara Quill", 1820), ("Teo Brandt", 1640), ("Ines Okafor", 1500)]
FILLED = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'


def zipped(parts):
    with ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def ods(change):
    with ZipFile(io.BytesIO(ODS)) as old:
        return zipped(
            {name: old.read(name) for name in old.namelist()} | {"content.xml": change(old.read("content.xml"))}
        )


def ods_with(cells, rows=1):
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row></table:table>'
    return ods(lambda xml: xml.replace(b"</table:table>", row.encode()))


def xls(*sheets, hidden=()):
    """A sheet is its cells by row and column."""
    book = xlwt.Workbook()
    for number, cells in enumerate(sheets):
        sheet = book.add_sheet(f"List {number}")
        sheet.visibility = number in hidden
        for (row, column), value in cells.items():
            sheet.write(row, column, value)
    book.save(out := io.BytesIO())
    return out.getvalue()


CELLS = {(r + 2, c + 1): value for r, row in enumerate([("Name", "Rating"), *FIVE]) for c, value in enumerate(row)}


def test_an_xls_file_is_read_with_its_own_rows_and_columns_and_without_its_hidden_sheet():
    reading = examine(xls({(0, 0): "Name", (1, 0): "Old"}, CELLS, hidden=[0]))
    assert [(each.name, each.rating) for each in reading.entrants] == FIVE
    assert (reading.header_row, reading.name_columns) == (3, ["B"])
    assert reading.notes[0] == "Read the sheet 'List 1' of an xls file; hidden sheets left out: 'List 0'."


def test_an_ods_file_that_is_formatted_to_its_last_cell_is_read():
    assert read(ods_with('<table:table-cell table:number-columns-repeated="16384"/>', rows=1_048_572)) == THREE


def test_a_sheet_is_chosen_by_its_name():
    data = workbook([("Name",), ("Ann",)], [("Name",), ("Bo",)])
    assert [answer.choices for answer in examine(data).questions[0].answers] == [
        Choices(sheet=f"List {n}") for n in "01"
    ]
    assert [each.name for each in read_entrants(data, Choices(sheet="list 1"))] == ["Bo"]
    assert examine(data, Choices(sheet="X")).fault == "There is no sheet 'X'; there are 'List 0', 'List 1'"


HUGE = {
    "repeated cells": lambda: ods_with(FILLED.format('table:number-columns-repeated="16384"', "A"), rows=1_000_000),
    "repeated rows": lambda: ods_with(FILLED.format("", "A"), rows=100_000),
    "a long text repeated": lambda: ods_with(FILLED.format("", "A" * 2**20), rows=4_000),
    "a zip bomb": lambda: ods_with(" " * 2**25),
    "far corners": lambda: xls({(0, 0): "Name", (65_535, 255): "Ann"}),
    "many sheets": lambda: xls(*[{(0, 0): "Ann"}] * 21),
}


@pytest.mark.parametrize("kind", HUGE)
def test_a_small_file_that_stands_for_a_huge_sheet_is_refused(kind):
    with pytest.raises(Refusal, match=r"too large|too long"):
        read(HUGE[kind]())


@pytest.mark.parametrize("runs", [12, pytest.param(2_000, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_a_mangled_xls_or_ods_file_is_read_or_refused_and_never_crashes(runs):
    chance, outcomes, whole = Random(runs), set(), xls(CELLS)
    for run in range(runs):
        data = bytearray(whole)
        for _ in range(run % 7 * 4):
            data[chance.randrange(512, 2_400)] = chance.randrange(256)
        try:
            outcomes.add(bool(read(bytes(data) if run % 2 else ods(lambda xml: mangled(xml, chance)))))
        except Refusal as refusal:
            outcomes.add(refusal.code)
    assert outcomes == {True, "bad_entrants"}


OTHERS = {
    "Apple's Numbers": lambda: zipped(
        {"Index/Document.iwa": b"x", **{f"Index/Tables/{n}.iwa": b"" for n in range(600)}}
    ),
    "Numbers or Pages": lambda: zipped({"Index/Document.iwa": Random(1).randbytes(LARGEST_FILE)})[: LARGEST_FILE + 1],
    "a Word document; copy the names": lambda: zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "a Word document": lambda: b"\xd0\xcf\x11\xe0" + "WordDocument\0".encode("utf-16-le"),
    "a file with a password": lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage\0".encode("utf-16-le"),
    "a PDF": lambda: b"%PDF-1.7" + bytes(LARGEST_FILE),
    "a picture": lambda: b"\x89PNG\r\n\x1a\n",
    "type or paste the names": lambda: b"\0\0\0\x18ftypheic",
    "an archive": lambda: zipped({"list.csv": "Ann"}),
    "unpack it": lambda: gzip.compress(b"Ann"),
    "a web page": lambda: b"<html><table><tr><td>Ann</td></tr></table>",
    "JSON": lambda: b'[{"name": "Ann"}]',
}


@pytest.mark.parametrize("what", OTHERS)
def test_another_kind_of_file_is_named(what):
    with pytest.raises(Refusal, match=re.escape(what)):
        read(OTHERS[what]())


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("encoding", [None, "utf-16-le", "utf-16-be"])
def test_names_are_read_in_their_own_code_page_or_in_utf_16_without_a_mark(code, encoding):
    language = LANGUAGES[code]
    names = [f"{one} {other}" for one, other in zip(language.first.split(), language.last.split(), strict=False)]
    assert read("\r\n".join(["Name", *names]).encode(encoding or language.encoding)) == [(name, None) for name in names]


def test_an_encoding_is_asked_about_only_if_it_changes_a_name():
    question = examine("Name\nÉva Erdős".encode("cp1250")).questions[0]
    assert {answer.choices.encoding for answer in question.answers} == {"cp1250", "cp1252"}
    assert read_entrants("Name\nÉva Erdős".encode("cp1250"), Choices(encoding="Windows-1250"))[0].name == "Éva Erdős"
    assert examine("Name,Club\nAnn Lee,Erdős".encode("cp1250")).questions == []
