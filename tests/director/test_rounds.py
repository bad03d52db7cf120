from meldhall.table.commands import Rule
from meldhall.table.events import Annulled
from meldhall.tournament import commands, events
from meldhall.tournament.decide.scheduled import QUICK_FIELD
from meldhall.tournament.owed import owed
from meldhall.tournament.pairing.swiss import pair_swiss
from meldhall.tournament.plan import Settings
from meldhall.tournament.schedule import swiss_field
from meldhall.tournament.views.overview import overview
from tests.tournament.evening import Evening, refused


def test_a_pairing_is_only_offered_until_the_round_is_started():
    evening = Evening(5)
    assert evening.pair().tables == ((1, 3), (2, 4))
    assert owed(evening.state) is None
    evening.record(events.Swapped(1, (3, 5)))
    assert evening.start() == ["round_started"]
    assert (evening.pairs, evening.state.rounds[0].pairing.byes) == ([(1, 5), (2, 4)], (3,))


def test_a_swap_needs_two_paired_players_at_different_tables():
    evening = Evening(5)
    evening.attend(5, present=False)
    with refused("not_paired"):
        evening.record(events.Swapped(1, (1, 2)))
    evening.pair()
    for players, code in ((1, 3), "same_table"), ((1, 5), "not_paired"), ((1, 9), "unknown_player"):
        with refused(code):
            evening.record(events.Swapped(1, players))


def test_a_change_of_field_pairs_again_and_the_pairing_that_was_seen_no_longer_starts():
    evening = Evening(4)
    evening.pair()
    seen = evening.state.offer.seq
    assert evening.attend(4) == []
    assert evening.attend(4, present=False) == ["withdrew", "paired"]
    with refused("stale"):
        evening.do(commands.Start(1, seen))


def test_starting_a_round_twice_starts_it_once():
    evening = Evening()
    assert evening.do(commands.Start(1)) == ["pairing_asked", "paired", "round_started"]
    assert evening.do(commands.Start(1)) == []
    evening.finish()
    assert evening.do(commands.Start(1)) == []
    with refused("wrong_round"):
        evening.do(commands.Start(3))


def test_a_round_never_ends_while_a_table_is_playing():
    evening = Evening(rounds=1)
    evening.start()
    evening.report(1, (1, 2))
    evening.wait(86_400)
    for command in commands.Start(2), commands.Close():
        with refused("round_in_play"):
            evening.do(command)


def test_rounds_start_and_the_tournament_closes_by_themselves_after_the_intermission():
    evening = Evening(rounds=2, settings=Settings(auto_start=True, auto_close=True, intermission=60))
    assert owed(evening.state) is None
    evening.start()
    evening.finish()
    assert overview(evening.state, 0).next.starts_at == evening.now + 60_000
    evening.wait(59)
    assert len(evening.state.rounds) == 1
    evening.wait(1)
    evening.finish()
    assert not evening.state.closed
    evening.wait(60)
    assert overview(evening.state, 0).winners == ("Player 1",)
    with refused("tournament_closed"):
        evening.rule(events.Penalised, player=1, half_points=1)


def test_a_tournament_that_runs_out_of_players_says_so_and_goes_on_when_one_returns():
    evening = Evening(2, settings=Settings(auto_start=True))
    evening.start()
    evening.attend(2, present=False)
    evening.finish()
    assert overview(evening.state, 0).next.status == "too_few_players"
    assert evening.attend(2) == ["checked_in", "paired", "round_started"]


def test_ending_early_takes_a_ruling():
    evening = Evening()
    evening.start()
    evening.finish()
    with refused("rounds_left"):
        evening.do(commands.Close())
    evening.rule(events.CutShort)
    assert evening.do(commands.Close()) == ["closed"]


def test_a_large_field_waits_for_a_proposal_and_drops_one_that_is_out_of_date():
    evening = Evening(QUICK_FIELD + 2)
    assert evening.start() == ["pairing_asked"]
    early = commands.Propose(evening.state.basis, pair_swiss(swiss_field(evening.state)))
    evening.attend(1, present=False)
    assert evening.do(early) == []
    with refused("wrong_pairing"):
        evening.do(commands.Propose(evening.state.basis, early.pairing))
    proposal = commands.Propose(evening.state.basis, pair_swiss(swiss_field(evening.state)))
    assert evening.do(proposal) == ["paired", "round_started"]
    assert evening.do(proposal) == []


def test_a_table_whose_opening_was_lost_is_opened_at_the_next_look():
    evening = Evening(2, tables=True)
    evening.losing = True
    evening.start()
    assert evening.table_id(1) not in evening.histories
    evening.losing = False
    evening.wait(2)
    assert [seat.player for seat in evening.table(1).opened.seats] == ["e-evening/1", "e-evening/2"]


def test_a_player_who_does_not_sit_in_time_forfeits():
    evening = Evening(4, tables=True)
    evening.start()
    evening.sit(1, seats=[1])
    evening.wait(299)
    assert len(evening.state.unfinished) == 2
    evening.wait(1)
    hows = {player: (row.rounds[0].how, row.score) for player, row in evening.rows.items()}
    assert hows == {3: ("forfeit_win", 1), 1: ("no_show", 0), 2: ("no_show", 0), 4: ("no_show", 0)}


def test_an_annulled_table_has_no_result_and_its_game_is_opened_again_under_the_same_pause():
    evening = Evening(2, tables=True)
    evening.start()
    evening.sit(1)
    evening.rule(events.PauseOrdered)
    first = evening.table_id(1)
    assert evening.do(Rule(Annulled(author="operator", reason="Restored")), first) == ["table_reopened"]
    assert evening.table_id(1) != first
    assert (evening.table(1).stage, evening.table(1).paused) == ("sit", True)
    assert evening.rows[1].rounds[0].how == "playing"
