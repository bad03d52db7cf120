"""Reading a `postgresql://` URL as libpq does. The driver knows only some of libpq's parameters.

No error here quotes a value that may be a secret.
"""

import configparser
import os
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from meldhall.store.interface import StoreUnusable

MALFORMED = (
    "the database URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any @ / ? # or % in the password percent-encoded"
)

_FOR_THE_DRIVER = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service", "krbsrvname", "gsslib"),
    *("sslmode", "sslnegotiation", "sslrootcert", "sslcrl", "sslcert", "sslkey", "sslpassword"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
}
# Parameters that the driver does not support, each with the values that are safe to accept since they change nothing.
_ONLY: dict[str, tuple[str, ...]] = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "gssdelegation": ("0",),
    "sslcertmode": ("allow",),
    "sslsni": ("1",),
    "min_protocol_version": ("3.0",),
    "load_balance_hosts": ("disable",),
    "replication": ("0", "false", "off", "no"),
    **dict.fromkeys(("require_auth", "requirepeer", "sslcrldir", "sslkeylogfile", "hostaddr"), ()),
    **dict.fromkeys(("scram_client_key", "scram_server_key"), ()),
    **dict.fromkeys(("oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"), ()),
}
# These change nothing: a pooler is found out by trying it, text is always UTF-8, and libpq may pass over the others.
_WITHOUT_EFFECT = {"pgbouncer", "client_encoding", "sslcompression", "max_protocol_version"}
# The socket option that each sets. As in libpq, one that this system lacks is passed over.
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}
_READ_HERE = {"connect_timeout", "keepalives", "fallback_application_name", "target_session_attrs", *_TCP_OPTIONS}
# These are also read from libpq's variables, such as PGSSLMODE, so that a demand for security made there is kept too.
_FROM_VARIABLES = (
    *("sslmode", "sslrootcert", "sslcrl", "sslcrldir", "sslcert", "sslkey", "sslcertmode", "channel_binding"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", "require_auth", "requirepeer", "gssencmode"),
    "target_session_attrs",
)
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SERVER_KINDS = ("any", "read-write", "primary", "read-only", "standby", "prefer-standby")


@dataclass(frozen=True, repr=False)
class DatabaseUrl:
    address: str  # hosts, ports and database, without the password
    hosts: dict[str, str]  # the driver's URL for each host
    server_kind: str  # `target_session_attrs`
    connect_seconds: int  # for each host; 0 if it is not given
    tls: ssl.SSLContext | None  # None leaves it to the driver
    startup: dict[str, str]  # sent to the server, which refuses any name that is not one of its settings
    socket_options: list[tuple[int, int, int]]

    @classmethod
    def read(cls, url: str, variables: Mapping[str, str] = os.environ) -> "DatabaseUrl":
        parts, written = _split(url)
        given = _defaults(written.get("service"), variables) | written
        _require_supported(given)
        known = {*_FOR_THE_DRIVER, *_ONLY, *_WITHOUT_EFFECT, *_READ_HERE}
        return cls(
            address=parts.netloc.rpartition("@")[2] + parts.path,
            hosts=_hosts(parts, {name: value for name, value in written.items() if name in _FOR_THE_DRIVER}),
            server_kind=_one_of(given, "target_session_attrs", _SERVER_KINDS, "any"),
            connect_seconds=max(0, _number(given, "connect_timeout")),
            tls=_tls(given),
            startup={"application_name": given.get("fallback_application_name", "meldhall")}
            | {name: value for name, value in written.items() if name not in known},
            socket_options=_socket_options(given),
        )


def _split(url: str) -> tuple[SplitResult, dict[str, str]]:
    """Refuses a URL whose password has a stray delimiter, since part of it would then be shown in messages."""
    try:
        parts = urlsplit(url)
        pairs = parse_qsl(parts.query, keep_blank_values=True, strict_parsing=True)
    except ValueError:
        raise StoreUnusable(MALFORMED) from None
    stray = "@" in parts.path or any("@" in name or "\0" in name + value for name, value in pairs)
    if stray or parts.fragment or parts.netloc.count("@") > 1:
        raise StoreUnusable(MALFORMED)
    written = {name: value for name, value in pairs if value}
    for older, demand in ("ssl", "true"), ("requiressl", "1"):  # other spellings of sslmode=require
        if written.get(older) == demand:
            del written[older]
            if not written.get("sslmode", "").startswith("verify"):
                written["sslmode"] = "require"
    return parts, written


def _defaults(service: str | None, variables: Mapping[str, str]) -> dict[str, str]:
    found = {name: value for name in _FROM_VARIABLES if (value := variables.get(f"PG{name.replace('_', '').upper()}"))}
    if service:
        services = configparser.ConfigParser()
        path = variables.get("PGSERVICEFILE") or Path("~/.pg_service.conf").expanduser()
        try:
            services.read(path)
            with suppress(KeyError):
                found |= services[service]
        except (configparser.Error, ValueError):
            raise StoreUnusable(f"the service file {path} cannot be read") from None
    return found


def _require_supported(given: Mapping[str, str]) -> None:
    if given.get("channel_binding") == "require":
        raise StoreUnusable(
            "the Postgres driver cannot do channel_binding=require: to be sure of the server by its certificate "
            "instead, replace it with sslmode=verify-full&sslrootcert=system"
        )
    for name, values in _ONLY.items():
        if name in given and given[name] not in values:
            remedy = f"it may only be {' or '.join(values)}" if values else "remove it"
            raise StoreUnusable(f"the Postgres driver cannot do what the connection parameter {name} asks: {remedy}")


def _hosts(parts: SplitResult, parameters: dict[str, str]) -> dict[str, str]:
    login, at, named = parts.netloc.rpartition("@")

    def url(host: str, /, **more: str) -> str:
        return f"postgresql://{login}{at}{host}{parts.path}?{urlencode(parameters | more)}"

    if named or "," not in parameters.get("host", ""):
        return {host: url(host) for host in named.split(",")}
    hosts, ports = parameters["host"].split(","), parameters.get("port", "").split(",")
    if len(ports) not in (1, len(hosts)):
        raise StoreUnusable("the database URL must have one port, or one for each host")
    pairs = zip(hosts, ports * len(hosts), strict=False)
    return {f"{host}:{port}".rstrip(":"): url("", host=host, port=port) for host, port in pairs}


def _tls(given: Mapping[str, str]) -> ssl.SSLContext | None:
    by_system = given.get("sslrootcert") == "system"
    spelled = {"sslmode": given["sslmode"].replace("_", "-")} if "sslmode" in given else {}  # the driver takes both
    mode = _one_of(spelled, "sslmode", _SSL_MODES, "verify-full" if by_system else "prefer")
    if by_system and mode != "verify-full":
        raise StoreUnusable(f"sslrootcert=system needs sslmode=verify-full, and not {mode}")
    # The driver's error for a missing file names none, and looks like a server that is down.
    files = ["sslcert", "sslkey"] if "sslcert" in given and mode != "disable" else []
    if mode in ("require", "verify-ca", "verify-full"):
        files += ["sslcrl"] if by_system else ["sslrootcert", "sslcrl"]
    for name in filter(given.__contains__, files):
        try:
            Path(given[name]).open("rb").close()
        except OSError as error:
            raise StoreUnusable(f"the {name} file {given[name]} cannot be read: {error.strerror}") from None
    try:
        return _trusting_the_system(given) if by_system else None
    except ssl.SSLError as error:
        raise StoreUnusable(f"the sslcert, sslkey or sslcrl file cannot be used: {error}") from None


def _trusting_the_system(given: Mapping[str, str]) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # checks the chain and the host's name
    context.load_default_certs()
    context.set_alpn_protocols(["postgresql"])
    if "sslcrl" in given:
        context.load_verify_locations(given["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if "sslcert" in given:
        context.load_cert_chain(given["sslcert"], given.get("sslkey"), lambda: given.get("sslpassword", ""))
    versions = {"TLSv1.2": ssl.TLSVersion.TLSv1_2, "TLSv1.3": ssl.TLSVersion.TLSv1_3}
    context.minimum_version = versions[_one_of(given, "ssl_min_protocol_version", tuple(versions), "TLSv1.2")]
    context.maximum_version = versions[_one_of(given, "ssl_max_protocol_version", tuple(versions), "TLSv1.3")]
    return context


def _socket_options(given: Mapping[str, str]) -> list[tuple[int, int, int]]:
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, int(_number(given, "keepalives", 1) != 0))]
    for name, option in _TCP_OPTIONS.items():
        if (value := _number(given, name)) > 0 and hasattr(socket, option):
            options.append((socket.IPPROTO_TCP, getattr(socket, option), value))
            try:
                with socket.socket() as trial:
                    trial.setsockopt(*options[-1])
            except OSError:
                raise StoreUnusable(f"the connection parameter {name} is more than this system allows") from None
    return options


def _number(given: Mapping[str, str], name: str, default: int = 0) -> int:
    with suppress(ValueError):
        if abs(number := int(given.get(name, default))) < 2**31:
            return number
    raise StoreUnusable(f"the connection parameter {name} must be a whole number, under {2**31:,}")


def _one_of(given: Mapping[str, str], name: str, values: tuple[str, ...], default: str) -> str:
    if (value := given.get(name, default)) not in values:
        raise StoreUnusable(f"the connection parameter {name} must be one of {', '.join(values)}")
    return value
