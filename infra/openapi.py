"""Prints the schemas of the gateway's OpenAPI document, from which `npm run types` makes the web app's types.

It needs no server. The document calls a field with a default optional, but the server always sends it, unless its
struct has `omit_defaults`. Then it is missing at its default, and so is never null. The schemas here say which.
"""

import json
from collections.abc import Iterator

from msgspec import Struct

from meldhall_services.gateway.app import build_routes
from meldhall_services.gateway.routes.openapi import Json, describe


def _subclasses(base: type[Struct]) -> Iterator[type[Struct]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)


def _omits_defaults(name: str, schema: Json) -> bool:
    return any(
        name.endswith(struct.__name__) and set(struct.__struct_encode_fields__) == set(schema["properties"])
        for struct in _subclasses(Struct)
        if struct.__struct_config__.omit_defaults
    )


def _as_sent(name: str, schema: Json) -> Json:
    fields = schema["properties"]
    if not _omits_defaults(name, schema):
        return schema | {"required": [*schema["required"], *[key for key in fields if "default" in fields[key]]]}
    for field in fields.values():
        if field.get("default", ...) is None:
            field["anyOf"].remove({"type": "null"})
            del field["default"]
    return schema


def document() -> Json:
    whole = describe(build_routes())
    schemas = {name: _as_sent(name, schema) for name, schema in whole["components"]["schemas"].items()}
    return {"openapi": whole["openapi"], "info": whole["info"], "components": {"schemas": schemas}}


if __name__ == "__main__":
    print(json.dumps(document()))
