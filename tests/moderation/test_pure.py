"""Masks, the limits on acts, and the verifiers, without a server."""

import pytest

from meldhall.log.entry import FORMAT, GENESIS
from meldhall.moderation import acts, decide
from meldhall.moderation.masks import Masks
from meldhall.moderation.reports import case
from meldhall.moderation.reports.stream_type import CASE
from meldhall.moderation.state import Sanctions
from meldhall.moderation.stream_type import MODERATION
from meldhall.names.handles import handle_key
from meldhall.stream.refusal import Refusal
from meldhall.stream.sealing import seal
from meldhall.stream.verifier import Fault
from meldhall.table.ending import Circumstances, ending, renamed
from meldhall_services.runtime.keys import temporary_keys

SIGNED = {"author": "Dee", "reason": "Why not"}
PLAYER = "p-" + "a" * 16


def masks(*names):
    return Masks({handle_key(name): seq for seq, name in enumerate(names, 2)}, 1)


def test_a_mask_covers_look_alikes_and_nothing_else():
    shown = masks("Troll", "Ogre").shown
    assert list(map(shown, ["TR0LL", "Tr\u043ell", "T\u200broll", "ogre"])) == ["Masked 2"] * 3 + ["Masked 3"]
    assert list(map(shown, ["Trolley", "Big Ogre"])) == ["Trolley", "Big Ogre"]


def test_a_sentence_loses_the_masked_name_and_keeps_those_that_hold_it():
    reword = masks("Ann", "(x+)").rewording(["Ann", "Ann Lee", "(x+)"])
    assert reword("Ann Lee beat ann, Anna and (x+).") == "Ann Lee beat Masked 2, Anna and Masked 3."


@pytest.mark.parametrize("in_tournament", [False, True])
def test_every_kind_of_ending_is_told_alike_with_other_names(in_tournament):
    for stop in None, "time_called", "no_chips", "abandoned", "annulled", "cancelled", "called_off":
        for way in None, "out", "resigned", "timed_out", "forfeited", "no_show":
            for places in (1, 2, 3), (1, 1, 3):
                facts = places, (9, 5, 0), Circumstances((None, None, way), stop), in_tournament
                assert renamed(ending(["won", "the", "match"], *facts), "ABC", in_tournament) == ending("ABC", *facts)


def test_past_the_limit_a_mask_is_refused_and_one_can_still_be_lifted():
    full = Sanctions(
        masked={handle_key(f"name {n:x}".replace("1", "y").replace("0", "z")): n for n in range(decide.MOST_IN_FORCE)}
    )
    with pytest.raises(Refusal, match="at most 10,000 masks"):
        decide.decide(full, decide.RecordAct(acts.NameMasked(text="One more", **SIGNED)), None)
    lifting = acts.NameUnmasked(text="name 7", **SIGNED)
    assert decide.decide(full, decide.RecordAct(lifting), None).events == (lifting,)


BEGAN = acts.ModerationBegan(FORMAT, (acts.FEATURE,))
OPENED = case.CaseOpened(FORMAT, (case.FEATURE,), case.Subject("Troll"))
REPORTED, CLOSED = case.Reported("other", None, None), case.CaseClosed("settled", **SIGNED)
STRUCK = acts.GamesStruck(player=PLAYER, **SIGNED)


@pytest.mark.parametrize(
    ("stream_type", "events"),
    [
        (MODERATION, [BEGAN, STRUCK, STRUCK]),
        (MODERATION, [BEGAN, acts.AccountReinstated(player=PLAYER, **SIGNED)]),
        (MODERATION, [BEGAN, BEGAN]),
        (CASE, [OPENED, REPORTED, CLOSED, CLOSED]),
        (CASE, [OPENED, *[REPORTED] * (case.MOST_REPORTS + 1)]),
    ],
)
def test_the_verifier_takes_all_but_the_last_entry_which_the_registrar_would_not_write(stream_type, events):
    signer = temporary_keys().signer
    first, *rest, last = [(seal(each, acts.STREAM, n, 1, GENESIS, signer), each) for n, each in enumerate(events, 1)]
    verifier = stream_type.verifier(*first)
    for each in rest:
        verifier.take(*each, None)
    with pytest.raises(Fault):
        verifier.take(*last, None)
