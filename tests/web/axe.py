"""axe-core's judgement of a page as it stands, in both colour schemes."""

from functools import cache
from pathlib import Path

_SOURCE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# With `preload` it would fetch the style sheets again, for two rules that are off.
_RUN = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}"""


@cache
def _source():
    return _SOURCE.read_text("utf-8")


async def serious_faults(page):
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_source())  # which the page's policy does not apply to
    faults = []
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        faults += [f"{scheme}: {' '.join(fault.split())}" for fault in await page.evaluate(_RUN)]
    return faults
