"""The settings that commands share. Each is a flag and an environment variable."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _setting(name: str, explanation: str, **more: Any) -> Any:
    variable = "MELDHALL_" + name.upper().replace("-", "_")
    return Option(f"--{name}", envvar=variable, help=explanation, rich_help_panel="Settings", **more)


class Switch(StrEnum):
    on = "on"
    off = "off"


class Creators(StrEnum):
    anyone = "anyone"
    operator = "operator"


class Level(StrEnum):
    debug = "debug"
    info = "info"
    warning = "warning"


Home = Annotated[Path | None, _setting("home", "Keys and the SQLite file.", show_default="the user's data folder")]
DatabaseUrl = Annotated[str | None, _setting("database-url", "postgresql://…", show_default="SQLite in the home")]
BrokerUrl = Annotated[str | None, _setting("broker-url", "amqp://…", show_default="in-process")]
Host = Annotated[str, _setting("host", "The address to listen on.")]
Port = Annotated[int, _setting("port", "The port to listen on; 0 takes a free one.", min=0, max=65535)]
Url = Annotated[str | None, _setting("url", "The gateway as others reach it.", show_default="the address listened on")]
OperatorToken = Annotated[
    str | None, _setting("operator-token", "Creates tournaments; has no rate limits.", show_default="kept in the home")
]
RateLimits = Annotated[Switch, _setting("rate-limits", "Limits on a client's requests, tables and connections.")]
LimitChanges = Annotated[list[str] | None, _setting("limits", "Change a limit.", metavar="NAME=NUMBER")]
TableCreators = Annotated[Creators, _setting("table-creators", "Who may create tables.")]
TrustedProxies = Annotated[str, _setting("trusted-proxies", "Networks whose X-Forwarded-For is believed, by commas.")]
MetricsPort = Annotated[int | None, _setting("metrics-port", "Where a worker serves /metrics.", min=1, max=65535)]
LogLevel = Annotated[Level, _setting("log-level", "With debug, every refusal is logged.")]
TrustedKey = Annotated[str | None, Option(metavar="HEX", help="Stop if any other key signs the log.")]
TrustedKeys = Annotated[list[str] | None, Option("--key", metavar="HEX", help="A key to trust; any other fails.")]
BackupFile = Annotated[str, Argument(metavar="FILE", help="The backup; - is standard output or input.")]
Json = Annotated[bool, Option("--json", help="Print JSON for programs.")]
