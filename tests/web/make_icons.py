"""Draws the home screen's icons from `icon.svg`. After a change to that, run `python -m tests.web.make_icons`."""

from playwright.sync_api import sync_playwright

from meldhall_services.gateway.pages.render import STATIC_FOLDER
from tests.web.conftest import CHROMIUM

GREEN = "#16654b"  # the icon's own ground
# A phone cuts its own shape out of the last two, so their ground is square. A mask may keep only the middle 80%.
ICONS = (
    ("icon-192", 192, "none", 1),
    ("icon-512", 512, "none", 1),
    ("apple-touch-180", 180, GREEN, 1),
    ("maskable-512", 512, GREEN, 0.8),
)


def main():
    drawing = (STATIC_FOLDER / "icon.svg").read_text()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for name, size, ground, scale in ICONS:
            page = browser.new_page(viewport={"width": size, "height": size})
            style = f"body {{ margin: 0; background: {ground} }} svg {{ display: block; scale: {scale} }}"
            page.set_content(f"<style>{style}</style>{drawing}")
            page.screenshot(path=STATIC_FOLDER / "icons" / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    main()
