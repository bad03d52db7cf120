"""`meldhall serve` and `meldhall service`: run services until told to stop."""

from functools import partial
from urllib.parse import quote

from prometheus_client import start_http_server

from meldhall.store.interface import Store
from meldhall.stream.refusal import Refusal
from meldhall_services.cli.flags import Serving
from meldhall_services.cli.terminal.output import console
from meldhall_services.runtime.keys import OPERATOR_TOKEN, Keys, load_keys, require_long_enough
from meldhall_services.runtime.process import listening, run_process
from meldhall_services.runtime.settings import (
    Installation,
    ServerSettings,
    age_in_days,
    changed_limits,
    named_witnesses,
    trusted_networks,
)
from meldhall_services.runtime.store_keys import create_keys_beside
from meldhall_services.runtime.workers import ROLES


async def serve(flags: Serving, demo: bool, lan: bool) -> None:
    installation, settings = _settings(flags, demo, lan)
    if flags.operator_token:
        require_long_enough(flags.operator_token)

    async def find_keys(store: Store) -> Keys:
        await create_keys_beside(store, installation.home)
        return load_keys(installation.home, flags.operator_token)

    await run_process(installation, find_keys, ROLES, settings, partial(_greet, installation, demo))


async def service(name: str, flags: Serving, metrics_port: int | None) -> None:
    installation, settings = _settings(flags)
    keys = load_keys(installation.home, flags.operator_token)
    if not installation.broker_url:
        raise Refusal("bad_setting", "A lone service needs a broker: set MELDHALL_BROKER_URL, or run `meldhall serve`")

    async def find_keys(_: Store) -> Keys:
        return keys

    if name == "gateway":
        await run_process(installation, find_keys, (), settings, partial(_greet, installation, False))
        return
    if metrics_port:
        with listening(settings.host, metrics_port, "--metrics-port"):
            start_http_server(metrics_port, settings.host)
    await run_process(installation, find_keys, [name], settings, None)


def _settings(flags: Serving, demo: bool = False, lan: bool = False) -> tuple[Installation, ServerSettings]:
    return Installation(flags.home, flags.database_url, flags.broker_url), ServerSettings(
        host="0.0.0.0" if lan else flags.host,
        port=flags.port,
        url=flags.url,
        rate_limits=flags.rate_limits == "on",
        limits=changed_limits(flags.limits or ()),
        open_tables=flags.table_creators == "anyone",
        club_founders=flags.club_founders,
        trusted_proxies=trusted_networks(flags.trusted_proxies),
        demo=demo,
        witnesses=named_witnesses(flags.witnesses or ()),
        pack_after=age_in_days(flags.pack_after, "--pack-after"),
    )


def _greet(installation: Installation, demo: bool, url: str, keys: Keys) -> None:
    say = partial(console().print, soft_wrap=True)
    say(f"Meldhall is serving at {url}", style="bold")
    say(f"Signing key {keys.signer.key}\nKeys and {OPERATOR_TOKEN} are in {installation.home}", style="dim")
    if demo:
        say(f"Direct a tournament of your own: {url}/tournaments/new#{quote(keys.operator_token)}")
        say(f"Found a club, or run the demo's: {url}/clubs#{quote(keys.operator_token)}")
