"""The examples of docs/ledger.md, run as they stand but for their addresses and keys."""

import asyncio
import re
import runpy
import shlex
import signal
import subprocess
from pathlib import Path

from infra.process import free_port
from infra.services import MELDHALL
from meldhall.ledger.notes import WITNESS_KEY, read_vkey
from meldhall_services.runtime.settings import named_witnesses
from tests.audit.forgery import as_file
from tests.cli.running import environment
from tests.hall import eventually
from tests.ledger.scenes import BOT, about, checkpoint, club, command, finish, proof

PAGE = (Path(__file__).parents[2] / "docs/ledger.md").read_text("utf-8")
[PROJECTION] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
FOLLOW, VERIFY, WITNESS, SERVE, MONITOR = re.findall(r"```sh\n(.*?)\n```", PAGE, re.DOTALL)
SERVER = "http://127.0.0.1:8400"


async def test_the_projection_is_about_20_lines_and_counts_each_game_once(home, tmp_path, monkeypatch, capsys):
    assert len([line for line in PROJECTION.splitlines() if line]) <= 20
    monkeypatch.chdir(tmp_path)
    async with club(home) as hall:
        (script := tmp_path / "wins.py").write_text(PROJECTION.replace(SERVER, hall.url))
        cancelled = await hall.create("gin", [{"name": "Ann"}, BOT])
        host = {"Authorization": f"Bearer {cancelled['host']}"}
        (await hall.http.post(f"/v1/tables/{cancelled['id']}/cancel", headers=host)).raise_for_status()
        await proof(hall, cancelled["id"])
        for more, wins in ((2, 2), (0, 2), (1, 3)):
            await finish(hall, more)
            await asyncio.to_thread(runpy.run_path, str(script))
            assert capsys.readouterr().out == f"{{'greedy': {wins}}}\n"


async def test_a_rival_club_witnesses_and_monitors_and_a_player_verifies(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with club(home) as hall:
        port = free_port()
        names = {"LEDGER_VKEY": (await about(hall))["vkey"], "127.0.0.1:8410": f"127.0.0.1:{port}"}

    def words(line):
        return shlex.split(re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], line))[1:]

    start = [*MELDHALL, *words(WITNESS), "--port", str(port)]
    witness = await asyncio.create_subprocess_exec(*start, env=environment(), stdout=subprocess.PIPE)
    try:
        *_, own, setting = [(await witness.stdout.readline()).decode().split()[-1] for _ in range(4)]
        names["WITNESS_VKEY"] = own
        assert words(SERVE) == ["serve", "--witnesses", setting]
        async with club(home, witnesses=named_witnesses([setting])) as hall:
            names[SERVER], [table] = hall.url, await finish(hall)

            async def cosigned():
                return (await checkpoint(hall)).signature_of(read_vkey(own, WITNESS_KEY))

            await eventually(cosigned)
            (tmp_path / "game.jsonl").write_bytes(as_file(await hall.log(table)))
            (tmp_path / "game.tlog-proof").write_bytes(await proof(hall, table))
            assert table in await command(*words(FOLLOW))
            assert "Witnessed by rivals.example/witness, which you trust" in await command(*words(VERIFY))
            assert "has cosigned the same history, at the size 1" in await command(*words(MONITOR), "--home", "rivals")
    finally:
        witness.send_signal(signal.SIGTERM)
        assert await witness.wait() == 0
