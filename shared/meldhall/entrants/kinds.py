"""Telling a spreadsheet from text, and naming any other kind of file with what to do about it."""

import io
import re
from typing import Literal
from zipfile import ZipFile

from meldhall.entrants.rows import fault
from meldhall.stream.refusal import Refusal

_PASTE = "copy the names out of it and paste them"
_NUMBERS = "a file of Apple's Numbers or Pages; open it there, and export it as CSV or Excel, or paste the names"
_PICTURE = "a picture, and text is not read from pictures; type or paste the names"
_ARCHIVE = "an archive; unpack it, and give the list that it holds"
_BY_START = {
    rb"%PDF": f"a PDF; {_PASTE}, or ask for the spreadsheet that it was made from",
    rb"\{\\rtf": f"rich text; {_PASTE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|\0...ftyp(hei|mif|avi)": _PICTURE,
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": _ARCHIVE,
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table|\?xml)": (
        "a web page or XML, whatever its name says; open it in a spreadsheet, and save it as xlsx or CSV"
    ),
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*"': "JSON, or a link to a sheet online; export the list as xlsx or CSV",
}
_BY_PART = {
    r"(.*/)?Index(/.*\.iwa|\.zip)": _NUMBERS,
    r"word/document\.xml": f"a Word document; {_PASTE}",
    r"ppt/presentation\.xml": f"a PowerPoint file; {_PASTE}",
    r"xl/workbook\.bin": "a binary Excel workbook (xlsb); save it as xlsx or CSV",
}
_BY_STREAM = {
    "EncryptedPackage": "a file with a password; save a copy without one",
    "WordDocument": f"a Word document; {_PASTE}",
}


def type_of(data: bytes) -> Literal["text", "xlsx", "xls", "ods"]:
    if data.startswith(b"PK\3\4"):
        return _zipped(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        for stream, what in _BY_STREAM.items():
            if f"{stream}\0".encode("utf-16-le") in data:
                raise _named(what)
        return "xls"
    for start, what in _BY_START.items():
        if re.match(start, data[:500], re.DOTALL):
            raise _named(what)
    return "text"


def _zipped(data: bytes) -> Literal["xlsx", "ods"]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            parts = archive.namelist()
    except Exception:  # zipfile raises errors of every kind; the first parts of a file that was cut still name it
        parts = [each.decode() for each in re.findall(rb"Index/\w+\.iwa|word/document\.xml", data)]
        parts.append("content.xml" if b"opendocument" in data[:200] else "xl/")
    for pattern, what in _BY_PART.items():
        if any(re.fullmatch(pattern, part) for part in parts):
            raise _named(what)
    if "content.xml" in parts:
        if re.search(rb"opendocument\.(text|presentation|graphics)", data[:200]):
            raise _named(f"an OpenDocument file that is no spreadsheet; {_PASTE}")
        return "ods"
    if "[Content_Types].xml" in parts or any(part.startswith("xl/") for part in parts):
        return "xlsx"
    raise _named(_ARCHIVE)


def _named(what: str) -> Refusal:
    return fault(f"This is {what}")
