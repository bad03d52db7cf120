"""A page in a WebDriver browser. Each call runs in a thread, since the server shares the test's event loop."""

import asyncio

import pytest
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By

from tests.hall import eventually

PHONE, DESKTOP = (360, 640), (1280, 800)
DRAG_STEPS = 6

# The faults are kept in the tab's storage, so that they outlast a reload or a redirect.
WATCH = """if (!window.watched) {
    window.watched = true;
    const note = (fault) => sessionStorage.setItem("faults", `${sessionStorage.getItem("faults") ?? ""}${fault}\\n`);
    addEventListener("error", (event) => note(event.message ?? `No ${event.target.src ?? event.target.href}`), true);
    addEventListener("unhandledrejection", (event) => note(event.reason));
    addEventListener("securitypolicyviolation", (event) => note(`Refused by ${event.effectiveDirective}`));
}"""
_TAKE_FAULTS = """if (!window.watched) return "";
    const faults = sessionStorage.getItem("faults") ?? "";
    sessionStorage.removeItem("faults");
    return faults;"""
# Cards overlap, so the middle of one may belong to the next.
_EXPOSED_POINT = """const [selector, words] = arguments;
    const target = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(words));
    if (!target || target.getAnimations().some((each) => each.effect.getComputedTiming().endTime < Infinity
        && each.playState === "running")) return null;
    target.scrollIntoView({ block: "nearest" });
    const box = target.getBoundingClientRect();
    return [0.5, 0.2].flatMap((down) => [0.5, 0.2].map((across) =>
        [Math.round(box.x + box.width * across), Math.round(box.y + box.height * down)],
    )).find(([x, y]) => target.contains(document.elementFromPoint(x, y)));"""
# The table ignores a click just after a drag, and a second tap on one spot unless another click comes between.
_TAKES_CLICKS = """let taken = false;
    document.documentElement.onclick = () => { taken = true; };
    document.documentElement.dispatchEvent(new MouseEvent("click", { detail: 1, clientX: -100 }));
    return taken;"""


class Page:
    """`pointer` is "mouse" or "touch". A target is a CSS selector, with any words that the element must hold."""

    def __init__(self, driver):
        self.driver = driver
        self.pointer = "mouse"
        self._faults = []

    async def visit(self, url, size=DESKTOP):
        self._faults = await self.faults()
        await self.resize(*size)
        await asyncio.to_thread(self.driver.get, url)
        await self.run(WATCH)  # for the checking page, whose policy admits no script but its own

    async def resize(self, width, height):
        """Firefox's window is never as narrow as a phone, and WebKit's driver can size nothing but the window."""
        driver, viewport = self.driver, {"width": width, "height": height}
        if driver.capabilities.get("webSocketUrl"):
            await asyncio.to_thread(
                lambda: driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=viewport)
            )
        else:
            toolbar = await self.run("return outerHeight - innerHeight")
            await asyncio.to_thread(driver.set_window_size, width, height + toolbar)
        await self.until("return innerWidth === arguments[0]", width)

    async def faults(self):
        """Those since the last call."""
        earlier, self._faults = self._faults, []
        return earlier + (await self.run(_TAKE_FAULTS)).splitlines()

    async def run(self, script, *arguments):
        return await asyncio.to_thread(self.driver.execute_script, script, *arguments)

    async def until(self, script, *arguments):
        """The first true thing that the script returns."""
        try:
            return await eventually(lambda: self.run(script, *arguments), seconds=30)
        except TimeoutError:
            shown = await self.run("return document.body.innerText")
            pytest.fail(f"Never true, given {arguments}: {script}\nThe page says: {shown}")

    async def says(self, selector, words):
        holds = "return [...document.querySelectorAll(arguments[0])].some((e) => e.innerText.includes(arguments[1]))"
        await self.until(holds, selector, words)

    async def give_file(self, selector, path):
        await asyncio.to_thread(lambda: self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(str(path)))

    async def press(self, selector, words=""):
        await self.until(_TAKES_CLICKS)
        await self._stroke([await self._point(selector, words)])

    async def drag(self, source, target):
        (x, y), (to_x, to_y) = await self._point(source), await self._point(target)
        shares = [step / DRAG_STEPS for step in range(DRAG_STEPS + 1)]
        await self._stroke([(x + (to_x - x) * share, y + (to_y - y) * share) for share in shares])

    async def _point(self, selector, words=""):
        """Where the element can be hit, once it has come to rest."""
        last, point = None, await self.until(_EXPOSED_POINT, selector, words)
        while point != last:
            last, point = point, await self.until(_EXPOSED_POINT, selector, words)
        return point

    async def _stroke(self, points):
        actions = ActionBuilder(self.driver, mouse=PointerInput(self.pointer, self.pointer), duration=0)
        actions.pointer_action.move_to_location(*points[0]).pointer_down()
        for point in points[1:]:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        await asyncio.to_thread(actions.perform)
