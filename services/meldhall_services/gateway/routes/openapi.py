"""The OpenAPI document, read off the routes.

Its schemas are msgspec's, which also reads and writes the JSON; Litestar's leave out unknown fields and docstrings.
"""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from inspect import getdoc
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from litestar import Litestar, MediaType, Request, Response, get
from litestar.constants import RESERVED_KWARGS
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg
from litestar.routes import HTTPRoute
from litestar.typing import FieldDefinition
from msgspec import Meta, Struct

from meldhall.log.entry import Entry
from meldhall.table.view import View
from meldhall.tournament.views.overview import Overview
from meldhall_services.gateway.feeds import sse
from meldhall_services.gateway.http import errors as problems
from meldhall_services.gateway.routes import downloads
from meldhall_services.gateway.routes.tables.seats import MoveRequest
from meldhall_services.gateway.routes.tables.socket import Hello

Json = dict[str, Any]
Seen = TypeVar("Seen")

_REF = "#/components/schemas/"
_TOKEN: list[Json] = [{"token": []}]
_HEADERS = {401: "WWW-Authenticate", 429: "Retry-After", 503: "Retry-After"}
_ABOUT = """\
A Rummy server whose every game can be proved. JSON is read strictly: "5" is no number, and an unknown field is refused.

Every error is a `Problem`. Besides those listed, a request that arrives too slowly gets 408, one with too long a head
431, and a fault of the server's own is a 500. The schema of a feed or a log describes one event or line."""
_SOCKET = """\
Send a `Hello`, and then a `MoveRequest` for each move. The server sends frames as the feed does. A move is answered by
the frame that holds it, or by a `Problem`. After close code 1012 or 1013, connect again with `after`; 1009 is for a
message that is too long, and 4000 plus an HTTP status for a socket that was refused."""


class Frame(Struct, Generic[Seen]):
    """The entries since the last frame, and the view after them. Of a long backlog only the last frame has a view."""

    seq: int
    entries: list[Entry]
    view: Seen | None


class LogEntry(Entry, frozen=True):
    """A line of a log. The `secret` of a deal or reshuffle is there once its hand has been scored."""

    secret: dict[str, Any] | msgspec.UnsetType = msgspec.UNSET


@get("/openapi.json", summary="This description of the API", responses=problems.documented())
async def openapi(request: Request[Any, Any, Any]) -> Response[Json]:
    state = request.app.state
    if "openapi" not in state:
        state["openapi"] = describe(request.app)
    return Response(state["openapi"])


def describe(app: Litestar) -> Json:
    paths: dict[str, Json] = {}
    for path, method, handler in _routes(app):
        paths.setdefault(path, {})[method] = _operation(path, handler)
    paths["/v1/tables/{table}/socket"] = {"get": _socket(paths["/v1/tables/{table}/log"]["get"]["parameters"])}
    document = {
        "openapi": "3.1.0",
        "info": {"title": "Meldhall", "version": version("meldhall"), "description": _ABOUT},
        "paths": dict(sorted(paths.items())),
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
    return _with_schemas(document)


class _Schema:
    """Stands for a type's schema until all types are known, since they share their components."""

    def __init__(self, of: object) -> None:
        self.of = of


def _routes(app: Litestar) -> Iterator[tuple[str, str, HTTPRouteHandler]]:
    for route in app.routes:
        for handler in route.route_handlers if isinstance(route, HTTPRoute) else ():
            if handler.resolve_include_in_schema():
                yield from ((route.path_format, method.lower(), handler) for method in handler.http_methods)


def _operation(path: str, handler: HTTPRouteHandler) -> Json:
    """A route that can answer 403 needs a token, unless it is declared with `security=OPTIONAL_TOKEN`."""
    fields = handler.parsed_fn_signature.parameters
    body, errors = _body(fields), set(handler.responses or ())
    tag = next(iter(handler.resolve_tags()), "server")
    operation = {
        "operationId": f"{tag}_{handler.handler_name}",
        "tags": [tag],
        "summary": handler.summary,
        "description": getdoc(handler.fn),
        "security": handler.resolve_security() or (_TOKEN if 403 in errors else None),
        "parameters": [_parameter(path, field) for field in _sent(fields, handler.resolve_dependencies())],
        "requestBody": body,
        "responses": {
            str(handler.status_code): {"description": handler.summary, "content": _answer(handler)},
            **{str(status): _problem(status) for status in sorted(errors | {413} if body else errors)},
        },
    }
    return {name: value for name, value in operation.items() if value}


def _sent(fields: dict[str, FieldDefinition], providers: dict[str, Provide]) -> Iterator[FieldDefinition]:
    """What a caller sends: in the place of a dependency, the parameters that it is made from."""
    for name, field in fields.items():
        if name in providers:
            yield from _sent(providers[name].parsed_fn_signature.parameters, providers)
        elif name not in RESERVED_KWARGS:
            yield field


def _parameter(path: str, field: FieldDefinition) -> Json:
    """One that may be None is one that may be left out: an address has no null."""
    given = field.kwarg_definition if isinstance(field.kwarg_definition, ParameterKwarg) else ParameterKwarg()
    bounds = {name: getattr(given, name) for name in ("ge", "le", "pattern", "max_length")}
    kind = next(each for each in field.inner_types if not each.is_none_type) if field.is_optional else field
    default = {"default": field.default} if field.has_default and field.default is not None else {}
    parameter = {
        "name": given.name or field.name,
        "in": "path" if f"{{{field.name}}}" in path else given.param_type.value,
        "required": not field.has_default,
        "schema": _Schema(Annotated[kind.annotation, Meta(**bounds, extra_json_schema=default)]),
    }
    return parameter | ({"description": given.description} if given.description else {})


def _body(fields: dict[str, FieldDefinition]) -> Json | None:
    if "body" in fields:
        return {
            "required": True,
            "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
        }
    if data := fields.get("data"):
        return {"required": not data.has_default, "content": {MediaType.JSON: {"schema": _Schema(data.annotation)}}}
    return None


def _answer(handler: HTTPRouteHandler) -> Json:
    returned, media_type = handler.parsed_fn_signature.return_type, handler.media_type or MediaType.JSON
    schema: object = {"type": "string"}
    if media_type == MediaType.JSON:
        schema = _Schema(returned.args[0] if returned.is_subclass_of(Response) else returned.annotation)
    elif media_type == downloads.LOG_TYPE:
        schema = _Schema(LogEntry)
    elif media_type == sse.MEDIA_TYPE:
        data = {"type": "string", "contentMediaType": MediaType.JSON, "contentSchema": _messages(*returned.metadata)}
        fields = {"id": {"type": "string"}, "event": {"enum": ["message", "problem"]}, "data": data}
        schema = {"type": "object", "properties": fields, "required": ["data"]}
    return {media_type: {"schema": schema}}


def _messages(view: Any) -> Json:
    return {"anyOf": [_Schema(Frame[view] if view in (View, Overview) else view), _Schema(problems.Problem)]}


def _problem(status: int) -> Json:
    content = {problems.MEDIA_TYPE: {"schema": _Schema(problems.Problem)}}
    headers = {_HEADERS[status]: {"required": True, "schema": {"type": "string"}}} if status in _HEADERS else {}
    return {"description": problems.MEANING[status], "content": content} | ({"headers": headers} if headers else {})


def _socket(parameters: list[Json]) -> Json:
    return {
        "operationId": "tables_socket",
        "tags": ["tables"],
        "summary": "The WebSocket",
        "description": _SOCKET,
        "parameters": parameters,
        "responses": {"101": {"description": "The socket is open"}},
        "x-client-messages": {"anyOf": [_Schema(Hello), _Schema(MoveRequest)]},
        "x-server-messages": _messages(View),
    }


def _with_schemas(document: Json) -> Json:
    wanted: list[_Schema] = []
    json.dumps(document, default=wanted.append)
    schemas, components = msgspec.json.schema_components([each.of for each in wanted], ref_template=_REF + "{name}")
    for schema in components.values():
        del schema["title"]
    components["Step"]["properties"]["entry"] = {"$ref": _REF + "Entry"}  # both are kept as raw JSON
    components["Entry"]["properties"]["data"] = components["LogEntry"]["properties"]["data"] = {"type": "object"}
    document["components"]["schemas"] = {
        _readable(name): components[name] for name in sorted(components, key=_readable)
    }
    text = json.dumps(document, default=dict(zip(wanted, schemas, strict=True)).get)
    described: Json = json.loads(re.sub(f'(?<={_REF})[^"]+', lambda name: _readable(name[0]), text))
    return described


def _readable(name: str) -> str:
    """`Page_Table_` becomes `TablePage`, and a name that two modules use, such as `a.live.Seat`, `LiveSeat`."""
    if "." in name:
        *_, module, name = name.split(".")
        return module.title().replace("_", "") + name
    return "".join(reversed(name.split("_")))
