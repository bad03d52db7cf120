"""The web app manifest, with which a phone puts the site on its home screen."""

from litestar import Response, get

from meldhall_services.gateway.pages.previews import Preview
from meldhall_services.gateway.pages.render import STATIC

ICONS = (("icon-192", 192, "any"), ("icon-512", 512, "any"), ("maskable-512", 512, "maskable"))
SHORTCUTS = {"Watch": "/watch", "Tournaments": "/tournaments", "Clubs": "/clubs"}
FELT = "#114e3b"


@get("/manifest.webmanifest")
async def manifest() -> Response[dict[str, object]]:
    """It is no static file, since their addresses change with each release and a phone looks for updates here."""
    icons = [
        {"src": f"{STATIC}/icons/{name}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for name, size, purpose in ICONS
    ]
    content: dict[str, object] = {
        "id": "/",
        "name": "Meldhall",
        "description": Preview().description,
        "lang": "en",
        "start_url": "/",
        "display": "standalone",
        "theme_color": FELT,
        "background_color": FELT,
        "icons": icons,
        "shortcuts": [{"name": name, "url": url} for name, url in SHORTCUTS.items()],
    }
    return Response(content, media_type="application/manifest+json")
