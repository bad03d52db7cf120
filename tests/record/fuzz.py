"""What must hold of the card, move and record parsers on any input. For a long run, guided by coverage:

pip install atheris && python -m tests.record.fuzz -max_total_time=300 "$(mktemp -d)" tests/record/cases
"""

import sys
from contextlib import suppress
from importlib import import_module


def survives(data):
    """Nothing but a refusal is raised, and whatever is read can be written and read again."""
    # Imported late, so that atheris is there first to instrument them.
    from meldhall.record import check, write_record
    from meldhall.rules.cards import JOKER, PACK, parse_cards
    from meldhall.rules.notation import parse_move, write_move
    from meldhall.stream.refusal import Refusal

    for line in data.decode(errors="replace").splitlines()[-8:]:
        text = line.partition(" ")[2]
        with suppress(Refusal):
            assert set(parse_cards(text)) <= {*PACK, JOKER}
        try:
            move = parse_move(text)
        except Refusal as refusal:
            assert (refusal.code, len(refusal.message) < 400) == ("bad_record", True)  # noqa: PT017
        else:
            assert parse_move(write_move(move)) == move
    report = check(data)
    if report.ok:
        again = check(write_record(report.record))
        assert (again.record.steps, again.hands, again.totals) == (report.record.steps, report.hands, report.totals)
    else:
        assert 1 <= report.line <= data.count(b"\n") + data.count(b"\r") + 1
        assert 0 < len(report.message) < 800


if __name__ == "__main__":
    atheris = import_module("atheris")
    with atheris.instrument_imports(include=["meldhall"]):
        import_module("meldhall.record")
    atheris.Setup(sys.argv, survives)
    atheris.Fuzz()
