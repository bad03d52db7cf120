"""`meldhall erase`: says what would be lost, asks, and removes it from the store."""

import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import unquote, urlsplit

import typer

from meldhall.account.stream_type import ACCOUNT, search_keys
from meldhall.log.entry import STREAM_ID
from meldhall.reading.erasing import ErasurePlan, plan_erasure
from meldhall.reading.erasing import erase as erase_streams
from meldhall.reading.histories import Histories
from meldhall.store.interface import Search, Store, StoreUnavailable
from meldhall.stream.erasure import Tombstone
from meldhall.stream.refusal import Refusal
from meldhall.stream.stream_type import account_key, listed_kind
from meldhall.system.clocks import wall_clock
from meldhall.tournament.events import REASON_LENGTH
from meldhall_services.cli.operate.annul import words_of
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.wiring import stored

PAGE = 1_000


async def erase(installation: Installation, named: str, author: str, reason: str, yes: bool) -> None:
    author, reason = words_of("author", author), words_of("reason", reason, REASON_LENGTH)
    is_sqlite = not installation.database_url
    async with stored(installation) as store:
        stream = await _id_of(store, named)
        plan = await plan_erasure(store, Histories(store, wall_clock), stream)
        if isinstance(plan, Tombstone):
            day = datetime.fromtimestamp(plan.at // 1000, UTC)
            say(f"The {plan.noun} {stream} was erased on {day:%Y-%m-%d} by {plan.author}: {plan.reason}")
        else:
            games = await _games_of(store, stream) if plan.whole.noun == ACCOUNT.noun else []
            for line in _consequences(plan, games, is_sqlite):
                say(line)
            if not yes and not (sys.stdin.isatty() and typer.confirm("This cannot be undone. Go ahead?", err=True)):
                raise Refusal(
                    "not_confirmed", "Nothing was changed. An erasure cannot be undone: confirm it with --yes"
                )
            wall, setting = await store.clock()
            with progress("Erasing", len(plan.tables) + 1) as advance:
                async for count in erase_streams(store, plan, wall + setting.offset, author, reason):
                    advance(count)
            say(f"Erased the {plan.whole.noun} {stream}", "bold")
        try:
            with progress("Removing its bytes"):
                await store.reclaim(rewrite=is_sqlite)
        except StoreUnavailable as error:
            why = f"It is erased, but its bytes may still be in the store's files: {error}"
            raise Refusal("not_rewritten", f"{why}. Run `meldhall erase {stream}` again") from None
    if not is_sqlite:
        warn("Its bytes stay in Postgres's files until `meldhall pack --shrink`, and for a time in its write-ahead log")
    warn("Older backups still hold it, and restoring one brings it back. Make a new backup, and destroy those")


def _consequences(plan: ErasurePlan, games: list[str], is_sqlite: bool) -> Iterator[str]:
    whole, entries = plan.whole, plan.whole.seq + sum(each.seq for each in plan.tables)
    tables = f" and its {counted(len(plan.tables), 'table')}" * bool(plan.tables)
    yield f"This erases the {whole.noun} {whole.stream}{tables}: {counted(entries, 'entry', 'entries')}."
    yield "What will no longer verify:"
    if whole.noun == ACCOUNT.noun:
        yield "  - That the keys with which its seats signed were this account's. Its profile will answer 410."
    else:
        yield "  - Its deals, moves and result. Its log, replay, audit and proof will answer 410."
    for noun, stream in (("tournament", plan.tournament), ("season", plan.season)):
        if stream:
            yield f"  - The log of the {noun} {stream}, which will be `incomplete`."
    yield "What stays:"
    yield "  - Every leaf of the ledger, and so the ratings. A new leaf says in public that this was erased."
    if holders := " and ".join(filter(None, (plan.tournament, plan.season))):
        yield f"  - The players' names and results in {holders}."
    if whole.noun == ACCOUNT.noun:
        yield "  - Its handle stays taken."
    if games:
        yield f"  - Its handle, in the logs of these games until each is erased too: {' '.join(games)}"
    yield "  - Older backups, and the copies that people have downloaded."
    if is_sqlite:
        yield "The store's file is then written anew, and moves wait until that is done."


async def _id_of(store: Store, named: str) -> str:
    """A link's server is never contacted."""
    parts = urlsplit(named).path.split("/") if named.startswith(("http://", "https://")) else []
    text = (unquote(parts[2]) if len(parts) > 2 else named).encode(errors="replace").decode().replace("\0", "?")
    if re.fullmatch(STREAM_ID, text) and await store.heads([text]):
        return text
    for key in search_keys(text):
        for listed in await store.search(Search(kind=ACCOUNT.noun, player=key, limit=1)):
            return listed.stream
    raise Refusal("unknown_stream", f"This store has no table, tournament or account {text!r}")


async def _games_of(store: Store, account: str) -> list[str]:
    kinds = (listed_kind(noun, unlisted) for noun in ("tournament", "table") for unlisted in (False, True))
    games: list[str] = []
    for kind in kinds:
        before = None
        while found := await store.search(Search(kind=kind, player=account_key(account), before=before, limit=PAGE)):
            games += [each.stream for each in found]
            before = found[-1].opened_at, found[-1].stream
    return games
