"""An operator who holds every key of the server, and can write to its store, is caught."""

import pytest
from structlog.testing import capture_logs

from meldhall.audit import verify
from meldhall.ledger.leaves import tag_of
from tests.audit.forgery import as_file, resigned
from tests.hall import eventually
from tests.ledger.scenes import (
    about,
    checkpoint,
    club,
    command,
    finish,
    leaves,
    proof,
    rewrite_game,
    rewrite_ledger,
    witnessing,
)


@pytest.fixture
async def hall(home):
    async with club(home) as hall:
        await finish(hall, 3)
        yield hall


@pytest.fixture
async def monitor(hall, tmp_path):
    """One that has seen the honest ledger."""

    async def run(*flags, expect=1, state="monitor"):
        return await command("monitor", hall.url, "--once", "--state", tmp_path / state, *flags, expect=expect)

    assert "is consistent, with 3 leaves\nThe logs of 3 leaves were checked" in await run("--logs", expect=0)
    return run


async def with_another_name(hall, table):
    """A second history of the table, which verifies."""
    log = await hall.log(table)
    log[0]["data"]["seats"][0]["name"] = "Somebody else"
    forged = resigned(log)
    assert verify(as_file(forged), keys=[hall.context.key]).verdict == "verified"
    return forged


async def test_rewriting_a_finished_game_is_caught(hall, home, monitor):
    table = (await leaves(hall))[1]["stream"]
    rewrite_game(home, forged := await with_another_name(hall, table))
    failure = verify(as_file(await hall.log(table)), proof=await proof(hall, table)).failure
    assert (failure.code, failure.stream, failure.message) == (
        "wrong_leaf",
        table,
        "The ledger has another history of it",
    )
    assert f"Leaf 1: the log of {table} does not hold. The ledger has another history" in await monitor("--logs")
    assert "not have the history that leaf 1 records" in await command("verify", "--store", "--home", home, expect=1)
    assert forged[-1]["hash"] != (await leaves(hall))[1]["hash"]


async def test_rewriting_a_finished_game_and_its_leaf_is_caught(hall, home, monitor):
    table, kept = (await leaves(hall))[1]["stream"], await checkpoint(hall)
    earlier_proof = await proof(hall, table)
    rewrite_game(home, forged := await with_another_name(hall, table))
    rewrite_ledger(home, lambda old: [old[0], old[1] | {"hash": forged[-1]["hash"]}, old[2]])
    assert verify(as_file(forged), proof=await proof(hall, table)).verdict == "verified"
    assert verify(as_file(forged), proof=earlier_proof).failure.code == "wrong_leaf"
    said = await monitor()
    assert "rewritten from leaf 1 on" in said
    assert str(kept) in said
    assert str(await checkpoint(hall)) in said


@pytest.mark.parametrize(("dropped", "then"), [(0, 0), (2, 0), (1, 2)], ids=["first", "last", "and playing on"])
async def test_dropping_a_leaf_is_caught(hall, home, monitor, dropped, then):
    gone = (await leaves(hall))[dropped]["stream"]
    rewrite_ledger(home, lambda old: old[:dropped] + old[dropped + 1 :])
    await finish(hall, then)
    for _ in range(2):
        said = await monitor()
        assert f"rewritten from leaf {dropped} on" in said
        assert [gone in line for line in said.splitlines() if line.startswith("Lost")] == [True]


async def test_dropping_a_leaf_under_cover_of_a_new_era_is_caught(hall, home, monitor):
    await command("annul", "--home", home)
    rewrite_ledger(home, lambda old: old[1:])
    assert "claims the first 3 leaves of" in await monitor()


@pytest.mark.parametrize("disguise", [False, True], ids=["as it is", "as unlisted"])
async def test_entering_a_game_twice_is_caught(hall, home, monitor, disguise):
    again = (await leaves(hall))[0]
    if disguise:
        again = {"type": "unlisted", "tag": tag_of(again["stream"]), "hash": "0" * 64, "at": 1}
    rewrite_ledger(home, lambda old: [*old, again])
    assert "is entered twice: as leaves 0 and 3" in await monitor()
    assert "is entered twice: as leaves 0 and 3" in await monitor(state="a newcomer's")


@pytest.mark.parametrize("lie", [{"places": [2]}, {"rated": True}, {"bots": [None]}, {"rules": "gin"}], ids=str)
async def test_a_leaf_that_lies_about_its_game_is_caught(hall, home, monitor, lie):
    rewrite_ledger(home, lambda old: [old[0] | lie, *old[1:]])
    assert f"The ledger has a false “{min(lie)}” for it" in await monitor("--logs", state="a newcomer's")


async def test_a_leaf_without_a_game_is_caught_and_an_unknown_one_passed_over(hall, home, monitor):
    rewrite_ledger(home, lambda old: [*old, {"type": "from_the_future", "stream": old[0]["stream"]}])
    await monitor("--logs", expect=0)
    rewrite_ledger(home, lambda old: [*old, old[0] | {"stream": "t-never"}, old[0] | {"stream": "../key?"}])
    said = await monitor("--logs")
    assert "Leaf 4: the server does not give the log of t-never" in said
    assert "Leaf 5 names no stream" in said


async def test_showing_a_witness_a_fork_is_caught(hall, home, tmp_path):
    async with witnessing(tmp_path / "rival", (await about(hall))["vkey"]) as witness:
        async with club(home, witnesses=[witness]) as honest:

            async def cosigned():
                return (await checkpoint(honest)).signature_of(witness.key)

            await eventually(cosigned)
        rewrite_ledger(home, lambda old: old[1:])
        *_, table = await finish(hall, 2)
        with capture_logs() as logged:
            async with club(home, witnesses=[witness]) as forked:

                async def refused():
                    return [line for line in logged if line["event"] == "A witness has not cosigned"]

                assert "seen another history" in (await eventually(refused))[0]["why"]
                log, proved = as_file(await forked.log(table)), await proof(forked, table)
                state = "--state", tmp_path / "monitor"
                said = await command("monitor", forked.url, "--once", *state, "--witness", witness.key, expect=1)
    assert "A checkpoint was refused" in [line["event"] for line in logged]
    assert verify(log, proof=proved).verdict == "verified"
    assert verify(log, proof=proved, witnesses=[str(witness.key)]).failure.code == "unwitnessed"
    assert "The cosignature in the name of rival.example/w is false" in said
