"""The pages and `verify` agree on who sat at a table, and on what the ledger must say of them."""

from meldhall.ledger.leaves import leaf_of, unlisted_leaf
from meldhall.table import events
from meldhall.table.commands import SitAs
from meldhall.table.events import Clock, Player
from meldhall.table.leaf import leaf_fields
from tests.audit.forgery import as_file
from tests.audit.games import exported
from tests.ledger.test_verify import proof_of
from tests.table.felt import Felt
from tests.web.checking import Case, by_page
from tests.web.node import run

ANN, BO = {"account": "a-ann"}, {"account": "a-bo"}


def ended(*sitters, seats=("Ann", "Bo"), rated=True, ruling=None, **fields):
    """The seats that have no sitter stay empty, or are house bots'."""
    felt = Felt("gin", seats, clock=Clock(45), rated=rated)
    for seat, sitter in enumerate(sitters):
        felt.do(SitAs(seat, **sitter))
    if ruling:
        felt.now += events.DAY * 1000 * (ruling is events.Abandoned)
        felt.append(ruling(author="Dee", reason="A test", **fields))
        felt.settle()
    if not felt.table.ended:
        felt.move("resign", 0)
    return felt


def test_the_page_takes_a_true_leaf_and_no_other():
    kept = [Player("Ann", **ANN), Player("Bo", **BO)]
    tables = [
        (True, ended(ANN, BO)),
        (True, ended(ANN, BO, seats=kept)),
        (True, ended(ANN, BO | {"bot_account": True})),
        (True, ended(ANN, seats=["Ann", Player("Ada", bot="greedy")])),
        (False, ended(ANN, BO, rated=False)),
        (False, ended(ANN, {"name": "Guest"})),
        (False, ended(ANN, BO, ruling=events.Annulled)),
        (False, ended(ANN, BO, ruling=events.Abandoned)),
        (False, ended(ANN, BO, ruling=events.LinkReplaced, seat=1, generation=1)),
        (False, ended(ANN, seats=kept, ruling=events.Annulled)),
    ]
    cases, wrong = [], []
    for rated, felt in tables:
        table, log = felt.table, as_file(exported(felt))
        leaf = leaf_of("table", table.id, table.seq, table.hash, table.at, leaf_fields(table))
        assert leaf["rated"] == rated
        lies = [{"rated": not rated}, {"players": ["a-cy", leaf["players"][1]]}, {"bots": ["account", None]}]
        told = [leaf, unlisted_leaf(table.id, table.hash, table.at), *(leaf | lie for lie in lies)]
        cases += [Case("leaf", log, {"proof": proof_of(each).encode()}) for each in told]
        wrong += [False, rated, True, True, True]
    outcomes = by_page(cases)
    assert outcomes == [case.by_command() for case in cases]
    assert [outcome[0] for outcome, lie in zip(outcomes, wrong, strict=True) if lie] == ["wrong_leaf"] * sum(wrong)
    # Nobody brought randomness, which is flagged.
    assert {outcome[0] for outcome, lie in zip(outcomes, wrong, strict=True) if not lie} == {"flagged"}


def test_the_page_calls_a_player_by_the_name_with_which_they_sat():
    log = as_file(exported(ended({"name": "Cy"}, {}, rated=False))).decode()
    names = "async (m, log) => (await m.checkLog(new Blob([log]))).streams[0].seats.map((seat) => seat.name)"
    assert run("check/log.js", names, log) == ["Cy", "Bo"]
