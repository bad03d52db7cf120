"""Reading what a client sends: bounded, strict, and refused with a sentence that says what is wrong."""

import re
from collections.abc import AsyncGenerator
from contextlib import nullcontext
from typing import Any, TypeVar

import msgspec
from litestar import Request
from litestar.enums import ParamType
from litestar.params import ParameterKwarg

from meldhall.stream.refusal import Refusal
from meldhall.stream.validation_words import reworded
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.route_context import context_of

DEEPEST = 16  # arrays and objects within each other
LARGEST_NUMBER = 2**53 - 1  # the largest that a log may hold
_HALF_A_PAIR = re.compile(r"(?<!\\)\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)

Shape = TypeVar("Shape")


class StrictRequest(Request[Any, Any, Any]):
    """Litestar's own reading takes "5" for 5 and 1 for true.

    A route declared with `request_max_body_size=Limits.upload` has this server's limit on uploads, and any other its
    limit on bodies.
    """

    async def json(self) -> Any:
        return read_json(await self.body(), self.route_handler.parsed_fn_signature.parameters["data"].annotation)

    async def stream(self) -> AsyncGenerator[bytes, None]:
        context = context_of(self)
        is_upload = self.route_handler.resolve_request_max_body_size() == Limits.upload
        most = context.limits.upload if is_upload else context.limits.body
        _require_size(self.content_length or 0, most)
        size, more = 0, True
        with context.client_limits.uploads.held(context.client(self)) if is_upload else nullcontext():
            while more:
                event = await self.receive()
                if event["type"] != "http.request":
                    raise Refusal("bad_request", "The connection was closed before the body had come")
                part, more = event.get("body", b""), event.get("more_body", False)
                size += len(part)
                _require_size(size, most)
                yield part


async def refuse_blanks(request: Request[Any, Any, Any]) -> None:
    """Litestar has no words for a missing body, and would take `Idempotency-Key: null` for no key."""
    for field in request.route_handler.parsed_fn_signature.parameters.values():
        given = field.kwarg_definition
        if field.name == "data" and not field.has_default and not await request.body():
            raise _malformed("This request needs a JSON body")
        if isinstance(given, ParameterKwarg) and field.is_optional and str not in field.args:
            name = given.name or field.name
            sent = request.headers if given.param_type == ParamType.HEADER else request.query_params
            if sent.get(name, "").lower() == "null":
                raise _malformed(f"{name}: Leave it out, rather than send `null`")


def read_json(text: str | bytes, shape: type[Shape]) -> Shape:
    try:
        value = msgspec.json.decode(text)
        _require_storable(value, "$", 0)
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise _malformed(reworded(str(error))) from None
    except msgspec.DecodeError as error:
        why = str(error).removeprefix("JSON is malformed: ")
        if _HALF_A_PAIR.search(text if isinstance(text, str) else text.decode("latin-1")):
            why = "half of a UTF-16 surrogate pair stands alone"  # msgspec may call that "truncated"
        raise _malformed(f"This is not JSON: {why}") from None
    except UnicodeError:
        raise _malformed("JSON must be sent as UTF-8") from None
    except RecursionError:
        raise _malformed(f"JSON may be nested at most {DEEPEST} deep") from None


def _require_size(size: int, most: int) -> None:
    if size > most:
        raise Refusal("too_large", f"The body may have at most {most:,} bytes")


def _require_storable(value: object, place: str, depth: int) -> None:
    if depth > DEEPEST:
        raise RecursionError
    if isinstance(value, str):
        if "\0" in value:
            raise _malformed(f"Text may not hold the character U+0000 - at `{place}`")
    elif isinstance(value, int | float):
        if abs(value) > LARGEST_NUMBER:
            raise _malformed(f"Number out of range - at `{place}`")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _require_storable(item, f"{place}[{index}]", depth + 1)
    elif isinstance(value, dict):
        for name, item in value.items():
            _require_storable(name, place, depth)
            _require_storable(item, f"{place}.{name[:40]}", depth + 1)


def _malformed(why: str) -> Refusal:
    return Refusal("bad_request", why if len(why) <= 300 else f"{why[:200]}…{why[-100:]}")
