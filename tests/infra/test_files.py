"""The files that describe the stack and its dependencies agree with the code and with each other."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from infra.services import NAMES

ROOT = Path(__file__).parents[2]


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
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE))
    for requirement in map(Requirement, wanted):
        pin = pins.get(canonicalize_name(requirement.name))
        assert pin, f"{requirement} is not pinned: run `make pin`"
        assert pin in requirement.specifier, f"{requirement} is pinned at {pin}: run `make pin`"
    assert "://" not in text
