"""What a file is, judged by its first bytes and never by its name, and what to tell someone who gave the wrong one."""

import codecs
import re
from itertools import pairwise
from typing import Literal

import msgspec
from msgspec import Raw, Struct

HEAD = 256 * 1024  # bytes that are looked at

Wanted = Literal["log", "record", "receipts", "proof", "game"]  # a game is a log or a record
FileKind = Literal[
    "bundle", "proof",
    "log", "record", "receipts", "reshaped_log", "empty", "backup", "store", "key", "problem", "json", "web_page",
    "picture", "spreadsheet", "document", "gzip", "zip", "archive", "wide_text", "binary", "text",
]  # fmt: skip

_WANTED: dict[Wanted, str] = {
    "log": "a log",
    "record": "a game record",
    "receipts": "a file of receipts",
    "proof": "a proof from a ledger",
    "game": "a log or a game record",
}
_WHERE_FROM: dict[Wanted, str] = {
    "log": "A table's or tournament's audit page has its log to download",
    "record": 'A record is plain text that opens with a line such as "rules: gin"',
    "receipts": "The shield at your table has your receipts to download",
    "proof": "A finished table has one at /v1/tables/ID/proof",
    "game": "The menu of a table's replay has its log and its game record to download",
}
# What each is, and what to do with it. Without advice, the user is told where the right file comes from.
_WORDS: dict[FileKind, tuple[str, str]] = {
    "log": ("a log", "Give it to `meldhall verify` or `meldhall replay`"),
    "bundle": ("a log with its receipts and proof", "Give it to `meldhall verify` by itself"),
    "proof": ("a proof from a ledger", "Hold it against the game's log: `meldhall verify LOG --proof FILE`"),
    "record": ("a game record", "Give it to `meldhall check` or `meldhall replay`"),
    "receipts": (
        "a file of receipts",
        "They are single entries of a game, to hold against its log: `meldhall verify LOG --receipt FILE`",
    ),
    "reshaped_log": (
        "a log's entries as an array or as indented JSON",
        "A log has one JSON object on each line: download it again, and do not reformat it",
    ),
    "empty": ("an empty file", ""),
    "backup": (
        "a server's backup",
        "Keep it secret: `meldhall restore` loads it, and `meldhall export` gives its logs",
    ),
    "store": ("a SQLite database", "From a server's store, `meldhall export ID` gives a log"),
    "key": ("a key", "A server's public key goes after `--key`, and its own key files must stay secret"),
    "problem": ("a server's error message", "The download failed: try it again"),
    "json": ("some other JSON", ""),
    "web_page": ("a saved web page", ""),
    "picture": ("a picture or a video", ""),
    "spreadsheet": ("a spreadsheet", "A list of entrants goes to a tournament's console"),
    "document": ("a PDF or a word processor's document", "If it holds a game record, save that as plain text"),
    "gzip": ("a compressed file", "Unpack it first"),
    "zip": ("a compressed file", "Unpack it first"),
    "archive": ("an archive or a compressed file", "Unpack it first"),
    "wide_text": ("text in UTF-16 or UTF-32", "Open it in an editor and save it as UTF-8"),
    "binary": ("a file that is not text", ""),
    "text": ("some other text", ""),
}
_SIGNATURES: dict[FileKind, bytes] = {
    "bundle": rb'(\xef\xbb\xbf)?\s*\{\s*("(receipts|proof|vkey|witnesses)"[^\n]*)?"meldhall_bundle"',
    "proof": rb"(\xef\xbb\xbf)?\s*c2sp\.org/tlog-proof@",
    "gzip": rb"\x1f\x8b",
    "archive": rb"BZh\d1AY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar(\0|  \0)",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|\0...ftyp|BM....\0\0\0\0|II\*\0|MM\0\*|\x1aE\xdf\xa3",
    "document": rb"%PDF-|\{\\rtf",
    "store": rb"SQLite format 3\0",
    "web_page": rb"bplist00.*WebMainResource|From: <Saved by ",
}
_WIDE = {  # UTF-32's marks come first, as one of them starts with UTF-16's
    "utf-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "utf-16-le": rb"([\t-~]\0){2}",
    "utf-16-be": rb"(\0[\t-~]){2}",
}
_ENTRY_FIELD = rb'\{\s*"(stream|seq|at|by|type|v|data|hash|key|sig|secret)"\s*:'
_RECORD_LINE = re.compile(rb"(?:\A|[\r\n])[ \t]*(?:(?:rules|players)[ \t]*:|hand[ \t]*[\r\n])", re.IGNORECASE)


class _Entry(Struct):
    stream: str
    seq: int
    by: str
    sig: str | None = None
    secret: Raw = Raw()


def kind_of_file(head: bytes) -> FileKind:
    """`head` is the file's first `HEAD` bytes, or all of it. A damaged log is a log, and an illegal record a record."""
    head = head[:HEAD]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_kind(head)
    if head.startswith(b"\xd0\xcf\x11\xe0"):  # the container of the older Office files
        return "document" if "WordDocument".encode("utf-16-le") in head else "spreadsheet"
    if wide_encoding(head):
        return "wide_text"
    text = head.removeprefix(codecs.BOM_UTF8).strip()
    if not text:
        return "empty" if len(head) < HEAD else "text"
    if text.startswith(b"{") or re.match(rb'\[\s*([\[\]{"]|\Z)', text):
        return _json_kind(text, is_whole=len(head) < HEAD)
    return _text_kind(text)


def wide_encoding(head: bytes) -> str | None:
    return next((encoding for encoding, start in _WIDE.items() if re.match(start, head)), None)


def is_wrapped(head: bytes) -> bool:
    """Whether there may be something to unpack. It looks at a few bytes only, so it costs next to nothing."""
    return head.startswith((b"\x1f\x8b", b"PK")) or wide_encoding(head) is not None


def wrong_file(kind: FileKind, wanted: Wanted) -> str:
    """What the file is, that it is not what is wanted, and what to do."""
    name, advice = _WORDS[kind]
    return f"This is {name}, not {_WANTED[wanted]}. {advice or _WHERE_FROM[wanted]}"


def _zipped_kind(head: bytes) -> FileKind:
    """Office files are zips too, told by the names of their parts."""
    if re.search(rb"xl/(workbook|worksheets/|_rels/)|opendocument\.spreadsheet|Index/Tables/", head):
        return "spreadsheet"
    if re.search(rb"word/(document|_rels/)|ppt/(slides|_rels)/|vnd\.oasis\.opendocument|Index/Document\.iwa", head):
        return "document"
    return "zip"


def _json_kind(text: bytes, is_whole: bool) -> FileKind:
    first = text.partition(b"\n")[0].strip()
    if re.search(rb'(?<!\\)"meldhall_backup":', first) and not re.match(_ENTRY_FIELD, first):
        return "backup"
    if re.match(rb'\{\s*"type":\s*"about:blank"', text):
        return "problem"
    if is_whole and _are_receipts(_entries(text), on_lines=first.startswith(b"{") and first != b"{"):
        return "receipts"
    if not all(name in text for name in (b'"stream"', b'"seq"', b'"hash"', b'"by"')):
        return "log" if re.match(_ENTRY_FIELD, first) and not first.endswith(b"}") else "json"  # it may be cut short
    if text.startswith(b"[") or first == b"{":
        return "reshaped_log" if re.match(rb"\[?\s*" + _ENTRY_FIELD, text) else "json"
    return "json" if re.match(rb'\{\s*"(table|seq)":.*?"(steps|entries)":\s*\[', first) else "log"


def _entries(text: bytes) -> list[_Entry]:
    """None unless the text is nothing but entries."""
    try:
        if text.startswith(b"["):
            return msgspec.json.decode(text, type=list[_Entry])
        return msgspec.json.Decoder(_Entry).decode_lines(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return []


def _are_receipts(entries: list[_Entry], on_lines: bool) -> bool:
    """A log that lost entries must not pass for receipts, so any run that a log could hold counts as a log."""
    if not entries or not all(entry.sig and not entry.secret for entry in entries):
        return False
    if not on_lines:
        return True
    if entries[0].seq == 1 and all(after.seq in (1, before.seq + 1) for before, after in pairwise(entries)):
        return False
    # A browser keeps two. A log with a score has moves as well, and those are unsigned.
    return len(entries) <= 2 or any(entry.by == "scoring" for entry in entries)


def _text_kind(text: bytes) -> FileKind:
    if re.match(rb"<(!doctype|html|head|body|meta|pre|svg|\?xml|!--)", text, re.IGNORECASE):
        if re.search(rb"<Workbook|opendocument\.spreadsheet", text):
            return "spreadsheet"
        return "picture" if re.match(rb"(<\?xml[^>]*>\s*)?<svg", text) else "web_page"
    if _RECORD_LINE.search(text):
        return "record"
    if b'\n{"stream":' in text:  # with something else above it
        return "log"
    if b"\0" in text:
        return "binary"
    if re.fullmatch(rb"[0-9a-fA-F]{64}", text):
        return "key"
    rows = [row for row in text.splitlines()[:20] if row.strip() and not row.lstrip().startswith(b"#")]
    if len(rows) > 1 and any(all(mark in row for row in rows) for mark in (b",", b";", b"\t")):
        return "spreadsheet"
    return "text"
