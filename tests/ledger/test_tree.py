"""The Merkle tree agrees with the reference, and each way of corrupting a proof is noticed."""

import pytest

from meldhall.ledger.tree import EMPTY_ROOT, TreeEdge, consistency_spans, extends, includes, inclusion_spans, joined
from tests.ledger import reference

LEAVES = reference.made_up(34)
ROOTS = [reference.root(LEAVES[:size]) for size in range(len(LEAVES) + 1)]
OTHER = bytes(32)
PAIRS = [(low, size) for size in range(len(ROOTS)) for low in range(size + 1)]
INCLUSIONS = [(size, ROOTS[size], n, LEAVES[n], reference.path(n, LEAVES[:size])) for n, size in PAIRS if n < size]
EXTENSIONS = [(size, ROOTS[size], n, ROOTS[n], reference.consistency(n, LEAVES[:size])) for n, size in PAIRS]

# Each takes a proof's size, root, lower number, leaf or old root, and path. None where it changes nothing.
CORRUPTIONS = {
    "a hash is changed": lambda s, r, n, x, p: p and (s, r, n, x, [*p[: n % len(p)], OTHER, *p[n % len(p) + 1 :]]),
    "the first hash is dropped": lambda s, r, n, x, p: p and (s, r, n, x, p[1:]),
    "the last hash is dropped": lambda s, r, n, x, p: p and (s, r, n, x, p[:-1]),
    "a hash is added before": lambda s, r, n, x, p: (s, r, n, x, [x, *p]),
    "a hash is added after": lambda s, r, n, x, p: (s, r, n, x, [*p, r]),
    "the hashes are reversed": lambda s, r, n, x, p: len(p) > 1 and (s, r, n, x, p[::-1]),
    "the leaf or old root is another": lambda s, r, n, x, p: (s, r, n, OTHER, p),
    "the root is another": lambda s, r, n, x, p: (x != EMPTY_ROOT or not s) and (s, OTHER, n, x, p),
    "the lower number is one more": lambda s, r, n, x, p: (s, r, n + 1, x, p),
    "the lower number is one less": lambda s, r, n, x, p: (s, r, n - 1, x, p),
    "the size is doubled": lambda s, r, n, x, p: n and (2 * s, r, n, x, p),
}


def test_a_growing_tree_has_the_references_roots_and_proofs():
    edge, stored = TreeEdge(), []

    def hashes(spans):
        return [joined([part.hash_in(stored[part.end - 1]) for part in span.complete_parts()]) for span in spans]

    for leaf, root in zip(LEAVES, ROOTS, strict=False):
        assert edge.root == root
        stored.append(edge.add(leaf))
    assert all(hashes(inclusion_spans(index, size)) == path for size, _, index, _, path in INCLUSIONS)
    assert all(hashes(consistency_spans(old, size)) == path for size, _, old, _, path in EXTENSIONS)


def test_every_true_proof_holds():
    assert all(includes(*proof) for proof in INCLUSIONS)
    assert all(extends(*proof) for proof in EXTENSIONS)


@pytest.mark.parametrize("corrupt", CORRUPTIONS.values(), ids=CORRUPTIONS)
@pytest.mark.parametrize(("holds", "proofs"), [(includes, INCLUSIONS), (extends, EXTENSIONS)], ids=["leaf", "growth"])
def test_a_corrupted_proof_fails(holds, proofs, corrupt):
    corrupted = [changed for proof in proofs if (changed := corrupt(*proof))]
    assert len(corrupted) > 400
    assert [proof for proof in corrupted if holds(*proof)] == []


def test_an_inner_node_cannot_pass_for_a_leaf():
    children = reference.root(LEAVES[:1]) + reference.root(LEAVES[1:2])
    assert not includes(2, ROOTS[4], 0, children, [reference.root(LEAVES[2:4])])
