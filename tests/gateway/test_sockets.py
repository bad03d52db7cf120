"""A table's WebSocket under a client that sends too quickly or reads too slowly."""

import json
import socket

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.hall import eventually, open_hall


async def test_messages_that_come_all_at_once_are_each_answered_in_order(tmp_path, fast_path):
    async with open_hall(tmp_path, fast_path=fast_path) as hall:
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


async def test_a_socket_is_read_no_further_while_its_messages_wait(tmp_path, fast_path):
    async with open_hall(tmp_path, roles=["dealer"], fast_path=fast_path) as hall:  # with no referee, a move waits
        table, tokens = await hall.seated()
        async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", proxy=None) as line:
            await line.send(json.dumps({"token": tokens[0]}))
            await line.recv()
            move = json.dumps({"after": 0, "move": "draw"}).ljust(4000).encode()
            line.transport.write(Frame(Opcode.TEXT, move).serialize(mask=True) * 4000)  # more than the kernel holds
            for _ in range(100):  # a gateway that went on reading would take some with each of these
                await hall.http.get("/healthz")
            unsent = line.transport.get_write_buffer_size()
            line.transport.abort()
        assert unsent


async def test_a_socket_that_stops_reading_is_cut_off_and_what_it_was_sent_has_no_gap(tmp_path, fast_path):
    async with open_hall(tmp_path, fast_path=fast_path, rate_limits=False, send_buffer=65536) as hall:
        seats = ["Ann", {"name": "A", "bot": "random"}, {"name": "B", "bot": "random"}]
        table, tokens = await hall.seated("indian", seats, options={"format": "deals", "max_hands": 1000})
        narrow, cut_off = socket.socket(), await hall.metric("meldhall_watchers_cut_off_total")
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        narrow.connect(("127.0.0.1", int(hall.url.rpartition(":")[2])))
        async with connect(f"ws{hall.url[4:]}/v1/tables/{table}/socket", sock=narrow, compression=None) as line:
            await line.send("{}")
            seqs = [entry["seq"] for entry in json.loads(await line.recv())["entries"]]
            line.transport.pause_reading()
            await hall.move(table, tokens[0], (await hall.turn(table, tokens))["seq"], "resign")

            async def is_cut_off():
                return await hall.metric("meldhall_watchers_cut_off_total") > cut_off

            await eventually(is_cut_off)
            line.transport.resume_reading()
            with pytest.raises(ConnectionClosed):  # noqa: PT012
                while True:
                    seqs += [entry["seq"] for entry in json.loads(await line.recv())["entries"]]
        assert len(seqs) > 20
        assert seqs == list(range(1, len(seqs) + 1))
