"""Logs as downloads."""

from litestar.response import Stream

from meldhall.archive.export import export_log
from meldhall.history import History
from meldhall_services.gateway.site import Connection, site_of

LOG_TYPE = "application/x-ndjson"
COST = 20  # in requests, of any download
ENTRIES_A_REQUEST = 50


def attachment(name: str) -> dict[str, str]:
    """`name` is made of a stream's id, which needs no quoting."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def charge_reading(connection: Connection, entries: int, least: int = 0) -> None:
    """Reading a long stream counts against the limit on requests by its length."""
    site = site_of(connection)
    if cost := least + entries // ENTRIES_A_REQUEST:
        site.meters.requests.spend(site.client(connection), cost)


def log_download(connection: Connection, history: History) -> Stream:
    site = site_of(connection)
    charge_reading(connection, history.seq, COST)
    lines = export_log(site.desk.store, site.desk.histories, history, site.desk.share.mapper(site.client(connection)))
    return Stream(lines, media_type=LOG_TYPE, headers=attachment(f"{history.stream}.jsonl"))
