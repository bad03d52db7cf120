import re
from random import Random

import pytest

from meldhall.record import MAX_BYTES, check
from tests.record.fuzz import survives
from tests.record.samples import CASES, RUMMY

TEXTS = [text for path in CASES if len(text := path.read_text().partition("# expect")[0]) < 700]
WORDS = sorted({word for text in TEXTS for word in text.split()})
ODD = ['"', "“", "#", ":", ",", "=", "-", "0", "\0", "\r", "\n", "²", "♥", "\ufe0f", "İ", "9" * 5000, ""]


def mutated(random):
    lines = random.choice(TEXTS).splitlines()
    for _ in range(random.randint(1, 2)):
        at = random.randrange(len(lines))
        words = re.split("( )", lines[at])
        words[random.randrange(len(words))] = random.choice(random.choice((WORDS, ODD)))
        stranger = random.choice(random.choice(TEXTS).splitlines())
        lines[at : at + 1] = random.choice((["".join(words)], ["".join(words)], [], [stranger, lines[at]]))
    return "\n".join(lines).encode()


@pytest.mark.parametrize("rounds", [1_500, pytest.param(100_000, marks=pytest.mark.soak)])
def test_a_damaged_record_is_judged_or_refused_and_never_crashes(rounds):
    random = Random(rounds)
    for _ in range(rounds):
        survives(mutated(random))


@pytest.mark.parametrize("filling", ["“a ", " ", "5h,", "9", "a=1 "])
@pytest.mark.parametrize(
    "opening", ["rules: gin ", "rules: gin\nplayers: ", RUMMY + "Ann meld "], ids=["rules", "players", "move"]
)
def test_a_line_as_long_as_a_record_may_be_gets_a_short_refusal(opening, filling):
    room = MAX_BYTES - len(opening) - 1
    report = check(opening + filling * (room // len(filling.encode())) + "?")
    assert (report.line, report.code) == (opening.count("\n") + 1, "bad_record")
    assert len(report.message) < 400


def test_a_refusal_that_repeats_a_long_name_keeps_its_start_and_its_end():
    report = check(f"rules: gin\nplayers: {'N' * 5000} Bo\nhand\nup: 2c\n")
    assert re.fullmatch("this deal has no line for N+…N+: or Bo:", report.message)
    assert len(report.message) < 800
