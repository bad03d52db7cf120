"""Where an installation keeps its things, how its services are set, and a game's options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from ipaddress import ip_network
from pathlib import Path

from platformdirs import user_data_path

from meldhall.ledger.notes import WITNESS_KEY, read_vkey
from meldhall.ledger.witnessing import Witness
from meldhall.rules import options_from_text
from meldhall.stream.refusal import Refusal
from meldhall.table.events import DAY
from meldhall.throttle.limits import Founders, Limits

SQLITE_FILE = "meldhall.sqlite"  # its journals have this name and an ending
LARGEST_LIMITS = {"idle": 7 * DAY, "name": 1_000, "bot_share": 100, "reading_share": 100, "packing_share": 100}
MOST_DAYS = 36_500
MOST_WITNESSES = 15  # every reader of a checkpoint must take 16 signatures


@dataclass(frozen=True)
class Installation:
    given_home: Path | None = None
    database_url: str | None = None
    broker_url: str | None = None

    @property
    def home(self) -> Path:
        return self.given_home.expanduser() if self.given_home else user_data_path("meldhall", appauthor=False)

    @property
    def store_location(self) -> str | Path:
        if self.database_url and "://" not in self.database_url:
            raise Refusal("bad_setting", "The database URL must start with postgresql://")
        return self.database_url or self.home / SQLITE_FILE

    @property
    def has_store(self) -> bool:
        """A database that is named is taken to be there."""
        location = self.store_location
        return isinstance(location, str) or location.exists()


@dataclass(frozen=True)
class ServerSettings:
    """The limits are for the workers too, and `pack_after` for scoring. All else is the gateway's."""

    host: str
    port: int
    url: str | None
    rate_limits: bool
    limits: Limits
    open_tables: bool
    trusted_proxies: str
    demo: bool
    witnesses: tuple[Witness, ...] = ()
    club_founders: Founders = "operator"
    pack_after: int | None = None  # milliseconds


def game_options(rules: str, texts: Iterable[str]) -> dict[str, int | bool | str]:
    return dict(options_from_text(rules, _pairs(texts, "an option")))


def _pairs(texts: Iterable[str], what: str) -> dict[str, str]:
    found = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise Refusal("bad_setting", f"Write {what} as NAME=VALUE, not {text!r}")
        found[name.strip()] = value.strip()
    return found


def age_in_days(text: str, flag: str) -> int | None:
    """In milliseconds, or None for `off`."""
    if text == "off":
        return None
    if not re.fullmatch(r"[0-9]{1,5}(\.[0-9]{1,9})?", text) or float(text) > MOST_DAYS:
        raise Refusal("bad_setting", f"{flag} takes a number of days from 0 to {MOST_DAYS:,}, such as 7, not {text!r}")
    return round(float(text) * DAY * 1000)


def trusted_networks(text: str) -> str:
    """uvicorn would silently never match a misspelt network, and with `*` it believes what the client wrote."""
    try:
        return ",".join(str(ip_network(part.strip())) for part in text.split(",") if part.strip())
    except ValueError as error:
        raise Refusal(
            "bad_setting", f"A trusted proxy is an address or a network such as 10.0.0.0/8: {error}"
        ) from None


def named_witnesses(texts: Iterable[str]) -> tuple[Witness, ...]:
    witnesses = {}
    for text in texts:
        if not (found := re.fullmatch(r"(\S+?)@(https?://[^\s/?#]+[^\s?#]*)", text.strip(" ,"))):
            raise Refusal("bad_setting", f"Write a witness as VKEY@URL, as `meldhall witness` prints it, not {text!r}")
        try:
            key = read_vkey(found[1], WITNESS_KEY)
        except Refusal as refusal:
            raise Refusal("bad_setting", f"The witness at {found[2]} cannot be used. {refusal}") from None
        witnesses[key] = Witness(key, found[2].rstrip("/"))
    if len(witnesses) > MOST_WITNESSES:
        raise Refusal("bad_setting", f"There may be at most {MOST_WITNESSES} witnesses")
    return tuple(witnesses.values())


def changed_limits(changes: Iterable[str]) -> Limits:
    known = [limit.name for limit in fields(Limits)]
    values = _pairs(changes, "a limit")
    for name, value in values.items():
        if name not in known:
            raise Refusal("bad_setting", f"There is no limit {name!r}; the limits are {', '.join(known)}")
        most = LARGEST_LIMITS.get(name, 10**9)
        if not (value.isdecimal() and len(value) <= 10 and 1 <= int(value) <= most):
            raise Refusal("bad_setting", f"The limit {name} must be a number from 1 to {most:,}, not {value!r}")
    return Limits(**{name: int(value) for name, value in values.items()})
