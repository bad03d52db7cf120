"""The dealer: opens a table, holds the fair-deal ceremony, deals and reshuffles."""

from collections.abc import Callable

from msgspec import UNSET
from msgspec.structs import replace

from meldhall.bots import strategy
from meldhall.log.entry import FORMAT
from meldhall.log.shuffle import earlier_link, seat_commitment
from meldhall.rules.games import game
from meldhall.rules.match import start
from meldhall.rules.plays import Seat
from meldhall.stream.command import Command, Decision, Moment
from meldhall.stream.history import unknown
from meldhall.stream.refusal import Refusal
from meldhall.table.commands import Open, OpenWithTerms, Reveal, Sit, SitAs, SitWithKey
from meldhall.table.deal import next_deal, next_reshuffle
from meldhall.table.events import Opened, Revealed, Sat, SeatingClosed
from meldhall.table.owed import is_due, restart
from meldhall.table.rated import require_ratable
from meldhall.table.signing import require_sound_key
from meldhall.table.state import Table

COMMANDS = (Open, OpenWithTerms, Sit, SitWithKey, SitAs, Reveal)
DrawRoot = Callable[[str], bytes]  # 32 bytes for a new table, which nobody can predict


def decide(draw_root: DrawRoot, table: Table | None, command: Command, moment: Moment) -> Decision:
    if table is None:
        if not isinstance(command, Open):
            raise unknown("table")
        return _open(command, draw_root(moment.stream).hex())
    restarted = restart(table, moment) if table.status == "seating" else ()
    match command:
        case Open():
            raise Refusal("table_exists", "That table is open already")
        case Sit():
            return Decision((*restarted, _sit(table, command)))
        case Reveal():
            return Decision((*restarted, _reveal(table, command)))
    if restarted and table.awaited:
        return Decision(restarted)
    return _proceed(table) if is_due(table, "dealer", moment.now) else Decision()


def _open(command: Open, root: str) -> Decision:
    rules = game(command.rules, command.options, command.rules_version)
    start(rules, len(command.seats))  # refuses a number of players that the game does not allow
    if not command.tournament:  # which was refused when it was created, or else must be able to open its tables
        rules.require_playable()
    for player in command.seats:
        if player.bot is not None:
            strategy(player.bot)
    opened = Opened(
        format=FORMAT,
        requires=rules.features,
        rules=rules.name,
        rules_version=rules.version,
        options=dict(rules.options),
        seats=command.seats,
        clock=command.clock,
        commitment=earlier_link(root, rules.max_hands),
        tournament=command.tournament,
        pace=command.pace,
        waits=command.waits,
        nonce=command.nonce,
    )
    if isinstance(command, OpenWithTerms):
        if command.rated:
            require_ratable(rules, command.clock, command.unlisted)
        terms = {"rated": command.rated, "unlisted": command.unlisted, "needs_all": command.needs_all}
        opened = replace(opened, **{name: True for name, holds in terms.items() if holds})
    bots = (Sat(seat, None) for seat, player in enumerate(command.seats) if player.bot)
    return Decision((opened, *bots), {"root": root} | ({"opener": command.opener} if command.opener else {}))


def _sit(table: Table, command: Sit) -> Sat:
    table.require_holder(command.seat, command.generation)
    require_free_seat(table, command.seat)
    key = command.key if isinstance(command, SitWithKey | SitAs) else None
    require_sound_key(key)
    sat = Sat(command.seat, None if table.seating_closed else command.commitment, command.nonce, key or UNSET)
    if isinstance(command, SitAs) and not _is_second_seat(table, command):
        name = command.name if command.name != table.opened.seats[command.seat].name else None
        account, is_bot = command.account or UNSET, command.bot_account or UNSET
        sat = replace(sat, account=account, bot_account=is_bot, own_name=name or UNSET)
    require_right_player(table, sat)
    return sat


def _is_second_seat(table: Table, command: SitAs) -> bool:
    """Then it is a guest's, as when a phone is passed round."""
    others = (player for seat, player in enumerate(table.opened.seats) if seat != command.seat)
    return bool(command.account) and any(player.account == command.account for player in others)


def _reveal(table: Table, command: Reveal) -> Revealed:
    table.require_holder(command.seat, command.generation)
    require_good_reveal(table, command.seat, command.entropy)
    return Revealed(command.seat, command.entropy)


def require_free_seat(table: Table, seat: Seat) -> None:
    """The verifier asks this of each `sat`, as it asks the next of each `revealed`."""
    if table.seat_states[seat].sat:
        raise Refusal("seat_taken", "This seat has been taken already")
    table.require_unfinished()


def require_right_player(table: Table, sat: Sat) -> None:
    player = table.opened.seats[sat.seat]
    if player.account and sat.account != player.account:
        raise Refusal("seat_kept", "This seat is kept for another account")
    if (player.bot and sat.account) or (sat.own_name and (player.bot or player.account or table.opened.tournament)):
        raise Refusal("seat_named", "This seat's player has been named already")


def require_good_reveal(table: Table, seat: Seat, entropy: str) -> None:
    seat_state = table.seat_states[seat]
    if seat_state.entropy:
        raise Refusal("already_revealed", "This seat has revealed its entropy already")
    table.require_unfinished()
    if table.stage == "sit":
        raise Refusal("seating_open", "Keep the entropy secret until seating has closed")
    if table.stage != "reveal":
        raise Refusal("too_late", "The cards have been dealt without this seat's entropy")
    if not seat_state.owes_reveal:
        raise Refusal("no_commitment", "This seat made no commitment before seating closed")
    if seat_commitment(table.id, seat, entropy) != seat_state.commitment:
        raise Refusal("wrong_entropy", "This is not the entropy that the seat committed to")


def _proceed(table: Table) -> Decision:
    if table.stage == "sit":
        return Decision((SeatingClosed(),))
    if table.stage == "reshuffle":
        reshuffled, stock = next_reshuffle(table)
        return Decision((reshuffled,), stock)
    assert table.root
    link = earlier_link(table.root, table.match.game.max_hands - table.match.hands - 1)
    dealt, pack = next_deal(table, link)
    return Decision((dealt,), pack)
