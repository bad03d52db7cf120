"""`python -m tests.release.make_format_2 FOLDER` keeps every stored shape that is new in the second release.

A server is used by its routes and commands, with a witness, a monitor and a bot beside it. The folder gets a store of
each kind, a backup, a dataset, what the routes gave out, and the files of those three.
"""

import asyncio
import gzip
import json
import sys
from hashlib import sha256
from pathlib import Path

from infra.postgres import Postgres
from infra.scratch import scratch_folder
from meldhall import client
from meldhall.bots import strategy
from meldhall.system.clocks import wall_clock
from meldhall_services.cli.play.account.kept import AccountFile
from meldhall_services.runtime.keys import FILES, load_keys, restore_keys
from meldhall_services.runtime.settings import SQLITE_FILE
from tests.audit import house_games, signed_games
from tests.audit.forgery import as_file
from tests.clubs.secretary import Secretary
from tests.gateway.scenes import BOTS, Evening
from tests.hall import as_bearer, eventually, open_hall
from tests.ledger.scenes import about, checkpoint, command, finish, proof, witnessing
from tests.moderation.operating import Operator, report
from tests.packing.scenes import flags, short_match
from tests.players.people import CLOCK, Person, leaf_of, resign, seated
from tests.ratings.scenes import beat, folded, get
from tests.release.make_format import dump, require_new
from tests.rules.random_play import EVERY_HOUSE_RULE


async def accounts(hall):
    """Ann, whose devices and secret have changed; Bo; and the tokens that no longer work."""
    ann = await Person.sign_up(hall.http, "Ann", signs=True)
    bo, cy = await Person.sign_up(hall.http, "Bo"), await Person.sign_up(hall.http, "Cy")
    await ann.post("/v1/account/sign-out", {"everywhere": True})
    first, phone = ann, await ann.other_device()
    await phone.post("/v1/account/sign-out", {})
    ann = await ann.other_device()
    await bo.post("/v1/account/key", {"login": bo.login, "key": ann.key.key})
    for player, blocked in (bo, True), (cy, True), (bo, False):
        await ann.post("/v1/account/blocks", {"player": player.id, "blocked": blocked})
    await cy.post("/v1/account/close", {"login": cy.login})
    return ann, bo, [first.token, phone.token, cy.token]


async def moderation(hall, ann):
    """Every act, a closed report and an open one. Returns a masked name's table, which is hidden too."""
    operator, troll = Operator(hall), await Person.sign_up(hall.http, "Troll")
    await beat(hall, troll, ann)
    table, _ = await hall.seated("gin", ["Grobnik", "Di"])
    for name in "Grobnik", "Di":
        (await report(hall, name=name, where=table, note="See the name")).raise_for_status()
    (await operator.close((await operator.case_of("Grobnik"))["id"])).raise_for_status()
    for subject, acts in [
        ("Grobnik", "mask unmask mask"),
        (table, "end hide show hide"),
        ("Troll", "suspend reinstate suspend strike"),
    ]:
        for act in acts.split():
            await operator.act(act, subject)
    await proof(hall, table)
    return table


async def club(hall, ann):
    """Every change to a club, and a whole season with real cards."""
    secretary = await Secretary.found(hall, ["Ann", "Bo", "Bob", "Cy", "Di"])
    season = await secretary.season(by="place")
    member = (await secretary.post("claim", {"account": ann.token}, await secretary.link(1)))["token"]
    event = await secretary.evening(season, ["Ann", "Bo", "Guest"], absentees_last=True)
    dropped = (await secretary.event(season))["id"]
    await eventually(lambda: secretary.table(season))
    for route, body in [
        ("name", {"name": "The Corner Club"}),
        ("secretaries", {"name": "Tess"}),
        (f"events/{dropped}/drop", {"reason": "Snow"}),
        (f"events/{event}/guests", {"player": 3, "member": 4}),
        ("members/2/name", {"name": "Boris"}),
        ("members/4/link", None),
        ("members/5/leave", None),
    ]:
        await secretary.post(route, body)
    await secretary.evening(season, ["Bob", "Ann"])
    await secretary.post("merge", {"keep": 2, "merge": 3})
    await secretary.post(f"seasons/{season}/end")
    await secretary.proof(season)
    own = {"id": secretary.id, "token": secretary.token, "member": member, "season": season}
    return own | {"table": await secretary.table(season)}


async def rated_evening(hall, ann, bo):
    """It is seeded by the server's ratings, and still takes entries."""
    names = [{"name": "Ann"}, {"name": "Bo"}]
    evening = await Evening.open(hall, names, rules="gin", options={}, rated=True, clock=CLOCK, server_ratings=True)
    for person, link in zip((ann, bo), await evening.links(), strict=True):
        await person.post(f"{evening.path}/claim", {"account": person.token}, link.partition("#")[2])
    await evening.direct("rulings", {"type": "link_reissued", "player": 2, "author": "Dee", "reason": "Lost"})
    return evening.id


async def sought(hall, ann, bo):
    """A seek that was met, and whose match is over."""
    seeks = [await person.seek() for person in (ann, bo)]
    (table, token), _ = [await seek.sit() for seek in seeks]
    await hall.until(table, lambda view: view["hand_number"])
    await resign(hall, table, token)
    return {"id": seeks[0].id, "token": seeks[0].token}


async def invited_again(hall):
    """The host replaces the invitation of somebody who has sat."""
    created, guest = await hall.create("gin"), Person(hall.http, "Guest")
    table = created["id"]
    await guest.sit(table, created["seats"][0]["invitation"])
    again = await guest.post(f"/v1/tables/{table}/invitations", {"seat": 0}, created["host"])
    token = await guest.sit(table, again["invitation"])
    await guest.sit(table, created["seats"][1]["invitation"])
    await hall.until(table, lambda view: view["hand_number"])
    await resign(hall, table, token)


async def interrupted_bot(hall, folder):
    """A bot's account and seat, after a signed turn and then a new secret."""
    account = await client.sign_up(hall.url, "Robot", client.AccountSecret.draw(), bot=True)
    created = await hall.create("gin", ["Robot", BOTS[0]], options={"max_hands": 1})
    link = f"{hall.url}/tables/{created['id']}#{created['seats'][0]['invitation']}"

    def on_frame(frame):
        if any(entry.type == "discarded" and b'"signed"' in bytes(entry.data) for entry in frame.entries):
            playing.cancel()

    playing = asyncio.create_task(
        client.play(link, strategy("greedy"), account=account, folder=folder / "seats", on_frame=on_frame)
    )
    await asyncio.wait([playing])
    assert playing.cancelled(), playing.result()
    await hall.until(created["id"], lambda view: view["to_move"] == 0)
    await account.replace_secret(client.AccountSecret.draw())
    AccountFile(hall.url, folder).keep(account)
    return {"url": hall.url, "table": created["id"]}


async def play_all(hall, home, folder):
    """What a test needs to know, and the paths whose answers are kept."""
    ann, bo, revoked = await accounts(hall)
    signed, _ = await short_match(hall, 4)
    await command("pack", "--older-than", "0", *flags(home))
    rated = await beat(hall, ann, bo)
    unlisted, tokens = await seated(hall, [ann, bo], "500", options=EVERY_HOUSE_RULE["500"], unlisted=True)
    await resign(hall, unlisted, tokens[1])
    await leaf_of(hall, unlisted)
    [erased], gone = await finish(hall), await Person.sign_up(hall.http, "Gone")
    await gone.post("/v1/account/close", {"login": gone.login})
    for stream in erased, gone.id:
        await command("erase", stream, "--reason", "A demand", "--yes", *flags(home))
    await invited_again(hall)
    known = {
        "met": await sought(hall, ann, bo),
        "ann": {"id": ann.id, "token": ann.token, "login": ann.login},
        "bo": {"id": bo.id, "token": bo.token},
        "revoked": revoked,
        "packed": signed,
        "erased": erased,
        "hidden": await moderation(hall, ann),
        "club": await club(hall, ann),
        "bot": await interrupted_bot(hall, folder / "bot"),
    }
    evening, season = await rated_evening(hall, ann, bo), known["club"]["season"]
    known["answers"] = {
        "signed.jsonl": f"/v1/tables/{signed}/log",
        "rated.jsonl": f"/v1/tables/{rated}/log",
        "unlisted.rummy": f"/v1/tables/{unlisted}/record",
        "own-games.jsonl": "/v1/account/games/log",
        "season.jsonl": f"/v1/seasons/{season}/log",
        "rated-evening.jsonl": f"/v1/tournaments/{evening}/log",
    }
    board = await folded(hall, strikes=1)
    known["answers"] |= {
        "leaves.tile": f"/v1/ledger/tile/entries/000.p/{board['size']}",
        "hashes.tile": f"/v1/ledger/tile/0/000.p/{board['size']}",
    }
    known["ratings"] = (await get(hall, "/v1/players/Ann"))["ratings"]
    return known


async def beside_the_entries(home, database_url, witness_home, known):
    """Adds what no backup holds: seeks, cosignatures and projections. Returns a checkpoint and a proof."""

    def server(**more):
        return open_hall(home, database_url, keys=load_keys(home), now=lambda: known["at"], **more)

    async with server() as hall:
        vkey = (await about(hall))["vkey"]
    async with witnessing(witness_home, vkey) as witness, server(witnesses=[witness]) as hall:
        known["witness"], known["seeks"] = str(witness.key), []
        for path, body in [
            ("/v1/seeks", {"rules": "indian", "seats": 6}),
            ("/v1/challenges", {"player": known["ann"]["id"], "rules": "gin"}),
            ("/v1/seeks", {"rules": "basic", "rated": False, "name": "Guest"}),
        ]:
            headers = as_bearer("name" not in body and known["bo"]["token"]) | {"Idempotency-Key": "0" * 32}
            known["seeks"].append((await hall.http.post(path, json=body, headers=headers)).raise_for_status().json())
        await folded(hall, strikes=1)

        async def cosigned():
            return (latest := await checkpoint(hall)).signature_of(witness.key) and latest

        return await eventually(cosigned), await proof(hall, known["packed"])


async def make_all(folder, scratch, postgres):
    home, files = folder / "home", {}
    restore_keys(home, {name: sha256(name.encode()).hexdigest() for name in FILES})
    async with open_hall(home, keys=load_keys(home), rate_limits=False) as hall:
        known = await play_all(hall, home, folder)
        for name, path in known["answers"].items():
            files[name] = (
                (await hall.http.get(path, headers=as_bearer(known["ann"]["token"]))).raise_for_status().content
            )
        await command("monitor", hall.url, "--once", "--state", scratch / "monitor.sqlite")
        known |= {"key": hall.node.keys.signer.key, "at": wall_clock()}
    await command("backup", folder / "meldhall.backup", *flags(home))
    await command("dataset", folder / "dataset", *flags(home))
    await command("restore", folder / "meldhall.backup", *flags(scratch / "home", postgres.url))
    await beside_the_entries(scratch / "home", postgres.url, folder / "witness", known)
    latest, files["signed.proof"] = await beside_the_entries(home, None, folder / "witness", known)
    (folder / "checkpoint.txt").write_text(str(latest), "utf-8")
    (folder / "expected.json").write_text(json.dumps(known, indent=2) + "\n")
    return files | {"postgres.sql": dump(postgres), "monitor.sqlite": (scratch / "monitor.sqlite").read_bytes()}


async def without_a_server(scratch):
    """Whole hands with every house rule, with their records, and seats that are handed from key to key."""
    logs = {f"house-{rules}": house_games.played(rules) for rules in EVERY_HOUSE_RULE}
    files = {"hand-overs.jsonl": as_file(signed_games.with_hand_overs())}
    for name, log in logs.items():
        (scratch / name).write_bytes(files.setdefault(f"{name}.jsonl", as_file(log)))
        await command("import", scratch / name, "--home", scratch / f"{name}-home")
        record = await command("export", log[0]["stream"], "--record", "--home", scratch / f"{name}-home")
        files[f"{name}.rummy"] = record.encode()
    return files


def make(folder):
    require_new(folder)
    with scratch_folder() as scratch, Postgres(scratch / "postgres") as postgres:
        files = asyncio.run(make_all(folder, scratch, postgres)) | asyncio.run(without_a_server(scratch))
    for name in f"home/{SQLITE_FILE}", "witness/witness.sqlite":
        files[name] = (folder / name).read_bytes()
        assert not any(journal.stat().st_size for journal in folder.glob(f"{name}-wal"))
        for each in folder.glob(f"{name}*"):
            each.unlink()
    for name, content in files.items():
        if len(content) > 4_000:
            name, content = f"{name}.gz", gzip.compress(content, mtime=0)
        (folder / name).write_bytes(content)


def unzipped(file):
    return gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    make(Path(sys.argv[1]))
