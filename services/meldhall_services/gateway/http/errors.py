"""Every error as RFC 9457 problem JSON with a stable code."""

from http import HTTPStatus
from typing import Any

import structlog
from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException
from litestar.openapi import ResponseSpec
from msgspec import Struct

from meldhall.ledger.eras import NewEra
from meldhall.reading.histories import Unreadable
from meldhall.store.interface import StoreUnavailable
from meldhall.stream.erasure import ERASED
from meldhall.stream.refusal import Refusal
from meldhall.stream.validation_words import reworded
from meldhall.worker.caller import Unanswered, WorkerFailed
from meldhall.worker.messages import FAILED
from meldhall_services.gateway import metrics
from meldhall_services.gateway.analyses import NoAnalyst
from meldhall_services.gateway.http.limits import TooMany

MEDIA_TYPE = "application/problem+json"

# A refusal is a 409 unless it is listed here.
_CODES = {
    400: (
        *("bad_request", "bad_record", "bad_name", "bad_option", "bad_players", "unknown_rules", "unknown_bot"),
        *("bad_plan", "bad_entrants", "bad_ruling", "bad_result", "bad_penalty", "bad_log", "bad_key"),
        *("bad_handle", "not_ratable", "bad_scoring", "impossible_score", "bad_deadline"),
    ),
    401: ("no_token", "bad_token", "link_replaced", "wrong_login", "signed_out"),
    403: ("wrong_token", "tables_reserved", "clubs_reserved", "suspended", "not_at_table"),
    404: (
        *("unknown_table", "unknown_tournament", "unknown_player", "unknown_round", "no_such_entry", "no_such_hand"),
        *("no_such_tile", "no_leaderboard", "unknown_seek", "unknown_report"),
        *("unknown_club", "unknown_season", "unknown_event", "unknown_member"),
    ),
    408: ("too_slow",),
    410: (ERASED,),
    413: ("too_large", "name_too_long"),
    431: ("head_too_large",),
}
_STATUS = {code: status for status, codes in _CODES.items() for code in codes}
_HEADERS = {"key": "Idempotency-Key", "last": "Last-Event-ID", "start": "from"}
MEANING = {
    400: "Malformed",
    401: "The token is missing, forged, replaced or signed out",
    403: "The token is not good for this",
    404: "No such thing",
    409: "Refused; nothing was changed",
    410: "The operator has erased it",
    413: "Past a size limit",
    429: "Past a rate limit; wait as `Retry-After` says",
    503: "The outcome is unknown; send the same request again",
}

log = structlog.get_logger()


class Problem(Struct, frozen=True, omit_defaults=True):
    """`code` is for programs and never changes; `detail` is a sentence for people.

    With `new_era`, `origin` is the ledger's now, and `inherited` counts the leaves that it has of the one you named.
    """

    type: str
    title: str
    status: int
    code: str
    detail: str
    retry_after: int | None = None
    origin: str | None = None
    inherited: int | None = None


def problem(error: Exception) -> Problem:
    status, code, detail, retry_after = _explain(error)
    metrics.PROBLEMS.labels(status).inc()
    era = (error.origin, error.inherited) if isinstance(error, NewEra) else ()
    return Problem("about:blank", HTTPStatus(status).phrase, status, code, detail, retry_after, *era)


def respond(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    found = problem(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if found.retry_after:
        headers["Retry-After"] = str(found.retry_after)
    if found.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(found, status_code=found.status, media_type=MEDIA_TYPE, headers=headers)


def documented(*statuses: int) -> dict[int, ResponseSpec]:
    """A route's errors for OpenAPI, with those that any route may give. What can be absent can be erased too."""
    return {
        status: ResponseSpec(Problem, description=MEANING[status], media_type=MEDIA_TYPE, generate_examples=False)
        for status in sorted({400, 401, 429, 503, *statuses, *([410] if 404 in statuses else [])})
    }


def _explain(error: Exception) -> tuple[int, str, str, int | None]:
    match error:
        case Refusal():
            return _STATUS.get(error.code, 409), error.code, error.message, None
        case TooMany():
            return 429, error.code, str(error), error.retry_after
        case Unanswered():
            return 503, "unavailable", f"{error}; send the same request again", 1
        case NoAnalyst():
            return 503, "no_analyst", str(error), 60
        case StoreUnavailable():
            return 503, "unavailable", "The database is out of reach; send the same request again", 1
        case ValidationException() if isinstance(error.extra, list):
            return 400, "bad_request", "; ".join(filter(None, map(_fault, error.extra)))[:500], None
        case HTTPException() if error.status_code < 500:
            code = HTTPStatus(error.status_code).name.lower()
            return error.status_code, code, error.detail[:500], None
        case Unreadable():
            return 500, FAILED, "Its log cannot be read; the operator has been told", None
        case WorkerFailed():
            return 500, FAILED, str(error), None
    log.error("A request failed", exc_info=error)
    return 500, FAILED, "The server met a fault of its own, and has logged it", None


def _fault(found: dict[str, str]) -> str | None:
    """Litestar names a parameter as its handler does, and reports an absent optional body by its quoted name."""
    name, message = found.get("key", ""), found["message"]
    return None if message == repr(name) else reworded(message, _HEADERS.get(name, name))
