"""The checking page in Firefox and WebKit, saved as one file and opened from the disk."""

import pytest

from tests.audit.forged_moves import FORGERIES
from tests.audit.forgery import as_file
from tests.audit.signed_games import signed_match
from tests.ledger.test_verify import LOG, bundle_of
from tests.web.test_check_page import FAILS, HOLDS

pytestmark = [pytest.mark.soak, pytest.mark.timeout(300)]


async def test_the_saved_page_passes_true_logs_and_fails_tampered_ones(hall, page, tmp_path):
    saved = tmp_path / "meldhall-check.html"
    saved.write_bytes((await hall.http.get("/check?download=1")).raise_for_status().content)
    await page.visit(saved.as_uri())

    for name, log, words in [
        ("signed", as_file(signed_match()), [HOLDS, "by “Ann” and “Bo” are signed"]),
        ("altered", bundle_of([*LOG[:3], LOG[3] | {"at": 1}, *LOG[4:]]), [FAILS, "Its code is bad_hash"]),
        ("proved", bundle_of(), [HOLDS, "1 receipt", "number 3 of 5"]),
        ("forged", as_file(FORGERIES["a_replayed_move"]()[0]), [FAILS, "Its code is forged_move"]),
    ]:
        (tmp_path / f"{name}.jsonl").write_bytes(log)
        await page.give_file("#file", tmp_path / f"{name}.jsonl")
        for each in words:
            await page.says("#result", each)
