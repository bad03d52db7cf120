"""When an event may follow a tournament's state. The director asks before it appends, and the audit asks again."""

from collections import Counter
from collections.abc import Sequence

from msgspec import UNSET, UnsetType

from meldhall.stream.event import Event
from meldhall.stream.refusal import Refusal
from meldhall.tournament import events, schedule
from meldhall.tournament.fixture import Fixture
from meldhall.tournament.knockout import survivors
from meldhall.tournament.pairing.bracket import depth
from meldhall.tournament.reporting.preconditions import require_fitting_at_table, require_movable_deadline
from meldhall.tournament.rulings import require_fitting_ruling, require_in_play, require_result_shape
from meldhall.tournament.standings import final_places
from meldhall.tournament.state import Tournament


def require_fitting(tournament: Tournament, event: Event) -> None:
    require_open(tournament)
    match event:
        case events.Created():
            raise Refusal("tournament_exists", "That tournament has been created already")
        case events.Entered(entrants):
            _require_enterable(tournament, entrants)
        case events.CheckedIn(players) | events.Withdrew(players):
            for contestant in map(tournament.contestant, players):
                if contestant.attendance == "disqualified":
                    raise Refusal("disqualified", f"{contestant.name} has been disqualified")
        case events.LinkClaimed(player, generation):
            contestant = tournament.holder(player, generation)
            if contestant.claimed or contestant.bot:
                raise Refusal("link_claimed", "This link has been claimed already; the director can replace it")
            require_new_account(tournament, event.account)
            if event.rating is not UNSET and not (event.account and tournament.plan.server_ratings):
                raise Refusal("bad_plan", "This tournament is not seeded by the server's ratings")
        case events.ByeGranted(player, number):
            tournament.contestant(player)
            _require_bye_round(tournament, number)
        case events.ByeCancelled(player, number) if (number, player) not in tournament.granted:
            raise Refusal("no_bye", f"{tournament.contestant(player).name} has no bye to come in round {number}")
        case events.PairingAsked(number):
            _require_pairable(tournament, number)
        case events.Paired(number, pairing):
            _require_pairable(tournament, number)
            _require_everyone_once(tournament, pairing)
        case events.Swapped(number, players):
            _require_swappable(tournament, number, players)
        case events.RoundStarted():
            _require_as_paired(tournament, event)
        case events.ResultRecorded(table=table):
            require_result_shape(require_online(tournament, table), event)
        case events.TableReopened(table=table):
            require_online(tournament, table)
        case events.AtTable():
            require_fitting_at_table(tournament, event)
        case events.DeadlineMoved(number):
            require_movable_deadline(tournament, number)
        case events.RoundEnded(number):
            if not tournament.playing or tournament.playing.number != number or tournament.unfinished:
                raise Refusal("round_not_over", f"Round {number} is not one whose every table has a result")
        case events.Closed(standings):
            _require_no_round(tournament)
            if schedule.next_format(tournament):
                raise Refusal("rounds_left", "Rounds are left to play; to end early, rule that it is cut short")
            if standings != final_places(tournament):
                raise Refusal("wrong_standings", "The final standings do not follow from the results")
        case events.Ruling():
            require_fitting_ruling(tournament, event)


def require_new_account(tournament: Tournament, account: str | UnsetType) -> None:
    if account and any(each.account == account for each in tournament.contestants):
        raise Refusal("account_entered", "Your account has a place in this tournament already")


def require_open(tournament: Tournament) -> None:
    if tournament.closed:
        raise Refusal("tournament_closed", "The tournament is closed")


def require_online(tournament: Tournament, table: str) -> Fixture:
    fixture = require_in_play(tournament, table)
    if not fixture.online:
        raise Refusal("not_online", f"Table {fixture.number} has not been opened online")
    return fixture


def require_startable(tournament: Tournament, number: int) -> None:
    _require_next(tournament, number)
    if tournament.paused:
        raise Refusal("paused", "The tournament is paused; resume it first")


def _require_enterable(tournament: Tournament, entrants: Sequence[events.Entrant]) -> None:
    format_, entered = tournament.plan.format, len(tournament.contestants)
    if tournament.cut_short or (tournament.rounds and schedule.next_format(tournament) != "swiss"):
        why = "no Swiss round is left to play" if format_ == "swiss" else "the draw has been made"
        raise Refusal("entry_closed", f"It is too late to enter: {why}")
    for number, entrant in enumerate(entrants, entered + 1):
        if entrant.player != number:
            raise Refusal("wrong_number", f"{entrant.name} is the entrant with number {number}")
        if entrant.bot and tournament.plan.play == "cards":
            raise Refusal("bad_entrants", f"{entrant.name} is a house bot, and cannot play with real cards")
    members = {each.member for each in tournament.contestants}
    for entrant in (each for each in entrants if each.member):
        if not tournament.plan.club or entrant.bot:
            raise Refusal("bad_entrants", "Only a person in a club's event can be entered as a member")
        if entrant.member in members:
            raise Refusal("name_taken", f"{entrant.name} has entered already")
        members.add(entrant.member or None)


def _require_bye_round(tournament: Tournament, number: int) -> None:
    if number <= len(tournament.rounds):
        raise Refusal("round_started", f"Round {number} has started already")
    if tournament.plan.format == "knockout" or number > schedule.main_length(tournament):
        raise Refusal("no_bye", f"Round {number} is not a Swiss or round-robin round of this tournament")


def _require_no_round(tournament: Tournament) -> None:
    if playing := tournament.playing:
        left = len(tournament.unfinished)
        raise Refusal("round_in_play", f"Round {playing.number} is in play at {left} table{'s' * (left != 1)}")


def _require_next(tournament: Tournament, number: int) -> None:
    _require_no_round(tournament)
    if not schedule.next_format(tournament):
        raise Refusal("no_round_left", "No round is left to play")
    if number != len(tournament.rounds) + 1:
        raise Refusal("wrong_round", f"The next round is {len(tournament.rounds) + 1}")


def _require_pairable(tournament: Tournament, number: int) -> None:
    _require_next(tournament, number)
    if schedule.is_short_of_players(tournament):
        expected = sum(each.attendance == "expected" for each in tournament.contestants)
        hint = f"; {expected:,} {'has' if expected == 1 else 'have'} not checked in" * bool(expected)
        raise Refusal("too_few_players", f"Round {number} needs at least two players who are present{hint}")


def _require_everyone_once(tournament: Tournament, pairing: events.Pairing) -> None:
    """Who is seated is checked. Who meets whom is the director's choice, and is not computed again."""
    format_, seatable = schedule.next_format(tournament), schedule.available(tournament)
    seats = tournament.plan.seats if format_ == "swiss" else 2
    if format_ != "swiss":
        _require_draw(tournament, pairing.draw)
        seatable &= set(pairing.bracket if format_ == "knockout" else pairing.draw)
    named = [*(player for table in pairing.tables for player in table), *pairing.byes]
    if sorted(named) != sorted(seatable):
        raise Refusal("wrong_pairing", "The pairing does not have each available player exactly once")
    faults = (
        not all(2 <= len(table) <= seats for table in pairing.tables),
        format_ == "swiss" and (len(pairing.byes) > (seats == 2) or pairing.draw),
        format_ != "knockout" and pairing.bracket,
    )
    if any(faults):
        raise Refusal("wrong_pairing", "The pairing's tables and byes do not fit the tournament's plan")
    if format_ == "knockout":
        _require_bracket(tournament, pairing, seatable)


def _require_draw(tournament: Tournament, draw: tuple[int, ...]) -> None:
    standing = schedule.standing_draw(tournament)
    if not (draw == standing if standing else sorted(draw) == sorted(schedule.new_draw(tournament))):
        raise Refusal("wrong_pairing", "The draw is not of the players who have a place in it")


def _require_bracket(tournament: Tournament, pairing: events.Pairing, seatable: set[int]) -> None:
    lines: tuple[int | None, ...] = pairing.draw + (None,) * (2 ** depth(len(pairing.draw)) - len(pairing.draw))
    if schedule.standing_draw(tournament):
        lines = survivors(tournament.rounds[-1])
    if Counter(pairing.bracket) != Counter(lines):
        raise Refusal("wrong_pairing", "The bracket does not have each player who is still in it exactly once")
    neighbours = {frozenset(seatable.intersection(pairing.bracket[n : n + 2])) for n in range(0, len(lines), 2)}
    if {pair for pair in neighbours if len(pair) == 2} != set(map(frozenset, pairing.tables)):
        raise Refusal("wrong_pairing", "The tables are not those that the bracket shows")


def _offered(tournament: Tournament, number: int) -> events.Pairing:
    _require_next(tournament, number)
    if not tournament.offer:
        raise Refusal("not_paired", f"Round {number} has not been paired")
    return tournament.offer.pairing


def _require_swappable(tournament: Tournament, number: int, players: tuple[int, int]) -> None:
    pairing = _offered(tournament, number)
    if schedule.standing_draw(tournament):
        raise Refusal("draw_made", "This round follows from the draw, which can be changed only before it begins")
    groups = [*pairing.tables, *((player,) for player in pairing.byes)]
    for contestant in map(tournament.contestant, players):
        if not any(contestant.player in group for group in groups):
            raise Refusal("not_paired", f"{contestant.name} is not in the pairing of round {number}")
    if any(set(players) <= set(group) for group in groups):
        raise Refusal("same_table", "Name two players who are not at the same table")


def _require_as_paired(tournament: Tournament, event: events.RoundStarted) -> None:
    require_startable(tournament, event.round)
    pairing = _offered(tournament, event.round)
    started = tuple(seating.players for seating in event.tables), event.byes, event.rules
    if started != (pairing.tables, pairing.byes, tournament.plan.rules):
        raise Refusal("wrong_pairing", f"Round {event.round} does not start as it was paired")
