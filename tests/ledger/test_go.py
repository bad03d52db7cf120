"""Go's `sumdb/note` and `sumdb/tlog` accept what a server gives out, and refuse it once it is corrupted."""

import asyncio
import json
import os
import shutil
import subprocess
from base64 import b64encode
from itertools import combinations_with_replacement
from pathlib import Path

import pytest
from msgspec.structs import replace
from platformdirs import user_cache_path

from infra.programs import programs
from meldhall.ledger.checkpoints import log_key
from meldhall.ledger.proofs import read_proof
from meldhall.ledger.witnessing import Submission
from meldhall.log.signatures import SigningKey
from meldhall.reading.ledger import consistency_path
from tests.hall import eventually
from tests.ledger.padding import pad
from tests.ledger.scenes import about, checkpoint, club, command, finish, proof, witnessing

pytestmark = [pytest.mark.soak, pytest.mark.timeout(900)]

GO = "go-nocgo=1.25"
# A game gets each of these indexes: on both sides of the end of a tile of each level, and in the tile x001/000.
INDEXES = (*range(9), 255, 256, 257, 65_535, 65_536, 256_003)
NO_PROOF = "invalid transparency proof"


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    """Gives Go's verdict on each case. The packages are the copy with which Go itself checks modules."""
    root, folder = programs([GO]) / "go", tmp_path_factory.mktemp("go")
    shutil.copytree(root / "src/cmd/vendor/golang.org/x/mod", folder / "src/golang.org/x/mod")
    cache = user_cache_path("meldhall") / "go-build"
    env = {"GOROOT": root, "GOPATH": folder, "GOCACHE": cache, "GO111MODULE": "off", "CGO_ENABLED": "0"}
    build = [root.parent / "bin/go", "build", "-o", folder / "judge", Path(__file__).parent / "go/judge.go"]
    subprocess.run(build, env=os.environ | env, check=True)

    async def verdicts(*cases):
        said = await asyncio.to_thread(subprocess.check_output, folder / "judge", input=json.dumps(cases), text=True)
        return said.splitlines()

    return verdicts


class Cases:
    def __init__(self, hall, vkey):
        self._hall = hall
        self._vkey = vkey

    def of(self, kind, text, **more):
        return {"kind": kind, "vkey": self._vkey, "text": str(text), **more}

    async def submission(self, old, new):
        """As a witness is sent it."""
        return Submission(old.size, await consistency_path(self._hall.node.store, old.size, new.size), new)

    def tiles(self, signed, indexes, **replaced):
        replaced = {path: b64encode(data).decode() for path, data in replaced.items()}
        return self.of("tiles", signed, url=f"{self._hall.url}/v1/ledger", indexes=indexes, replaced=replaced)


def flipped(data, at=0):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def wrong_paths(path):
    changed = [(*path[:n], flipped(path[n]), *path[n + 1 :]) for n in range(len(path))]
    return [*changed, path[1:], path[:-1], (*path, path[-1]), path[::-1]]


async def test_go_accepts_every_checkpoint_proof_and_tile(go, home, either_store):
    async with club(home, either_store, rate_limits=False) as hall:
        cases = Cases(hall, (await about(hall))["vkey"])
        tables, checkpoints, asked = [], [], [cases.of("checkpoint", await checkpoint(hall))]
        for index in INDEXES:
            await pad(hall.node.store, index)
            tables += await finish(hall)
            checkpoints.append(await checkpoint(hall))
            asked += [cases.of("proof", (await proof(hall, table)).decode()) for table in tables]
        assert [read_proof(await proof(hall, table)).index for table in tables] == list(INDEXES)
        for old, new in combinations_with_replacement(checkpoints, 2):
            asked.append(cases.of("consistency", await cases.submission(old, new), old=str(old)))
        asked += [cases.tiles(each, [index for index in INDEXES if index < each.size]) for each in checkpoints]
        assert await go(*asked) == ["ok"] * len(asked)


async def test_go_accepts_a_cosigned_proof_and_a_new_eras_under_its_own_vkey_alone(go, home, tmp_path):
    async with club(home) as hall:
        [table], first = await finish(hall), Cases(hall, vkey := (await about(hall))["vkey"])
    async with witnessing(tmp_path / "rivals", vkey) as witness, club(home, witnesses=[witness]) as hall:

        async def cosigned():
            found = read_proof(await proof(hall, table))
            return found.checkpoint.signature_of(witness.key) and found

        assert await go(first.of("proof", await eventually(cosigned))) == ["ok"]
    await command("annul", "--home", home, "--author", "Dee Rector", "--reason", "A drill")
    async with club(home) as hall:
        second, later = Cases(hall, (await about(hall))["vkey"]), (await proof(hall, table)).decode()
    assert await go(second.of("proof", later), first.of("proof", later)) == ["ok", "note has no verifiable signatures"]


async def test_go_refuses_each_corruption(go, home):
    async with club(home, rate_limits=False) as hall:
        cases = Cases(hall, (await about(hall))["vkey"])
        await pad(hall.node.store, 300)
        [table], old = await finish(hall), await checkpoint(hall)
        await pad(hall.node.store, 700)
        true = read_proof(await proof(hall, table))
        new, [signature] = true.checkpoint, true.checkpoint.signatures
        submission = await cases.submission(old, new)

        async def refused(why, *asked):
            assert [why in verdict for verdict in await go(*asked)] == [True] * len(asked)

        async def with_tile(path, at):
            data = (await hall.http.get(f"/v1/ledger/tile/{path}")).raise_for_status().content
            return cases.tiles(new, [256], **{path: flipped(data, at)})

        sound = cases.of("proof", true), cases.of("consistency", submission, old=str(old)), cases.tiles(new, [256])
        assert await go(*sound) == ["ok"] * 3

        stranger = SigningKey(b"x" * 32)
        forged = [
            replace(new, text=new.text.replace("\n700\n", "\n701\n")),
            replace(new, text=new.text.replace(b64encode(new.root).decode(), b64encode(old.root).decode())),
            replace(new, signatures=(replace(signature, data=flipped(signature.data)),)),
            replace(new, signatures=old.signatures),
        ]
        await refused("invalid signature", *(cases.of("checkpoint", each) for each in forged))
        strangers = replace(new, signatures=(log_key(new.origin, stranger.key).sign(stranger, new.text),))
        await refused("no verifiable signatures", cases.of("checkpoint", strangers))

        proofs = [replace(true, leaf=flipped(true.leaf)), replace(true, index=301), replace(true, checkpoint=old)]
        proofs += [replace(true, path=path) for path in wrong_paths(true.path)]
        await refused(NO_PROOF, *(cases.of("proof", each) for each in proofs))

        submissions = [replace(submission, path=path) for path in wrong_paths(submission.path)]
        await refused(NO_PROOF, *(cases.of("consistency", each, old=str(old)) for each in submissions))

        await refused("inconsistent tile", await with_tile("1/000.p/2", 0), await with_tile("0/002.p/188", 0))
        await refused(NO_PROOF, await with_tile("entries/001", 10))
        assert await go(await with_tile("0/001", 32)) != ["ok"]
