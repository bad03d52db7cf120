"""Two games that differ only in cards a viewer may not know look the same to that viewer."""

from random import Random

import msgspec
import pytest

from meldhall.catalogue.stream_types import empty_history
from meldhall.rules import GAMES
from meldhall.stream.command import Moment
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import seal
from meldhall.table.commands import MakeMove
from meldhall.table.decide.referee import decide
from meldhall.table.events import Dealt, Reshuffled
from meldhall.table.view import view
from meldhall_services.gateway.feeds.audience import EncodedFrame
from meldhall_services.gateway.routes.tables.seats import TableViewer
from tests.table.exporting import secret_released
from tests.table.felt import SIGNER, Felt

ATTEMPTS = ["draw", "take", "take 3", "pass", "drop", "raise", "fold", "bet 5", "resign", "meld 5h 6h 7h", "layoff 2c"]


def twin(felt, seat, random):
    """The same log over a pack in which the cards that the seat has never seen have changed places."""
    match, (dealt_entry, _, secret) = felt.table.match, next(e for e in felt.entries if e[0].type == "dealt")
    told = msgspec.json.encode([event for _, event, _ in felt.entries]).decode()
    seen = set() if seat is None else set(match.shown(seat))
    cards = secret["cards"]
    hidden = [index for index, card in enumerate(cards) if card not in seen and f'"{card}"' not in told]
    other = list(cards)
    for index, source in zip(hidden, random.sample(hidden, len(hidden)), strict=True):
        other[index] = cards[source]
    history = empty_history("t-felt")
    for entry, _, kept in felt.entries:
        history = history.then(entry, secret | {"cards": other} if entry is dealt_entry else kept)
    return history


def answer(history, seat, move):
    try:
        (play,) = decide(history.state, MakeMove(seat, history.seq, move), Moment("t-felt", history.at)).events
    except Refusal as refusal:
        return refusal.code, refusal.message
    return seal(play, "t-felt", history.seq + 1, history.at, history.hash, SIGNER).hash


def frame(history, seat):
    return EncodedFrame.of(history.seq, (), TableViewer(seat).view(history.state, 0)).json


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("seed", range(3))
def test_hidden_cards_change_no_view_frame_legal_move_or_refusal(rules, seed):
    random = Random(seed)
    seats = range(min(2 + 2 * seed, GAMES[rules].max_players))
    felt = Felt(rules, [f"P{seat}" for seat in seats], seed=seed).dealt()
    differed = 0
    while not felt.table.scored and not felt.table.match.reshuffles and felt.table.seq < 70:
        for seat in (None, felt.mover, random.choice(seats)):
            other = twin(felt, seat, random)
            differed += other.state.match.exposed() != felt.table.match.exposed()
            assert frame(other, seat) == frame(felt.history, seat)
            if seat is not None:
                cards = random.sample(felt.table.match.pack, 2) + list(felt.table.match.shown(seat)[:2])
                tried = [f"{verb} {card}" for verb in ("discard", "knock", "declare") for card in cards]
                for move in ATTEMPTS + tried:
                    assert answer(other, seat, move) == answer(felt.history, seat, move), move
        felt.move(random.choice([move for move in felt.legal() if move != "drop"]))
    assert differed


def test_a_seat_sees_its_own_cards_and_a_spectator_none():
    table = Felt("gin").dealt().table
    hands = table.match.exposed().hands
    assert [view(table, seat, 0).hand for seat in (0, 1, None)] == [*hands, ()]
    assert view(table, None, 0).legal == view(table, 1 - table.match.to_move, 0).legal == ()
    assert view(table, 0, 0).exposed is None


def test_in_vegas_nobody_sees_a_card_until_all_have_bet():
    felt = Felt("vegas").dealt()
    felt.move("bet 1")
    assert (view(felt.table, 0, 0).hand, view(felt.table, 0, 0).arrangement) == ((), None)
    felt.move("bet 1")
    assert len(view(felt.table, 0, 0).hand) == 3


def test_a_score_releases_its_own_hand_and_no_other():
    felt = Felt(seats="ABC").dealt()
    during = felt.table
    felt.move("resign", settle=False)
    assert view(felt.table, None, 0).exposed is None
    felt.settle()
    assert view(during, None, 0, latest=felt.table).exposed == during.match.exposed()
    assert view(felt.table, None, 0).exposed is None
    kept = [Dealt(2, 0, None, None), Reshuffled(2, 1), felt.table.opened]
    assert not any(secret_released(event, felt.table) for event in kept)
    assert all(secret_released(event, felt.table) for event in (Dealt(1, 0, None, None), Reshuffled(1, 1)))
