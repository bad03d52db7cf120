"""Files as people come to have them: packed, in other encodings, or simply the wrong one."""

import gzip
import io
import json
import zipfile

import openpyxl

from tests.audit import games
from tests.audit.forgery import as_file, find

RECORD = "rules: vegas\nplayers: Zoë\nhand\nZoë: Ac 2c 3c\nhouse: Kd Qs 9h\nZoë bet 5\nZoë raise\n".encode()
MID_HAND = """rules: gin
players: Mia Tom
hand
Mia: 3c 4c 5c 8d 8h 8s Jh Qh 2d Ks
Tom: 6c 7c 9s Ts Js 4d 4h 4s Ah 9d
up: Kh
Mia pass
Tom pass
Mia draw
"""


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def receipts():
    log = games.short()
    return [find(log, "seating_closed"), log[-1]]


def workbook():
    file = io.BytesIO()
    openpyxl.Workbook().save(file)
    return file.getvalue()


PACKINGS = {
    "gzip": gzip.compress,
    "zip": lambda data: zipped({"game": data}),
    "a Mac's zip of a folder": lambda data: zipped({"g/": b"", "g/game": data, "__MACOSX/g/._game": b"\0\5"}),
    "PowerShell's redirection": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda data: data.decode().encode("utf-16-be"),
    "UTF-32": lambda data: data.decode().encode("utf-32"),
    "zipped UTF-16": lambda data: zipped({"game": data.decode().encode("utf-16")}),
}

# Each with the words that must name it.
WRONG = {
    "empty": (lambda: b"", "an empty file"),
    "blank UTF-16": (lambda: "\r\n".encode("utf-16"), "an empty file"),
    "png": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
    "jpeg": (lambda: b"\xff\xd8\xff\xe0\0\x10JFIF", "a picture"),
    "heic": (lambda: b"\0\0\0\x18ftypheic\0\0", "a picture"),
    "pdf": (lambda: b"%PDF-1.7\n", "a PDF"),
    "rtf": (lambda: b"{\\rtf1\\ansi\nrules: gin\\\n}", "word processor"),
    "docx": (lambda: zipped({"[Content_Types].xml": b"", "word/document.xml": b""}), "word processor"),
    "xlsx": (workbook, "a spreadsheet"),
    "csv": (lambda: b"Name;Rating\nAnn;1500\n", "a spreadsheet"),
    "page": (lambda: b"<!DOCTYPE html>\n<pre>\n" + as_file(games.short()), "a saved web page"),
    "backup": (lambda: gzip.compress(b'{"made_at":1,"shards":1,"keys":{},"meldhall_backup":1}\n0\n'), "backup"),
    "store": (lambda: b"SQLite format 3\0\x10\0", "a SQLite database"),
    "key": (lambda: b"ab" * 32 + b"\n", "a key"),
    "error": (lambda: json.dumps({"type": "about:blank", "status": 429}).encode(), "error message"),
    "xz": (lambda: b"\xfd7zXZ\0\0", "Unpack it first"),
    "gzip twice": (lambda: gzip.compress(gzip.compress(RECORD)), "Unpack it first"),
    "bzip2 in a zip": (lambda: zipped({"game": RECORD}, zipfile.ZIP_BZIP2), "Unpack it first"),
    "zip of two": (lambda: zipped({"a": RECORD, "b": RECORD}), "a zip of 2 files"),
    "cut gzip": (lambda: gzip.compress(as_file(games.short()))[:-20], "damaged or cut short"),
    "cut zip": (lambda: zipped({"game": RECORD})[:-20], "damaged or cut short"),
}
