import gc
import json
import socket

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from meldhall_services.gateway import metrics
from meldhall_services.gateway.http.fast_socket import FastSocket, text_message
from tests.hall import eventually, open_hall


@pytest.mark.parametrize("size", [0, 125, 126, 65_535, 65_536])
def test_a_message_is_framed_as_the_library_frames_it(size):
    assert text_message(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)


async def test_messages_that_come_all_at_once_are_each_answered_in_order(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, tokens = await hall.seated()
        view = await hall.turn(table, tokens)
        async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as line:
            await line.send(json.dumps({"token": tokens[view["seat"]]}))
            await line.recv()
            for _ in range(3):
                for move in ["juggle", "knock 5h"] * 10:
                    await line.send(json.dumps({"after": view["seq"], "move": move}))
                codes = [json.loads(await line.recv())["code"] for _ in range(20)]
                assert codes == ["bad_record", "wrong_phase"] * 10


async def test_a_socket_is_read_no_further_while_its_messages_wait(tmp_path):
    async with open_hall(tmp_path, roles=["dealer"]) as hall:  # with no referee, the first move waits
        table, tokens = await hall.seated()
        async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as line:
            await line.send(json.dumps({"token": tokens[0]}))
            await line.recv()
            [wire] = [
                each for each in gc.get_objects() if type(each) is FastSocket and each.client == line.local_address
            ]
            for _ in range(3):
                await line.send(json.dumps({"after": 0, "move": "draw"}))

            async def has_stopped():
                return not wire.transport.is_reading()

            assert await eventually(has_stopped, 4)
            wire.transport.abort()


async def test_a_socket_that_stops_reading_is_cut_off_and_what_it_was_sent_has_no_gap(tmp_path):
    async with open_hall(tmp_path) as hall:
        seats = ["Ann", {"name": "A", "bot": "random"}, {"name": "B", "bot": "random"}]
        table, tokens = await hall.seated("indian", seats, options={"format": "deals", "max_hands": 1000})
        narrow, cut_off = socket.socket(), metrics.CUT_OFF._value.get()
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        narrow.connect(("127.0.0.1", int(hall.url.rpartition(":")[2])))
        async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", sock=narrow) as line:
            await line.send("{}")
            seqs = [entry["seq"] for entry in json.loads(await line.recv())["entries"]]
            line.transport.pause_reading()
            await hall.move(table, tokens[0], (await hall.turn(table, tokens))["seq"], "resign")

            async def is_cut_off():
                return metrics.CUT_OFF._value.get() > cut_off

            await eventually(is_cut_off)
            line.transport.resume_reading()
            with pytest.raises(ConnectionClosed):  # noqa: PT012
                while True:
                    seqs += [entry["seq"] for entry in json.loads(await line.recv())["entries"]]
        assert len(seqs) > 20
        assert seqs == list(range(1, len(seqs) + 1))
