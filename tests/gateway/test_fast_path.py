"""When the gateway uses its own subclasses of uvicorn's protocols, and that it does without them."""

import json
import re
import sys
from pathlib import Path

import pytest
import uvicorn
from structlog.testing import capture_logs
from websockets.frames import Frame, Opcode

import meldhall_services
from meldhall.throttle.limits import Limits
from meldhall_services.gateway.http.fast_path import TRIED, fast_protocols, was_tried
from meldhall_services.gateway.http.fast_socket import text_message
from tests.gateway.connections import socket_of
from tests.gateway.versions import claiming
from tests.hall import open_hall


def test_the_pinned_versions_have_the_fast_path():
    """After an upgrade, widen `TRIED` and see that the other tests pass."""
    with capture_logs() as logged:
        assert fast_protocols(Limits())
    assert logged == []


@pytest.mark.parametrize("package", TRIED)
def test_only_releases_within_the_range_count_as_tried(package):
    first, last = TRIED[package]
    assert was_tried(package, f"{first[0]}.{first[1]}")
    assert was_tried(package, f"{last[0]}.{last[1]}.7")
    others = ["0.1.0", f"{last[0]}.{last[1] + 1}.0", f"{last[0]}.{last[1]}0.0", f"{last[0]}.{last[1]}.0rc1", "main"]
    assert [release for release in others if was_tried(package, release)] == []


async def why_plain(home):
    """The one line that is logged by a gateway which then serves a game as usual."""
    with capture_logs() as logged:
        async with open_hall(home, fast_path=True) as hall:
            table, tokens = await hall.seated()
            view = await hall.turn(table, tokens)
            async with socket_of(hall, table) as socket:
                await socket.send(json.dumps({"token": tokens[view["seat"]]}))
                await socket.recv()
                await socket.send(json.dumps({"after": view["seq"], "move": view["legal"][0]}))
                assert json.loads(await socket.recv())["seq"] > view["seq"]
    [reason] = [line["reason"] for line in logged if line["event"] == "Serving on plain ASGI"]
    return reason


@pytest.mark.parametrize("package", TRIED)
async def test_an_untried_version_is_served_on_plain_asgi(tmp_path, monkeypatch, package):
    monkeypatch.syspath_prepend(claiming(tmp_path, package, "99.0"))
    assert f"{package} 99.0" in await why_plain(tmp_path)


@pytest.mark.parametrize("module", ["fast_request", "fast_socket"])
async def test_a_fast_path_that_cannot_be_imported_is_done_without(tmp_path, monkeypatch, module):
    monkeypatch.setitem(sys.modules, f"meldhall_services.gateway.http.{module}", None)
    assert module in await why_plain(tmp_path)


def test_only_the_fast_path_uses_more_of_uvicorn_than_it_exports():
    def reaches_in(source):
        names = re.findall(r"\buvicorn\.(\w+)", source) + re.findall(r"from uvicorn import (.+)", source)
        return set(names) - set(uvicorn.__all__)

    files = Path(meldhall_services.__file__).parent.rglob("*.py")
    assert {file.name for file in files if reaches_in(file.read_text("utf-8"))} == {"fast_request.py", "fast_socket.py"}


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_a_message_is_framed_as_the_library_frames_it(size):
    assert text_message(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)
