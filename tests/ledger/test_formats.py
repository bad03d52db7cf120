"""Checkpoints, proofs, vkeys, tiles and a witness's messages: each malformed one gets a sentence, and none a crash."""

import pickle
from base64 import b64encode
from random import Random

import pytest

from meldhall.ledger.checkpoints import log_key, read_checkpoint, signed_checkpoint
from meldhall.ledger.eras import NewEra
from meldhall.ledger.fields import Malformed
from meldhall.ledger.leaves import read_leaf
from meldhall.ledger.notes import LOG_KEY, WITNESS_KEY, NoteKey, read_vkey
from meldhall.ledger.proofs import Proof, read_proof
from meldhall.ledger.tiles import Tile, read_leaves, tile_at, write_leaves
from meldhall.ledger.witnessing import Submission, read_cosignature, read_size, read_submission
from meldhall.log.signatures import SigningKey
from tests.ledger import reference

SERVER, RIVAL = SigningKey(bytes(32)), SigningKey(b"r" * 32)
KEY, WITNESS = log_key("meldhall/test", SERVER.key), NoteKey("rival.example/w", WITNESS_KEY, RIVAL.key)
LEAVES = reference.made_up(7)
BARE = signed_checkpoint(KEY.name, 7, reference.root(LEAVES), SERVER)
COSIGNATURE = WITNESS.sign(RIVAL, BARE.text, 1_800_000_000)
CHECKPOINT = BARE.adding([COSIGNATURE])
PROOF = Proof(LEAVES[3], 3, tuple(reference.path(3, LEAVES)), CHECKPOINT)
SUBMISSION = Submission(3, tuple(reference.consistency(3, LEAVES)), BARE)
ROOT = b64encode(BARE.root).decode()

# Each reader, a sound text, and how to write what it has read.
READERS = {
    "checkpoint": (read_checkpoint, str(CHECKPOINT).encode(), lambda found: str(found).encode()),
    "proof": (read_proof, str(PROOF).encode(), lambda found: str(found).encode()),
    "submission": (read_submission, str(SUBMISSION).encode(), lambda found: str(found).encode()),
    "cosignature": (lambda data: read_cosignature(data, WITNESS, BARE), str(COSIGNATURE).encode(), None),
    "size": (read_size, b"1234\n", None),
    "vkey": (lambda data: read_vkey(data.decode(errors="surrogateescape"), LOG_KEY), str(KEY).encode(), None),
    "tile": (lambda data: read_leaves(data, 7), write_leaves(LEAVES), write_leaves),
    "leaf": (read_leaf, b'{"at":1,"bots":[null,"greedy"],"rated":false,"type":"table"}', None),
}
PIECES = [
    b"\n",
    b"\n\n",
    b"\r",
    b" ",
    b"+",
    b"=",
    b"0",
    b"-",
    b"\0",
    b"\xff",
    "— ".encode(),
    "\u2028٣".encode(),
    b"9" * 30,
]


def mutated(random, data):
    for _ in range(random.randint(1, 3)):
        at, lines = random.randrange(len(data) + 1), data.split(b"\n")
        random.shuffle(lines)
        data = random.choice(
            [
                data[:at],
                data[at:],
                data[:at] + data[at + random.randint(1, 40) :],
                data[:at] + random.choice(PIECES) + data[at + random.randint(0, 1) :],
                data[:at] + random.randbytes(1) + data[at + 1 :],
                data[:at] + data[random.randrange(at + 1) :],
                b"\n".join(lines),
            ]
        )
    return data


@pytest.mark.parametrize("runs", [2_000, pytest.param(200_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize(("read", "sound", "write"), READERS.values(), ids=READERS)
def test_a_mutated_text_is_refused_in_a_sentence_or_read_exactly(read, sound, write, runs):
    random, refusals = Random(runs), []
    read(sound)
    for data in (mutated(random, sound) for _ in range(runs)):
        try:
            found = read(data)
        except Malformed as error:
            refusals.append(error.message)
        else:
            assert not write or write(found) == data
    assert len(refusals) > runs / 4
    assert all(message.isprintable() and 15 < len(message) < 200 for message in refusals)


def test_no_mutated_proof_proves_anything_else():
    random = Random(0)
    for _ in range(2_000):
        try:
            proof = read_proof(mutated(random, str(PROOF).encode()))
        except Malformed:
            continue
        if proof.leads_to_root and proof.checkpoint.signature_of(KEY):
            assert (proof.leaf, proof.index, proof.checkpoint.text) == (PROOF.leaf, 3, BARE.text)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("checkpoint", "\n7\n", "\n07\n", "size must be a number below 2\\^63, with no sign and no leading zero"),
        ("checkpoint", "\n7\n", f"\n{2**63}\n", "size must be a number"),
        ("checkpoint", ROOT, ROOT[4:], "root must have 32 bytes, and has 29"),
        ("checkpoint", ROOT, ROOT[:-1], "root is not in base64"),
        ("checkpoint", "\n\n", "\n", "an empty line, and signatures"),
        ("checkpoint", "\n7", "\r\n7", "no control character"),
        ("checkpoint", "— rival", "- rival", "a long dash"),
        ("checkpoint", str(COSIGNATURE), str(COSIGNATURE) * 100, "at most 100 signatures"),
        ("checkpoint", "\n7", "x" * 200_000, "at most 131,072 bytes"),
        ("proof", "@v1", "@v2", "starts with the line c2sp.org/tlog-proof@v1"),
        ("proof", "extra ", "", "second line is `extra`"),
        ("proof", "index 3", "index -3", "index must be a number"),
        ("proof", "index 3\n", "index 3\nAAAA\n", "Hash 1 of the proof must have 32 bytes"),
        ("proof", "index 3\n", "index 3\n" + f"{ROOT}\n" * 61, "at most 63 hashes"),
        ("submission", "old 3", "old 8", "old size is larger"),
        ("submission", "old 3", "3", "is `old` and a size"),
        ("cosignature", "rival", "other", "no signature with the name and key of its vkey"),
        ("cosignature", str(COSIGNATURE), str(WITNESS.sign(RIVAL, "other\n", 1)), "signature is false"),
        ("cosignature", str(COSIGNATURE), "<html>OK</html>\n", "a long dash"),
        ("cosignature", str(COSIGNATURE), "", "at least one signature"),
        ("size", "1234", "many", "size must be a number"),
        ("vkey", "test", "best", "do not fit its name and key"),
        ("vkey", str(KEY), SERVER.key, "A vkey is a name, 8 hex digits and a key"),
        ("vkey", str(KEY), str(WITNESS), "a witness's vkey, where a ledger's is wanted"),
        ("leaf", '"at":1', '"at":1,"at":1', "canonical JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(name, old, new, words):
    read, sound, _ = READERS[name]
    with pytest.raises(Malformed, match=words):
        read(sound.replace(old.encode(), new.encode(), 1))


def test_unknown_signatures_and_extension_lines_are_passed_over():
    text = BARE.text + "an extension\n"
    signatures = f"— post.quantum {b64encode(bytes(5_000)).decode()}\n" * 15 + str(KEY.sign(SERVER, text))
    checkpoint = read_checkpoint(f"{text}\n{signatures}".encode())
    assert (checkpoint.size, bool(checkpoint.signature_of(KEY)), checkpoint.signature_of(WITNESS)) == (7, True, None)


def test_a_servers_signature_cannot_pass_for_a_cosignature():
    posing = NoteKey(KEY.name, WITNESS_KEY, SERVER.key)
    assert not BARE.signature_of(posing)
    assert CHECKPOINT.signature_of(WITNESS).data[:8] == (1_800_000_000).to_bytes(8)


@pytest.mark.parametrize(
    ("path", "tile"),
    [
        ("0/000", Tile(0, 0)),
        ("2/x001/x234/067.p/255", Tile(2, 1_234_067, 255)),
        ("entries/x001/000.p/1", Tile(None, 1_000, 1)),
        *((path, None) for path in ("00/000", "64/000", "0/00", "0/x000/001", "0/001/000", "0/000/", "-1/000")),
        *((f"0/000.p/{width}", None) for width in ("0", "01", "256", "257", "", "٣")),
    ],
)
def test_a_tile_has_one_path(path, tile):
    assert tile_at(path) == tile


def test_the_refusals_survive_being_sent_to_another_process():
    era, malformed = pickle.loads(pickle.dumps([NewEra("meldhall/b", 4), Malformed("Why")]))
    assert (era.code, era.origin, era.inherited, str(malformed)) == ("new_era", "meldhall/b", 4, "Why")
