"""Installed outside the checkout, the program does its main job with no set-up."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.cli.running import environment

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    uv("build", "--wheel", "--no-build-isolation", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_page_script_and_migration(tmp_path):
    packed = set(zipfile.ZipFile(wheel(tmp_path)).namelist())
    files = [(top, path) for top in (ROOT / "shared", ROOT / "services") for path in top.rglob("*.*") if path.is_file()]
    wanted = {path.relative_to(top).as_posix() for top, path in files if "__pycache__" not in path.parts}
    assert {".sql", ".html", ".js", ".css", ".png"} <= {Path(name).suffix for name in wanted}
    assert wanted - packed == set()


@pytest.mark.soak
@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_program_simulates_verifies_migrates_and_serves(tmp_path, source, database_url):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    programs, settings = tmp_path / "venv" / "bin", {"cwd": tmp_path, "env": environment(home=tmp_path), "text": True}
    package = wheel(tmp_path) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([programs / "pip", "install", "--quiet", package], check=True, **settings)

    subprocess.run([programs / "meldhall", "simulate", "--rules", "basic", "--out", "g.jsonl"], check=True, **settings)
    report = subprocess.check_output([programs / "meldhall", "verify", "--json", "g.jsonl"], **settings)
    assert json.loads(report)["verdict"] == "verified"

    settings["env"] = environment(home=tmp_path, database_url=database_url)
    for arguments in "keys create", "simulate --rules gin --option max_hands=1":
        subprocess.run([programs / "meldhall", *arguments.split()], check=True, **settings)
    report = subprocess.check_output([programs / "meldhall", "verify", "--json", "--store"], **settings)
    assert json.loads(report)["verdict"] == "verified"

    command = [programs / "meldhall", "serve", "--demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **settings) as server:
        try:
            with httpx.Client(base_url=re.search(r"http://\S+", server.stdout.readline())[0], trust_env=False) as http:
                assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', http.get("/").text)
                assert {http.get(path).status_code for path in ["/rules", *assets]} == {200}
                assert assets
                assert http.get("/v1/tables").json()["items"]
        finally:
            server.terminate()
