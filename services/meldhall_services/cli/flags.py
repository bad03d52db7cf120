"""The flags that commands share. A setting is an environment variable too."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from meldhall_services.runtime.workers import ROLES

Run = Callable[..., None]


def setting(name: str, explanation: str, **more: Any) -> Any:
    variable = "MELDHALL_" + name.upper().replace("-", "_")
    return Option(f"--{name}", envvar=variable, help=explanation, rich_help_panel="Settings", **more)


Home = Annotated[Path | None, setting("home", "Keys and the SQLite file.", show_default="the user's data folder")]
DatabaseUrl = Annotated[str | None, setting("database-url", "postgresql://…", show_default="SQLite in the home")]
BrokerUrl = Annotated[str | None, setting("broker-url", "amqp://…", show_default="in-process")]
Host = Annotated[str, setting("host", "The address to listen on.")]
Port = Annotated[int, setting("port", "The port to listen on; 0 takes a free one.", min=0, max=65535)]
Url = Annotated[str | None, setting("url", "The gateway as others reach it.", show_default="the address listened on")]
OperatorToken = Annotated[
    str | None, setting("operator-token", "Creates tournaments; has no rate limits.", show_default="kept in the home")
]
RateLimits = Annotated[
    Literal["on", "off"], setting("rate-limits", "Limits on a client's requests, tables and connections.")
]
LimitChanges = Annotated[list[str] | None, setting("limits", "Change a limit.", metavar="NAME=NUMBER")]
TableCreators = Annotated[Literal["anyone", "operator"], setting("table-creators", "Who may create tables.")]
ClubFounders = Annotated[Literal["operator", "accounts", "anyone"], setting("club-founders", "Who may found a club.")]
TrustedProxies = Annotated[str, setting("trusted-proxies", "Networks whose X-Forwarded-For is believed, by commas.")]
Witnesses = Annotated[list[str] | None, setting("witnesses", "A witness of the ledger.", metavar="VKEY@URL")]
PACK_AFTER = "7"  # days
PackAfter = Annotated[str, setting("pack-after", "When a finished game is packed; or off.", metavar="DAYS")]
MetricsPort = Annotated[int | None, setting("metrics-port", "Where a worker serves /metrics.", min=1, max=65535)]
LogLevel = Annotated[Literal["debug", "info", "warning"], setting("log-level", "With debug, every refusal is logged.")]

Service: Any = Literal[("gateway", *ROLES)]

TrustedKey = Annotated[str | None, Option(metavar="HEX", help="Stop if any other key signs the log.")]
TrustedKeys = Annotated[list[str] | None, Option("--key", metavar="HEX", help="A key to trust; any other fails.")]
TrustedWitnesses = Annotated[
    list[str] | None, Option("--witness", metavar="VKEY", help="A witness that must have cosigned.")
]
BackupFile = Annotated[str, Argument(metavar="FILE", help="The backup; - is standard output or input.")]
Json = Annotated[bool, Option("--json", help="Print JSON for programs.")]

# These repeat the limits of `meldhall.tournament.plan`, which is too slow to import for every command.
Format = Literal["swiss", "round-robin", "knockout"]
Rules = Annotated[str, Option(metavar="NAME", help="basic, 500, vegas, gin or indian.")]
GameOptions = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="An option of the game.")]
Seats = Annotated[int | None, Option(min=2, max=6, help="At each table of a Swiss.", show_default="2")]
Rounds = Annotated[int | None, Option(min=1, max=30, help="Of a Swiss.", show_default="5")]
Cycles = Annotated[int | None, Option(min=1, max=2, help="Times through a round robin.", show_default="1")]
Cut = Annotated[int | None, Option(min=2, max=2_048, metavar="N", help="End in a knockout among the top N.")]


@dataclass(frozen=True)
class Serving:
    """The settings of `serve` and `service`."""

    home: Home = None
    database_url: DatabaseUrl = None
    broker_url: BrokerUrl = None
    host: Host = "127.0.0.1"
    port: Port = 8400
    url: Url = None
    operator_token: OperatorToken = None
    rate_limits: RateLimits = "on"
    limits: LimitChanges = None
    table_creators: TableCreators = "anyone"
    club_founders: ClubFounders = "operator"
    trusted_proxies: TrustedProxies = ""
    witnesses: Witnesses = None
    pack_after: PackAfter = PACK_AFTER
    log_level: LogLevel = "info"


@dataclass(frozen=True)
class ServerAddress:
    """A running server, by its own settings, so that a shell in which it was started finds it."""

    url: Annotated[str | None, setting("url", "The server.", show_default="by --host and --port")] = None
    host: Annotated[str, setting("host", "The server's address.")] = "127.0.0.1"
    port: Annotated[int, setting("port", "The server's port.", min=0, max=65535)] = 8400

    def address(self) -> str:
        return self.url or f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


def taking(group: type, at: int = 0) -> Callable[[Run], Run]:
    """For a command whose parameter `at` is this dataclass of flags. Typer sees its fields in that one's place."""

    def spread(command: Run) -> Run:
        shared = inspect.signature(group).parameters
        own = list(inspect.signature(command).parameters.values())
        parameters = [*own[:at], *own[at + 1 :], *shared.values()]

        @wraps(command)
        def run(*before: Any, **given: Any) -> None:
            command(*before, group(**{name: given.pop(name) for name in shared}), **given)

        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return spread
