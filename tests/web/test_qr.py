"""The page's own QR codes, read back by ZXing."""

import random
import re
import string
from urllib.parse import unquote

import zxingcpp

from tests.web.node import run

FULL = (17, 32, 53, 78, 106, 134, 154, 192, 230, 271, 321, 367, 425, 458, 520, 586, 644, 718, 792, 858)  # by version
IMAGES = "({qrImage}, texts) => texts.map(qrImage)"
SCALE = 3  # pixels a module


def scanned(image):
    """The image is an SVG with a square for each dark module."""
    svg = unquote(image)
    side = int(re.search(r'viewBox="0 0 (\d+)', svg)[1]) * SCALE
    dark = {(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)h1v1h-1z", svg)}
    pixels = bytes(0 if (x // SCALE, y // SCALE) in dark else 255 for y in range(side) for x in range(side))
    return zxingcpp.read_barcode(memoryview(pixels).cast("B", (side, side)))


def test_the_shortest_and_longest_text_of_each_version_is_read_back_with_nothing_to_correct():
    chance = random.Random(1)
    sizes = [(n + 1, length) for n, full in enumerate(FULL) for length in ((0, *FULL)[n] + 1, full)]
    texts = ["".join(chance.choices(string.ascii_letters + string.digits + "#~/:.", k=length)) for _, length in sizes]

    for (version, _), text, image in zip(sizes, texts, run("ui/qr.js", IMAGES, texts), strict=True):
        code = scanned(image)
        assert (code.text, code.extra["Version"], code.extra["UEC"]) == (text, str(version), 1)  # unused correction


def test_a_text_past_the_last_version_has_no_code():
    assert run("ui/qr.js", IMAGES, ["x" * (FULL[-1] + 1)]) == [None]
