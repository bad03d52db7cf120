"""What the operator's masks cost: a move's frames with and without them, and a gateway's start at the limit."""

import time
from statistics import median

from msgspec import Raw

from meldhall.log.entry import FORMAT, GENESIS, write_entry
from meldhall.moderation import acts
from meldhall.moderation.decide import MOST_IN_FORCE
from meldhall.moderation.masks import NO_MASKS, Masks
from meldhall.moderation.stream_type import MODERATION
from meldhall.stream.history import History
from meldhall.stream.sealing import seal
from meldhall.table.view import public_view, seat_view
from meldhall_services.gateway.feeds.audience import EncodedFrame
from tests.bench.sheet import line
from tests.table.felt import SIGNER, Felt

ROUNDS, MOVES = 41, 200


def name(number):
    return "Troll " + "".join("abcdefghjk"[int(digit)] for digit in str(number))


def frames_cost(felt, masks):
    """Seconds to build both seats' frames, as the gateway does after each move."""
    table, entries = felt.table, [Raw(write_entry(felt.entries[-1][0]))]
    began = time.process_time()
    for _ in range(MOVES):
        public = public_view(masks.state(table), felt.now)
        for seat in range(2):
            EncodedFrame.of(table.seq, entries, seat_view(table, seat, public))
    return (time.process_time() - began) / MOVES


def main():
    events = [acts.ModerationBegan(FORMAT, (acts.FEATURE,))]
    events += [acts.NameMasked(text=name(n), author="Dee", reason="Rude") for n in range(MOST_IN_FORCE)]
    entries = [seal(event, acts.STREAM, seq, 1, GENESIS, SIGNER) for seq, event in enumerate(events, 1)]
    history, began = History(acts.STREAM, candidates=(MODERATION,)), time.process_time()
    for entry in entries:
        history = history.then(entry)
    line(f"Loading {MOST_IN_FORCE:,} masks", time.process_time() - began, "s")
    full = Masks(history.state.masked, 1)
    for what, first in ("none at the table", "Ann"), ("one at the table", name(7)):
        felt = Felt("gin", (first, "Bo"))
        felt.dealt()
        ratio = median(frames_cost(felt, full) / frames_cost(felt, NO_MASKS) for _ in range(ROUNDS))
        line(f"A move's frames with those masks, {what}", ratio, "x none")
    line("A move's frames without masks", frames_cost(felt, NO_MASKS) * 1e6, "us")


if __name__ == "__main__":
    main()
