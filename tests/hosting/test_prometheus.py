"""The alert rules, with the manual's scrape configuration, as promtool and a real Prometheus judge them."""

import asyncio
import re
import shutil
import subprocess

import httpx
import pytest
import yaml

from infra.process import free_port
from infra.programs import debian_program
from infra.services import NAMES, Services
from tests.hall import eventually
from tests.hosting.manual import ROOT, example
from tests.infra.relay import Relay

ALERTS = ROOT / "infra/alerts.yml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
MINUTES = 20
# For each alert, its series: how each stands at a given second when all is well, and when the alert is due.
flat, rising = (lambda second: 0), (lambda second: second)
CASES = {
    "ServiceDown": {"up{}": (lambda second: 1, flat)},
    "ServiceRestarting": {"process_start_time_seconds{}": (flat, lambda second: second // 120)},
    "QueueSilent": {"meldhall_silent_queues{}": (flat, lambda second: 1)},
    "DatabaseOutOfReach": {"meldhall_store_outages_total{}": (lambda second: int(second > 1140), rising)},
    "StreamsOverdue": {'meldhall_overdue_streams{role="dealer"}': (flat, lambda second: 1)},
    "StreamSetAside": {"meldhall_streams_set_aside_total{}": (flat, lambda second: int(second > 1100))},
    "WorkerFaults": {"meldhall_faults_total{}": (flat, lambda second: int(second > 1100))},
    "GatewayFaults": {'meldhall_problems_total{status="500"}': (flat, lambda second: int(second > 1100))},
    "DeadLetters": {"meldhall_dead_letters_total{}": (flat, lambda second: int(second > 1100))},
    "OrdersExpiring": {"meldhall_expired_orders_total{}": (lambda second: int(second > 1140), rising)},
    "MovesSlow": {
        'meldhall_move_seconds_bucket{le="0.5"}': (rising, flat),
        'meldhall_move_seconds_bucket{le="1.0"}': (rising, rising),
        'meldhall_move_seconds_bucket{le="+Inf"}': (rising, rising),
    },
    "WritersInConflict": {
        'meldhall_entries_total{role="referee"}': (rising, rising),
        'meldhall_conflicts_total{role="referee"}': (lambda second: second // 100, rising),
    },
}


def seconds(config, name):
    """Of one of the intervals, which is a minute unless the job or the whole configuration says otherwise."""
    text = (config.get("global", {}) | config["scrape_configs"][0]).get(name, "1m")
    return int(text[:-1]) * {"s": 1, "m": 60}[text[-1]]


def test_every_rule_has_a_case_and_looks_back_over_at_least_four_scrapes():
    assert [rule["alert"] for rule in RULES] == list(CASES)
    shortest = min(60 * int(minutes) for minutes in re.findall(r"\[(\d+)m]", ALERTS.read_text()))
    assert 4 * seconds(yaml.safe_load(example("yaml")), "scrape_interval") <= shortest


def test_every_service_under_compose_is_scraped():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    ports = {name: services[name]["environment"].get("MELDHALL_METRICS_PORT", 8400) for name in NAMES}
    targets = yaml.safe_load(example("yaml"))["scrape_configs"][0]["static_configs"][0]["targets"]
    assert sorted(targets) == sorted(f"{name}:{port}" for name, port in ports.items())


@pytest.mark.soak
@pytest.mark.timeout(600)
def test_every_alert_fires_when_it_is_due_and_not_otherwise(tmp_path):
    config = yaml.safe_load(example("yaml"))
    step, job = seconds(config, "scrape_interval"), config["scrape_configs"][0]["job_name"]

    def case(alert, is_due):
        series = [
            {
                "series": name.replace("{", f'{{job="{job}",'),
                "values": " ".join(str(courses[is_due](second)) for second in range(0, 60 * MINUTES + 1, step)),
            }
            for name, courses in CASES[alert].items()
        ]
        firing = {
            "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
            "eval_time": f"{MINUTES}m",
            "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}] * is_due,
        }
        return {"name": alert, "interval": f"{step}s", "input_series": series, "promql_expr_test": [firing]}

    tests = {
        "rule_files": config["rule_files"],
        "evaluation_interval": f"{seconds(config, 'evaluation_interval')}s",
        "tests": [case(alert, is_due) for alert in CASES for is_due in (False, True)],
    }
    shutil.copy(ALERTS, tmp_path)
    (tmp_path / "tests.yml").write_text(yaml.dump(tests))
    (tmp_path / "prometheus.yml").write_text(example("yaml"))
    promtool, env = debian_program("promtool", "prometheus")
    for arguments in ["check", "config", "prometheus.yml"], ["test", "rules", "tests.yml"]:
        done = subprocess.run([promtool, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.soak
@pytest.mark.timeout(900)
async def test_prometheus_finds_every_series_and_fires_for_a_lost_worker_and_a_lost_database(
    tmp_path, launch, database_url, broker_url
):
    port = free_port()

    async def api(route, **query):
        await asyncio.sleep(0.5)
        answer = await http.get(f"http://127.0.0.1:{port}/api/v1/{route}", params=query)
        return answer.json()["data"] if answer.is_success else {"result": []}

    async def all_are_up():
        return len((await api("query", query="up == 1"))["result"]) == len(NAMES)

    async def firing():
        return {each["labels"]["alertname"] for each in (await api("alerts"))["alerts"] if each["state"] == "firing"}

    async def all_three_fire():
        return {"ServiceDown", "QueueSilent", "DatabaseOutOfReach"} <= await firing()

    async with Relay(database_url) as database, httpx.AsyncClient(trust_env=False, timeout=30) as http:
        services = Services(tmp_path / "home", database.url, broker_url, logs=tmp_path)
        await asyncio.to_thread(services.start)
        try:
            config = re.sub(r'"(\w+):\d+"', lambda found: services[found[1]][0].url[len("http://") :], example("yaml"))
            (tmp_path / "prometheus.yml").write_text(config)
            shutil.copy(ALERTS, tmp_path)
            flags = f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"
            await asyncio.to_thread(launch, "prometheus", port, *flags, f"--web.listen-address=127.0.0.1:{port}")
            await eventually(all_are_up, 120)
            for series in (name for case in CASES.values() for name in case):
                assert (await api("query", query=series))["result"], series
            assert await firing() == set()

            services["house"][0].kill()
            database.cut()
            await eventually(all_three_fire, 300)
            assert {rule["health"] for group in (await api("rules"))["groups"] for rule in group["rules"]} == {"ok"}
        finally:
            await asyncio.to_thread(services.stop)
