"""`meldhall verify` with a proof, and with a bundle."""

import gzip
import json

import pytest

from meldhall.audit import verify
from meldhall.ledger.checkpoints import log_key, signed_checkpoint
from meldhall.ledger.leaves import tag_of
from meldhall.ledger.notes import WITNESS_KEY, NoteKey
from meldhall.ledger.proofs import Proof
from meldhall.log.signatures import SigningKey
from tests.audit import games
from tests.audit.forgery import PRIVATE, as_file, canonical, public_key, resigned
from tests.cli.inline import meldhall
from tests.ledger import reference

RIVAL = SigningKey(b"r" * 32)
WITNESS = NoteKey("rival.example/w", WITNESS_KEY, RIVAL.key)
LOG = games.short()
LEAF = {name: LOG[-1][name] for name in ("stream", "seq", "hash", "at")} | {"type": "table", "rules": "vegas"}
LEAF |= {"places": LOG[-1]["data"]["places"], "players": [None, None], "bots": [None, "greedy"], "rated": False}


def proof_of(leaf=LEAF, private=PRIVATE, index=2, cosigner=RIVAL):
    leaves = [*reference.made_up(2), canonical(leaf), *reference.made_up(2)]
    checkpoint = signed_checkpoint("meldhall/test", 5, reference.root(leaves), SigningKey(private))
    checkpoint = checkpoint.adding([WITNESS.sign(cosigner, checkpoint.text, 1_800_000_000)] if cosigner else [])
    return str(Proof(leaves[2], index, tuple(reference.path(2, leaves)), checkpoint))


def bundle_of(log=LOG, **fields):
    first = {"meldhall_bundle": 1, "receipts": [LOG[-1]], "proof": proof_of(), "witnesses": [str(WITNESS)]}
    return (
        json.dumps(first | {"vkey": str(log_key("meldhall/test", public_key()))} | fields).encode()
        + b"\n"
        + as_file(log)
    )


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log").write_bytes(as_file(LOG))
    (tmp_path / "proof").write_text(proof_of(), "utf-8")
    (tmp_path / "bundle").write_bytes(bundle_of())
    return tmp_path


def test_the_report_says_where_the_game_is_and_whose_word_there_is_for_it(files):
    unchecked = meldhall("verify", "log", "--proof", "proof").output
    assert f"{LEAF['stream']} is leaf 2 of the 5 in the ledger meldhall/test" in unchecked
    assert "in the name of rival.example/w too, which was not checked" in unchecked
    assert "name a witness that you trust with --witness" in meldhall("verify", "bundle").output
    checked = meldhall("verify", "log", "--proof", "proof", "--witness", WITNESS, "--key", public_key()).output
    assert ("rival.example/w, which you trust" in checked, "name a witness" in checked) == (True, False)
    found = json.loads(meldhall("verify", "bundle", "--json").output)["inclusion"]
    assert found["witnesses"] == [{"name": WITNESS.name, "vkey": str(WITNESS), "time": 1_800_000_000, "trusted": False}]
    assert "inclusion" not in json.loads(meldhall("verify", "log", "--json").output)


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.rstrip(),
        lambda data: b"\n" + data.replace(b"\n", b" \n") + b"\n\n",
        gzip.compress,
    ],
    ids=["notepad", "powershell", "no last line end", "blanks", "gzip"],
)
def test_a_proof_and_a_bundle_are_read_as_people_save_them(files, saved):
    for name in ("proof", "bundle"):
        (files / name).write_bytes(saved((files / name).read_bytes()))
    assert "is leaf 2" in meldhall("verify", "log", "--proof", "proof").output
    assert "1 receipt" in meldhall("verify", "bundle", "--witness", WITNESS).output


def test_a_bundle_is_replayed_and_imported_as_its_log(files):
    assert meldhall("replay", "bundle").stdout == meldhall("replay", "log").stdout
    assert "Imported 1" in meldhall("import", "bundle", "--home", "home").output


def test_files_that_are_mixed_up_are_named(files):
    assert "This is a proof from a ledger, not a log" in meldhall("verify", "proof", expect=1).output
    assert "This is a log, not a proof" in meldhall("verify", "log", "--proof", "log", expect=1).output
    assert "No such file" in meldhall("verify", "log", "--proof", "absent", expect=1).output
    assert "A vkey is a name" in meldhall("verify", "bundle", "--witness", "rival", expect=1).output
    assert "there is no proof" in meldhall("verify", "log", "--witness", WITNESS, expect=1).output
    meldhall("verify", "log", "log", "--proof", "proof", expect=2)


OTHER_HISTORY = resigned([entry | {"at": entry["at"] + 1} for entry in LOG])
UNLISTED = {"type": "unlisted", "tag": tag_of(LEAF["stream"]), "hash": LEAF["hash"], "at": LEAF["at"]}
OUTCOMES = {
    "no proof yet": ({"proof": None, "vkey": None, "receipts": []}, "verified"),
    "an unlisted game": ({"proof": proof_of(UNLISTED)}, "verified"),
    "newer fields": ({"proof": proof_of(LEAF | {"mood": 1}), "more": 1}, "verified"),
    "no cosignature": ({"proof": proof_of(cosigner=None)}, "verified"),
    "a later key": ({"proof": proof_of(private=b"r" * 32), "vkey": str(log_key("x", RIVAL.key))}, "flagged"),
    "a newer bundle": ({"meldhall_bundle": 2}, "unsupported"),
    "receipts that are text": ({"receipts": "none"}, "malformed"),
    "a receipt that is no entry": ({"receipts": [{}]}, "malformed"),
    "another history": ({"log": OTHER_HISTORY}, "receipt"),
    "another history without receipts": ({"log": OTHER_HISTORY, "receipts": []}, "wrong_leaf"),
    "a log that is cut": ({"log": LOG[:-1], "receipts": []}, "wrong_leaf"),
    "another game's proof": ({"proof": proof_of(LEAF | {"stream": "t-other"})}, "wrong_leaf"),
    "another unlisted history": ({"proof": proof_of(UNLISTED | {"hash": "0" * 64})}, "wrong_leaf"),
    "zero for false": ({"proof": proof_of(LEAF | {"rated": 0})}, "wrong_leaf"),
    "another index": ({"proof": proof_of(index=3)}, "bad_proof"),
    "a stranger's checkpoint": ({"proof": proof_of(private=b"x" * 32)}, "bad_proof"),
    "a false cosignature": ({"proof": proof_of(cosigner=SigningKey(PRIVATE))}, "bad_proof"),
    "a proof that is cut": ({"proof": proof_of()[:90]}, "bad_proof"),
    "half a surrogate pair": ({"proof": proof_of() + "\ud800"}, "bad_proof"),
    "a damaged vkey": ({"witnesses": ["rival"]}, "bad_proof"),
}


@pytest.mark.parametrize(("fields", "outcome"), OUTCOMES.values(), ids=OUTCOMES)
def test_a_bundles_outcome(fields, outcome):
    report = verify(bundle_of(**fields))
    assert (report.failure.code if report.failure else report.verdict) == outcome


def test_a_fault_in_a_bundles_log_is_given_by_its_line_in_the_file():
    log = [*LOG[:3], LOG[3] | {"at": 1}, *LOG[4:]]
    assert (verify(as_file(log)).failure.line, verify(bundle_of(log)).failure.line) == (4, 5)
