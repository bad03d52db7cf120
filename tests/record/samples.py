"""Records to test with."""

from pathlib import Path

CASES = sorted((Path(__file__).parent / "cases").glob("*.rummy"))

RUMMY = """\
rules: basic target=50
players: Ann Bo
dealer: Bo
scores: 10 0
hand
Ann: 5h 6h 7h 9c 9d 9s Jd Qd Kd 2c
Bo: 8h Ac 2d 3s 4c 6d Ts Js Kc Kh
up: 4d
stock: 9h
Ann draw
Ann meld 5h 6h 7h, Jd Qd Kd
Ann meld 9c 9d 9s
Ann layoff 9h on 3
Ann discard 2c
"""


def case(name):
    return next(path for path in CASES if path.stem == name).read_text()


def edited(text, **lines):
    """`edited(RUMMY, _3="dealer: Ann")` replaces line 3."""
    return "\n".join(lines.get(f"_{number}", line) for number, line in enumerate(text.split("\n"), 1))
