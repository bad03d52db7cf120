from dataclasses import replace
from itertools import combinations

import pytest

from meldhall.bots import STRATEGIES, strategy
from meldhall.rules.cards import PACK
from meldhall.rules.games import GAMES, game
from meldhall.stream.refusal import Refusal
from tests.bots.arena import GAME_NAMES, play, turn_after, variants

greedy, strong = STRATEGIES["greedy"], STRATEGIES["strong"]


def test_an_unknown_bot_is_refused_with_the_names_of_those_there_are():
    assert strategy("strong") is strong
    with pytest.raises(Refusal, match="random, greedy, strong") as raised:
        strategy("clever")
    assert raised.value.code == "unknown_bot"


def listed(bot):
    def choose(turn):
        move = bot(turn)
        assert move in turn.legal
        return move

    return choose


@pytest.mark.parametrize("hands", [1, pytest.param(25, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", GAME_NAMES)
def test_every_bot_picks_a_listed_move_in_every_variant_and_for_any_number_of_players(name, hands):
    bots = [listed(bot) for bot in STRATEGIES.values()]
    for number, rules in enumerate(variants(name, max_hands=hands)):
        for seats in range(rules.min_players, rules.max_players + 1):
            match, _, _ = play(rules, [bots[(number + seats - seat) % 3] for seat in range(seats)], (number, seats))
            assert match.winners


@pytest.mark.parametrize("bot", ["greedy", "strong"])
@pytest.mark.parametrize("name", ["basic", "500", "gin", "indian"])
def test_two_of_a_kind_finish_their_hands(name, bot):
    played = [play(game(name, {"max_hands": 1}), [STRATEGIES[bot]] * 2, seed) for seed in range(5)]
    assert sum(scores[0].winner is not None for _, _, scores in played) >= 4
    assert max(len(record.steps) for _, record, _ in played) < 200


@pytest.mark.parametrize("name", ["basic", "500", "gin", "indian"])
def test_greedy_is_no_straw_man(name):
    played = [play(game(name, {"max_hands": 3}), [greedy, STRATEGIES["random"]], seed) for seed in range(5)]
    assert sum(match.winners == (0,) for match, _, _ in played) >= 4


def test_a_seed_plays_the_same_match_again():
    first, again = [play(game("500", {"max_hands": 1}), list(STRATEGIES.values()), 7)[1] for _ in range(2)]
    assert first == again


@pytest.mark.parametrize(("took", "safe"), [("Kd", "Qs"), ("Qh", "Kc")])
def test_strong_keeps_back_a_card_like_one_that_the_other_took(took, safe):
    turn = turn_after(f"""rules: gin
        players: Ann Bo
        dealer: Ann
        hand
        Ann: 5h 6h 7h 9c 9d 9s Ac 2d Kc Qs
        Bo: 8h 3d 4h 3s 4c 6d 5s 2s 7c 5d
        up: {took}
        stock: 3h
        Bo take
        Bo discard 6d
        Ann draw""")
    assert strong(turn) == f"discard {safe}"


@pytest.mark.parametrize(("options", "plays_on"), [("", True), ("target=10", False), ("undercut_bonus=0", False)])
def test_strong_plays_on_from_a_knock_only_while_the_bonuses_are_worth_it(options, plays_on):
    turn = turn_after(f"""rules: gin {options}
        players: Ann Bo
        hand
        Ann: 5h 6h 7h 9c 9d 9s Ac 2d Kc Qs
        Bo: 8h Kd Kh 3s 4c 6d Ts 2s 7c Jd
        up: 8c
        stock: Js Tc Ah Td 3c
        Ann pass
        Bo pass
        Ann draw
        Ann discard Js
        Bo draw
        Bo discard Tc
        Ann draw
        Ann discard Kc
        Bo draw
        Bo discard Td
        Ann draw""")
    assert greedy(turn) == "knock Qs"
    assert strong(turn) == ("discard Qs" if plays_on else "knock Qs")


BASIC = """rules: basic {}
    players: Ann Bo
    hand
    Ann: 5h 6h 7h 9c 9d 9s Jd Qd 3c 2c
    Bo: 8h Ac 2d 3s 4c 6d Ts Js Kc Kh
    up: 7s
    stock: {}
    Ann draw"""


def test_strong_holds_its_melds_back_until_it_can_go_rummy():
    turn = turn_after(BASIC.format("", "Ks"))
    assert (greedy(turn).split()[0], strong(turn)) == ("meld", "discard Ks")
    assert strong(turn_after(BASIC.replace("3c", "Kd").format("", "9h"))).startswith("meld")


@pytest.mark.parametrize("bot", [greedy, strong])
def test_a_bot_goes_rummy_in_one_move_where_melds_are_rationed(bot):
    assert bot(turn_after(BASIC.replace("3c", "Kd").format("melds=one", "9h"))).count(",") == 2


@pytest.mark.parametrize("bot", [greedy, strong])
@pytest.mark.parametrize(("option", "move"), [("optional", "take"), ("required", "draw")])
def test_a_bot_takes_a_card_that_melds_its_last_two_only_if_it_need_not_discard(bot, option, move):
    turn = turn_after(f"""rules: basic last_discard={option}
        players: Ann Bo
        hand
        Ann: 4h 5h 6h 7h 9c 9d 9s 9h Jd Qd
        Bo: 8c Ac 2d 3s 4c 6d Ts Js Kc Kd
        up: 7s
        stock: 2s
        Ann draw
        Ann meld 4h 5h 6h 7h, 9c 9d 9s 9h
        Ann discard 2s
        Bo draw
        Bo discard Kd""")
    assert bot(turn) == move


def test_strong_does_not_discard_a_card_that_melds_with_the_spread_pile():
    turn = turn_after("""rules: 500
        players: Ann Bo Cy
        hand
        Ann: Kd 2c 4d 6h 8s Tc 9s
        Bo: Kh 2d 9h 6s 8c Td 3c
        Cy: Ks 7c 7d 5h 4h 2s 3s
        up: Qc
        stock: Qd Qh 9c
        Ann draw
        Ann discard Kd
        Bo draw
        Bo discard Kh
        Cy draw""")
    assert greedy(turn) == "discard Ks"
    assert strong(turn) != "discard Ks"


@pytest.mark.parametrize(
    ("head", "drops"), [("\nscores: 80 0", True), ("\nscores: 81 0", False), ("format=deals", False)]
)
def test_strong_drops_a_hopeless_hand_unless_that_loses_the_match(head, drops):
    turn = turn_after(f"""rules: indian {head}
        players: Ann Bo
        hand
        Ann: Ac 4c 7c Tc 2d 5d 8d Jd 3h 9h Qh Ks Ah
        Bo: 2c 3c 5c 8c 9c Jc Qc Kc Ad 3d 4d 7d 9d
        up: 7s
        wild: 6s""")
    assert (strong(turn) == "drop") == drops


PRESETS = {f"{name} {preset.name}": preset.options for name in GAME_NAMES for preset in GAMES[name].presets}


def keeping_jokers(bot):
    def choose(turn):
        move = bot(turn)
        assert move != "discard X" or turn.discardable == ["X"]
        return move

    return choose


@pytest.mark.soak
@pytest.mark.parametrize("preset", PRESETS)
def test_with_each_preset_strong_beats_greedy_and_keeps_its_jokers(preset):
    rules, bots = game(preset.split()[0], PRESETS[preset]), [keeping_jokers(strong), keeping_jokers(greedy)]
    assert sum(play(rules, bots, seed, first=seed % 2)[0].winners == (0,) for seed in range(200)) > 115


@pytest.mark.parametrize("bot", [greedy, strong])
@pytest.mark.parametrize("name", ["basic", "500"])
def test_a_bot_takes_a_joker_keeps_one_that_it_cannot_play_and_swaps_for_one(name, bot):
    dealt = f"""rules: {name} jokers=2 swap_jokers=true hand_size=5
        players: Ann Bo
        hand
        Ann: 2c 6d Th Ks 7h
        Bo: 5h 6h X 9c Jd
        up: X
        stock: 3s Qs 4d
        """
    assert bot(turn_after(dealt)) == "take"
    dealt += "Ann take\nAnn discard 2c\nBo draw\n"
    assert bot(turn_after(dealt + "Bo discard 3s\nAnn draw")) != "discard X"
    assert bot(turn_after(dealt + "Bo meld 5h 6h X=7h\nBo discard 3s\nAnn draw")) == "swap 7h on 1"


VEGAS = "rules: vegas min_bet=5\nplayers: Ann\nhand\nAnn: 2c 3d 4h\nhouse: 2h 5c 7d\n"


def test_strong_makes_the_smallest_bet_and_no_bonus_bet():
    assert strong(turn_after(VEGAS)) == "bet 5"


def test_strong_raises_on_just_the_hands_that_best_play_does():
    turn = turn_after(VEGAS + "Ann bet 5")
    assert sum(strong(replace(turn, cards=cards)) == "raise" for cards in combinations(PACK, 3)) == 14_892
