"""A witness by its protocol, and a server with witnesses that are sound, down, slow or lying."""

import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest
from structlog.testing import capture_logs

from meldhall.audit import verify
from meldhall.ledger.checkpoints import log_key, signed_checkpoint
from meldhall.ledger.notes import WITNESS_KEY, NoteKey
from meldhall.ledger.witnessing import Submission, Witness, read_cosignature
from meldhall.log.signatures import SigningKey
from meldhall_services.gateway.ledger import cosigning
from meldhall_services.oversight.witness import STATE_FILE
from tests.audit.forgery import as_file
from tests.hall import eventually
from tests.ledger import reference
from tests.ledger.scenes import about, checkpoint, club, command, finish, proof, witnessing

SERVER = SigningKey(bytes(32))
VKEY = str(log_key("meldhall/test", SERVER.key))
LEAVES = reference.made_up(9)
FORKED = [*LEAVES[:2], *reference.made_up(7, 100)]
ABSENT = NoteKey("absent.example/w", WITNESS_KEY, SERVER.key)


def submission(old, leaves, origin="meldhall/test", signer=SERVER):
    signed = signed_checkpoint(origin, len(leaves), reference.root(leaves), signer)
    return Submission(old, tuple(reference.consistency(min(old, len(leaves)), leaves)), signed)


async def submit(witness, body):
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:
        return await http.post(f"{witness.url}/add-checkpoint", content=body if isinstance(body, bytes) else str(body))


async def cosigned(hall, *witnesses):
    """Waits until they have all cosigned the latest checkpoint."""

    async def look():
        latest = await checkpoint(hall)
        return all(latest.signature_of(witness.key) for witness in witnesses)

    await eventually(look)


async def test_a_witness_cosigns_what_extends_its_last_checkpoint_and_remembers_that(tmp_path):
    async with witnessing(tmp_path, VKEY) as witness:
        for asked in (
            submission(0, []),
            submission(0, LEAVES[:3]),
            submission(3, LEAVES[:3]),
            submission(3, LEAVES[:5]),
        ):
            assert read_cosignature((await submit(witness, asked)).content, witness.key, asked.checkpoint)
    async with witnessing(tmp_path, VKEY) as again:
        answer = await submit(again, submission(0, LEAVES))
        assert (answer.status_code, answer.headers["content-type"], answer.text) == (409, "text/x.tlog.size", "5\n")
        assert ((await submit(again, submission(5, LEAVES))).status_code, again.key) == (200, witness.key)


async def test_a_witness_refuses_all_else_and_is_none_the_worse(tmp_path):
    refused = [
        (422, submission(3, FORKED)),
        (409, submission(3, FORKED[:3])),
        (409, submission(2, LEAVES[:2])),
        (400, submission(3, LEAVES[:2])),
        (403, submission(3, LEAVES, signer=SigningKey(b"x" * 32))),
        (404, submission(0, LEAVES, origin="meldhall/new-era")),
        (400, b""),
        (400, b"old 3\n\xff\n\n"),
        (413, b"x" * 300_000),
    ]
    async with witnessing(tmp_path, VKEY) as witness:
        await submit(witness, submission(0, LEAVES[:3]))
        with capture_logs() as logged:
            assert [(await submit(witness, body)).status_code for _, body in refused] == [code for code, _ in refused]
        assert [line["event"][:24] for line in logged] == ["A checkpoint was refused"] * 2 + [
            "A server has begun a new"
        ]
        racing = [submit(witness, submission(3, leaves)) for leaves in (LEAVES[:5], [*LEAVES[:3], *FORKED[3:5]])]
        assert sorted(answer.status_code for answer in await asyncio.gather(*racing)) == [200, 409]


async def test_a_witness_that_has_lost_its_memory_does_not_start(tmp_path):
    async with witnessing(tmp_path, VKEY):
        pass
    (tmp_path / STATE_FILE).unlink()
    said = await command("witness", "--name", "w", "--ledger", VKEY, "--home", tmp_path, expect=1)
    assert "has witness.key but no witness.sqlite" in said


async def test_a_proof_has_the_cosignatures_of_all_that_answer_and_keeps_them_when_one_stops(
    home, tmp_path, either_store, monkeypatch
):
    async with club(home, either_store) as hall:
        vkey = (await about(hall))["vkey"]
    async with witnessing(tmp_path / "a", vkey) as one, silent() as port:
        async with witnessing(tmp_path / "b", vkey) as other:
            named = [one, other, Witness(ABSENT, f"http://127.0.0.1:{port}")]
            async with club(home, either_store, witnesses=named) as hall, club(home, either_store, witnesses=named):
                for _ in range(3):
                    [early] = await finish(hall)
                    await cosigned(hall, one, other)
        async with club(home, either_store, witnesses=named) as hall:
            [late] = await finish(hall)
            await cosigned(hall, one)
            facts, both = await about(hall), [str(one.key), str(other.key)]
            assert [witness["size"] for witness in facts["witnesses"]] == [4, 3, None]
            assert set(await hall.node.store.ledger.cosignatures(facts["origin"])) == {3, 4}
            early, late = [(as_file(await hall.log(table)), await proof(hall, table)) for table in (early, late)]
            assert [each.vkey for each in verify(early[0], proof=early[1], witnesses=both).inclusion.witnesses] == both
            assert verify(late[0], proof=late[1], witnesses=both[:1]).verdict == "verified"
            assert verify(late[0], proof=late[1], witnesses=both).failure.code == "unwitnessed"
            monitor = "monitor", hall.url, "--once", "--state", tmp_path / "monitor", "--witness"
            assert "b.example/w has cosigned the same history, at the size 3" in await command(*monitor, other.key)
            assert "shows no cosignature by absent" in await command(*monitor, ABSENT, expect=2)
            monkeypatch.setattr("meldhall_services.oversight.monitor.MOST_LAG_MINUTES", -1)
            assert "no cosignature by b.example/w for leaf 3" in await command(*monitor, other.key, expect=2)


@asynccontextmanager
async def silent(answer=None):
    """The port of a server that sends this to every request, or nothing ever."""

    async def serve(reader, writer):
        await reader.readuntil(b"=\n\n")
        writer.write(answer or b"")
        await reader.read()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1]


def answer(status, body=b""):
    return b"HTTP/1.1 %d X\r\nContent-Length: %d\r\nLocation: /elsewhere\r\n\r\n%b" % (status, len(body), body)


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        (None, "No answer in time"),
        (b"\xff\xfe nonsense\r\n\r\n", "illegal"),
        (answer(200, b"<html>Welcome</html>\n"), "a long dash"),
        (answer(200, str(ABSENT.sign(SERVER, "another text\n", 1)).encode()), "signature is false"),
        (answer(200, b"x" * 200_000), "at most 131,072 bytes"),
        (answer(409, b"-1\n"), "size must be a number"),
        (answer(409, b"99\n"), "seen another history"),
        (answer(404), "does not know this ledger's origin"),
        (answer(307), "status 307"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_witnesss_bad_answer_is_logged_in_a_sentence_and_never_served(home, monkeypatch, sent, why):
    if not sent:
        monkeypatch.setattr(cosigning, "PATIENCE", 0.05)
    with capture_logs() as logged:
        async with silent(sent) as port, club(home, witnesses=[Witness(ABSENT, f"http://127.0.0.1:{port}")]) as hall:

            async def look():
                return [line for line in logged if line["event"] == "A witness has not cosigned"]

            assert why in (await eventually(look))[0]["why"]
            assert len((await checkpoint(hall)).signatures) == 1


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("http://127.0.0.1:1", "Write a witness as VKEY@URL"),
        (f"{ABSENT}@127.0.0.1:1", "Write a witness as VKEY@URL"),
        (f"{VKEY}@http://127.0.0.1:1", "a ledger's vkey, where a witness's is wanted"),
        (f"{str(ABSENT)[1:]}@http://127.0.0.1:1", "it was mistyped"),
    ],
)
async def test_a_mistyped_witness_stops_the_server_at_its_start(home, setting, why):
    assert why in await command("serve", "--home", home, "--port", 0, "--witnesses", setting, expect=1)
