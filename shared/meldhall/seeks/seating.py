"""The table that a group of seeks is given."""

from base64 import b32encode
from collections.abc import Sequence

from msgspec import UNSET

from meldhall.seeks.seek import Placement, Seek, Terms
from meldhall.stream.command import command_id
from meldhall.table.commands import OpenWithTerms
from meldhall.table.events import Pace, Player, Waits

TIME_TO_SIT = 20  # seconds, after which the table is called off
TIME_TO_REVEAL = 15


def placements(group: Sequence[Seek], terms: Terms, *occasion: object) -> dict[str, Placement]:
    """By seek. A seek may be seated again after a table was called off, so `occasion` must differ each time.

    The table's id follows from the seeks' ids, which only their owners know, so an unlisted one stays secret.
    """
    identity = command_id([(seek.id, seek.made_at) for seek in group], *occasion)
    table = f"t-{b32encode(bytes.fromhex(identity)[:10]).decode().lower()}"
    in_order = sorted(group, key=lambda seek: (seek.seat, command_id(table, seek.id)))
    seekers = dict(zip((seat for seat, bot in enumerate(terms.seats) if not bot), in_order, strict=True))
    seats = list(terms.seats)
    for seat, seek in seekers.items():
        taken = {player.account for player in seats if player}
        account = seek.seeker.account if seek.seeker.account not in taken else None
        seats[seat] = Player(
            seek.seeker.name, account=account or UNSET, bot_account=bool(account and seek.seeker.is_bot) or UNSET
        )
    pace = Pace(max(seek.pace.bot_ms for seek in group), max(seek.pace.hand_ms for seek in group))
    opening = OpenWithTerms(
        rules=terms.rules,
        options=terms.options,
        seats=tuple(filter(None, seats)),
        clock=terms.clock,
        pace=pace,
        waits=Waits(TIME_TO_SIT, TIME_TO_REVEAL, terms.idle),
        opener=group[0].seeker.opener,
        rated=terms.rated,
        unlisted=terms.unlisted,
        needs_all=True,
    )
    return {seek.id: Placement(table, seat, opening) for seat, seek in seekers.items()}
