"""The pages' readers of the ledger's texts take what Python's take, and refuse the rest in a sentence."""

import re
from random import Random

import pytest

from meldhall.audit.inclusion import _as_served
from meldhall.ledger.checkpoints import read_checkpoint
from meldhall.ledger.fields import Malformed
from meldhall.ledger.notes import WITNESS_KEY, read_vkey
from meldhall.ledger.proofs import read_proof
from tests.ledger.test_formats import CHECKPOINT, COSIGNATURE, PROOF, ROOT, WITNESS, mutated
from tests.web.node import run

# By the name in JavaScript: its module, a sound text, and Python's reader.
READERS = {
    "readCheckpoint": ("fair/checkpoint.js", CHECKPOINT, read_checkpoint),
    "readProof": ("fair/proof.js", PROOF, lambda data: read_proof(_as_served(data))),
    "readVkey": ("fair/checkpoint.js", WITNESS, lambda data: read_vkey(data.decode(), WITNESS_KEY)),
}
SENTENCE = r"[^\x00-\x1f\x7f-\x9f\u2028-\u202e]{15,200}\."
# Anything but a `Fault` ends the program.
REFUSALS = f"""async (module, [name, texts]) => {{
    const refusals = [];
    for (const text of texts) {{
        try {{
            await module[name](text, {WITNESS_KEY});
            refusals.push(null);
        }} catch (error) {{
            if (error.code !== "bad_proof") throw error;
            refusals.push(error.message);
        }}
    }}
    return refusals;
}}"""


def refusals(name, texts):
    return run(READERS[name][0], REFUSALS, [name, texts])


def is_read(read, text):
    try:
        return bool(read(text.encode()))
    except Malformed:
        return False


@pytest.mark.parametrize("runs", [1_500, pytest.param(100_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", READERS)
def test_a_mutated_text_is_read_as_python_reads_it_or_refused_in_a_sentence(name, runs):
    (_, sound, read), random = READERS[name], Random(runs)
    texts = [str(sound), *(mutated(random, str(sound).encode()).decode(errors="replace") for _ in range(runs))]
    found = refusals(name, texts)
    assert [text for text, refusal in zip(texts, found, strict=True) if is_read(read, text) == bool(refusal)] == []
    assert found[0] is None
    assert [each for each in filter(None, found) if not re.fullmatch(SENTENCE, each)] == []


def test_a_fault_in_a_proof_is_named():
    faults = [
        ("@v1", "@v2", "first line is c2sp.org/tlog-proof@v1"),
        ("extra ", "", "second line must be “extra”"),
        ("index 3", "index -3", "index must be a whole number"),
        ("index 3\n", "index 3\nAAAA\n", "must be 32 bytes in base64, and “AAAA” is not"),
        ("index 3\n", "index 3\n" + f"{ROOT}\n" * 61, "63 hashes at most"),
        ("index 3", "x" * 300_000, "256 KiB at most"),
        ("\n7\n", f"\n{2**63}\n", "size must be a whole number"),
        ("\n7\n", "\0\n7\n", "control character"),
        ("\n7", "x" * 200_000, "128 KiB at most"),
        ("— rival", "- rival", "a dash, a name and base64"),
        (str(COSIGNATURE), str(COSIGNATURE) * 100, "100 signatures at most"),
    ]
    found = refusals("readProof", [str(PROOF).replace(old, new, 1) for old, new, _ in faults])
    assert [(words, said) for (*_, words), said in zip(faults, found, strict=True) if words not in said] == []
