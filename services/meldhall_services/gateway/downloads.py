"""Logs as downloads."""

from litestar.response import Stream

from meldhall.archive.export import export_log
from meldhall.history import History
from meldhall_services.gateway.site import Connection, site_of

LOG_TYPE = "application/x-ndjson"
COST = 20  # in requests: a download reads a whole stream


def attachment(name: str) -> dict[str, str]:
    """`name` is made of a stream's id, which needs no quoting."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def log_download(connection: Connection, history: History) -> Stream:
    site = site_of(connection)
    site.meters.requests.spend(site.client(connection), COST)
    lines = export_log(site.desk.store, site.desk.histories, history)
    return Stream(lines, media_type=LOG_TYPE, headers=attachment(f"{history.stream}.jsonl"))
