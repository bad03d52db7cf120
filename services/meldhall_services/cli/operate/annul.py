"""`meldhall annul` and `meldhall end`: they end tables in the store itself, so that no service need run."""

from functools import partial

from meldhall.client.links import Link
from meldhall.ledger.checkpoints import log_key
from meldhall.ledger.eras import Era
from meldhall.log.entry import Signer
from meldhall.names.spelling import checked_name
from meldhall.reading.eras import begin_era
from meldhall.reading.histories import CachedStream, Histories
from meldhall.reading.rows import every_stream
from meldhall.store.interface import Store
from meldhall.stream.command import Command, Decision, Moment, wake
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import is_entry_of
from meldhall.stream.stream_type import Now
from meldhall.system.clocks import wall_clock
from meldhall.table.deal import next_reshuffle
from meldhall.table.events import Annulled, MatchEnded
from meldhall.table.result import hand_result, match_result
from meldhall.table.state import Table
from meldhall.table.stream_type import TABLE
from meldhall.tournament.events import REASON_LENGTH
from meldhall.worker.draft import Draft
from meldhall.worker.spec import WorkerSpec
from meldhall_services.cli.terminal.output import counted, say, warn
from meldhall_services.cli.terminal.progress import progress
from meldhall_services.runtime.keys import load_signer
from meldhall_services.runtime.settings import Installation
from meldhall_services.runtime.store_keys import require_own_keys
from meldhall_services.runtime.wiring import stored

MOST_STEPS = 4  # a reshuffle or a score, the ruling, the void hand's score, the end
MOST_TRIES = 200  # against workers that are playing the table meanwhile


async def annul(installation: Installation, author: str, reason: str) -> None:
    ruling = _ruling(author, reason)
    annulled, stuck = 0, []
    async with stored(installation) as store:
        signer = load_signer(installation.home)
        await require_own_keys(store, installation.home)
        era = await begin_era(store, signer.key, "annul", wall_clock())
        with progress("Looking at tables:") as advance:
            async for stream in every_stream(store):
                advance(1)
                if await _has_ended(store, stream):
                    continue
                try:
                    table = await annul_table(store, signer, stream, ruling)
                except Refusal:
                    stuck.append(stream)
                    continue
                if table:
                    annulled += table.annulled
                    say(f"{stream} {'annulled' if table.annulled else 'had been played out, and is scored'}")
    again = ". A tournament's games are played again once the server runs" * bool(annulled)
    say(f"Annulled {counted(annulled, 'table')}{again}")
    tell_of_era(era)
    if stuck:
        raise Refusal(
            "not_annulled", f"These cannot be replayed, or are being played on, and are left: {', '.join(stuck)}"
        )


def tell_of_era(era: Era) -> None:
    leaves, vkey = counted(era.inherited, "leaf", "leaves"), log_key(era.origin, era.key)
    warn(f"The ledger begins a new era with {leaves}. Its witnesses need the new vkey: {vkey}", "dim")


async def end(installation: Installation, id_or_link: str, author: str, reason: str) -> None:
    ruling = _ruling(author, reason)
    stream = Link.read(id_or_link).stream if "://" in id_or_link else id_or_link
    async with stored(installation) as store:
        signer = load_signer(installation.home)
        await require_own_keys(store, installation.home)
        (await Histories(store, wall_clock).current(stream)).of(TABLE)
        table = await annul_table(store, signer, stream, ruling)
    if not table:
        say(f"{stream} had ended already")
    elif table.annulled and table.opened.tournament:
        say(f"Ended {stream}. Its tournament gives the same players a new table; only its director can end their match")
    else:
        say(f"Ended {stream}")


async def annul_table(
    store: Store, signer: Signer, stream: str, ruling: Annulled, now: Now = wall_clock
) -> Table | None:
    """The table once it has ended, in one commit; None if the stream is no unfinished table."""
    spec: WorkerSpec[Table] = WorkerSpec("referee", TABLE, (), partial(_wind_up, ruling))
    held = CachedStream(stream)
    for _ in range(MOST_TRIES):
        if await Histories(store, now).catch_up([held]):
            break
        if held.history.stream_type is not TABLE or held.history.state.ended:
            return None
        draft = Draft(spec, signer, held, now(), 0)
        for _ in range(MOST_STEPS):
            await draft.take(wake("referee", stream))
        table = draft.history.of(TABLE)
        if table.ended and await store.append([draft.append()]):
            return table
    raise Refusal("not_annulled", f"{stream} could not be ended")


def _wind_up(ruling: Annulled, table: Table | None, command: Command, moment: Moment) -> Decision:
    """What the last move calls for comes first, as always. Nothing is dealt, and nobody moves."""
    assert table
    match table.stage:
        case "reshuffle":
            reshuffled, stock = next_reshuffle(table)
            return Decision((reshuffled,), stock)
        case "score":
            return Decision((hand_result(table),))
        case "over":
            return Decision((match_result(table),))
    return Decision(() if table.ended else (ruling,))


async def _has_ended(store: Store, stream: str) -> bool:
    """Saves replaying the many that have."""
    last = (await store.heads([stream]))[stream]
    [row] = (await store.read({stream: last - 1}, 1))[stream]
    return is_entry_of(row.entry, MatchEnded)


def _ruling(author: str, reason: str) -> Annulled:
    return Annulled(author=words_of("author", author), reason=words_of("reason", reason, REASON_LENGTH))


def words_of(flag: str, text: str, *longest: int) -> str:
    try:
        return checked_name(text, *longest)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message.replace("A name", f"--{flag}")) from None
