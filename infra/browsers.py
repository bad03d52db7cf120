"""Real Firefox and real WebKit under WebDriver. Each has a home of its own, and reaches only loopback and one proxy."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from selenium.common import WebDriverException
from selenium.webdriver import FirefoxOptions, Remote, WebKitGTKOptions
from selenium.webdriver.common.options import ArgOptions
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection

from infra.process import START_SECONDS, LaunchFailed, Process, free_port, listening
from infra.programs import programs

FIREFOX_NEEDS = "Firefox needs GTK 3 and ALSA, which Debian's package firefox-esr brings"
WEBKIT_NEEDS = "WebKit needs Debian's packages webkit2gtk-driver and xvfb"
# With its usual buttons, WebKit's window cannot be made as narrow as a phone.
NARROW_TOOLBAR = "button, entry { min-width: 0; padding: 0; margin: 0; border: none; }"

FIREFOX_PREFERENCES: dict[str, str | int | bool] = {
    "dom.w3c_touch_events.enabled": 1,
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    # geckodriver turns off updates, telemetry and the like. These are what it leaves on.
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@contextmanager
def firefox(home: Path, socks_port: int) -> Iterator[Remote]:
    """From conda-forge, unless MELDHALL_TEST_FIREFOX names a program."""
    folder, port = programs(["firefox", "geckodriver"]) / "bin", free_port()
    options = FirefoxOptions()
    options.binary_location = os.environ.get("MELDHALL_TEST_FIREFOX") or str(folder / "FirefoxApp" / "firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    for name, value in (FIREFOX_PREFERENCES | {"network.proxy.socks_port": socks_port}).items():
        options.set_preference(name, value)
    command = [f"{folder}/geckodriver", f"--port={port}", f"--websocket-port={free_port()}", f"--profile-root={home}"]
    env = _environment(home) | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or it ignores services.settings.server
    with _session(Process("geckodriver", command, log=home / "log", env=env), port, options, FIREFOX_NEEDS) as browser:
        yield browser


@contextmanager
def webkit(home: Path, socks_port: int) -> Iterator[Remote]:
    """The machine's WebKitGTK. It cannot be unpacked into a cache, since it looks for its parts under /usr."""
    driver, xvfb, port = shutil.which("WebKitWebDriver"), shutil.which("Xvfb"), free_port()
    program = next(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"), None)
    if not (driver and xvfb and program):
        raise FileNotFoundError(WEBKIT_NEEDS)
    options = WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    options.add_argument(f"--proxy=socks5://127.0.0.1:{socks_port}")
    options.add_argument("--ignore-host=127.0.0.1")
    (home / ".config/gtk-3.0").mkdir(parents=True)
    (home / ".config/gtk-3.0/gtk.css").write_text(NARROW_TOOLBAR)
    with _screen(xvfb, home) as display:
        env = _environment(home) | {"DISPLAY": display, "NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        process = Process("WebKitWebDriver", [driver, f"--port={port}"], log=home / "log", env=env)
        with _session(process, port, options, WEBKIT_NEEDS) as browser:
            yield browser


def _environment(home: Path) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


@contextmanager
def _screen(xvfb: str, home: Path) -> Iterator[str]:
    """The name of a virtual display. Xvfb picks a free one, and prints its number once it is ready."""
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"]
    process = Process("Xvfb", command, log=home / "screen.log", env=_environment(home))

    def number() -> str:
        return next(filter(str.isdigit, process.output().splitlines()), "")

    process.start()
    try:
        process.wait_until(lambda: bool(number()))
        yield f":{number()}"
    finally:
        process.stop()


@contextmanager
def _session(process: Process, port: int, options: ArgOptions, needs: str) -> Iterator[Remote]:
    """Selenium is given a driver that runs already, so it never goes to look for one on the network."""
    process.start()
    try:
        process.wait_until(partial(listening, port))
        url = f"http://127.0.0.1:{port}"
        direct = ClientConfig(url, proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=int(START_SECONDS))
        try:
            driver = Remote(RemoteConnection(client_config=direct), options=options)
        except WebDriverException as error:
            raise LaunchFailed(f"The browser did not start. {needs}.\n{process.output()[-3000:]}") from error
        driver.file_detector = UselessFileDetector()  # the browser is on this machine, so no file is uploaded to it
        try:
            yield driver
        finally:
            driver.quit()
    finally:
        process.kill()
