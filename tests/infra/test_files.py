"""The files that describe the stack and its dependencies agree with the code and with each other."""

import re
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from infra.bootstrap import unfit
from infra.services import NAMES
from meldhall.system.processes import pool_size
from meldhall_services.runtime.keys import OPERATOR_TOKEN
from tests.hosting.manual import example

ROOT = Path(__file__).parents[2]
MACHINES = {
    "x86_64-unknown-linux-gnu": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "aarch64-unknown-linux-gnu": {"sys_platform": "linux", "platform_machine": "aarch64"},
    "x86_64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "x86_64"},
    "aarch64-apple-darwin": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "x86_64-pc-windows-msvc": {"sys_platform": "win32", "platform_machine": "AMD64"},
}


def applies(requirement, machine):
    return not requirement.marker or requirement.marker.evaluate(MACHINES[machine])


def test_compose_runs_every_service_on_one_key_and_publishes_only_the_gateway():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["gateway"]
    for name in NAMES:
        assert services[name]["command"] == ["service", name]
        assert services[name]["volumes"] == [services["keys"]["volumes"][0] + ":ro"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["keys", "upkeep"]


def test_a_restore_under_compose_reaches_the_store_and_the_keys_and_starts_no_service():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    upkeep, url = services["upkeep"], "MELDHALL_DATABASE_URL"
    assert (list(upkeep["depends_on"]), upkeep["profiles"]) == (["postgres"], ["upkeep"])
    assert (upkeep["volumes"], upkeep["networks"]) == (services["keys"]["volumes"], services["postgres"]["networks"])
    assert upkeep["environment"][url] == services["referee"]["environment"][url]


def test_the_image_is_given_all_that_goes_into_the_wheel():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    given = tuple(line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!"))
    assert [path for path in [*wheel["packages"], *wheel.get("force-include", [])] if not path.startswith(given)] == []


@pytest.mark.parametrize("group", ["installer", "run", "dev"])
def test_every_dependency_is_pinned_and_no_registry_is_named(group):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = project["dependency-groups"].get(group, [])
    if group != "installer":
        wanted += project["project"]["dependencies"]
    text = (ROOT / "requirements" / f"{group}.txt").read_text()
    pins = [Requirement(line) for line in re.findall(r"^(\S+==.*?) \\$", text, re.MULTILINE)]
    for machine in MACHINES:
        here = {pin.name: next(iter(pin.specifier)).version for pin in pins if applies(pin, machine)}
        for requirement in filter(partial(applies, machine=machine), map(Requirement, wanted)):
            pin = here.get(canonicalize_name(requirement.name))
            assert pin, f"{requirement} is not pinned: run `make pin`"
            assert pin in requirement.specifier, f"{requirement} is pinned at {pin}: run `make pin`"
    assert "://" not in text


@pytest.mark.soak
@pytest.mark.parametrize(
    ("machine", "python"),
    # No Numba runs on Python 3.14 on an Intel Mac, as `make` says there.
    [(each, python) for each in MACHINES for python in ("3.11", "3.13" if each == "x86_64-apple-darwin" else "3.14")],
)
def test_every_pin_has_a_wheel_so_that_installing_takes_no_compiler(machine, python, tmp_path):
    command = [sys.executable, "-m", "uv", "pip", "install", "--dry-run", "--no-deps", "--only-binary=:all:"]
    command += [f"--python-platform={machine}", f"--python-version={python}", f"--target={tmp_path}"]
    done = subprocess.run([*command, "--requirement", ROOT / "requirements/dev.txt"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_intel_mac_is_told_which_python_it_needs():
    assert "3.11 to 3.13" in unfit((3, 14), "darwin", "x86_64")
    assert "3.11 or later" in unfit((3, 10), "linux", "x86_64")
    assert not any(
        [unfit((3, 13), "darwin", "x86_64"), unfit((3, 14), "darwin", "arm64"), unfit((3, 14), "linux", "x86_64")]
    )


def test_the_tests_containers_come_from_no_deprecated_module():
    imports = re.findall(r"from testcontainers\S* import .*", (ROOT / "tests/infra/servers.py").read_text())
    assert imports
    subprocess.run([sys.executable, "-W", "error::DeprecationWarning", "-c", "\n".join(imports)], check=True)


def test_a_pool_is_never_larger_than_windows_allows():
    assert [pool_size(8, "win32"), pool_size(128, "win32"), pool_size(128, "linux")] == [8, 61, 128]


def test_the_manual_reads_the_operators_token_from_where_compose_keeps_it():
    *command, service, program, path = example("bash").split()
    [volume] = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"][service]["volumes"]
    home = re.search(r"MELDHALL_HOME=(\S+)", (ROOT / "infra/Dockerfile").read_text())[1]
    assert (command, program) == (["docker", "compose", "exec"], "cat")
    assert (path, volume) == (f"{home}/{OPERATOR_TOKEN}", f"keys:{home}:ro")
