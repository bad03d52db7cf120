"""Seeded random matches of every game, player count and option."""

import random
from contextlib import suppress
from itertools import product

from meldhall.rules import GAMES, game, start
from meldhall.rules.cards import JOKER, PACK, in_pack_order, joker_for
from meldhall.rules.moves import (
    Bet,
    Declare,
    Discard,
    Draw,
    Drop,
    Fold,
    Knock,
    LayOff,
    Meld,
    Pass,
    Raise,
    Resign,
    Swap,
    Take,
)
from meldhall.stream.refusal import Refusal

NUMBERS = {
    "max_hands": (1, 3, 6),
    "max_turns": (1, 25, 300, 300, 300),
    "target": (30, 200),
    "knock": (0, 5, 10, 10),
    "gin_bonus": (0, 25),
    "undercut_bonus": (0, 25),
    "big_gin": (0, 31),
    "chips": (12, 40, 1000),
    "min_bet": (1, 5),
    "max_bet": (5, 100),
}
HOUSE_NUMBERS = {"game_bonus": (100,), "box_bonus": (25,)}
_MELDING = {"jokers": 2, "swap_jokers": True, "hand_size": 7, "values": "fives", "last_discard": "required"}
EVERY_HOUSE_RULE = {
    "basic": _MELDING | {"hand_size": 6},
    "500": _MELDING,
    "gin": {"game_bonus": 100, "box_bonus": 25, "shutout": True, "oklahoma": True, "spades_double": True, "target": 1},
    "indian": {"long_sets": True},
}


def first_options(name):
    """Those that the game had in the first release."""
    return [option for option in GAMES[name].offered() if option.name in game(name).options]


def house_rules(name):
    """For each option that came later, its values other than the default."""
    later = [option for option in GAMES[name].offered() if option not in first_options(name)]
    return {option.name: HOUSE_NUMBERS.get(option.name) or option.choices[1:] or (True,) for option in later}


def settings(name):
    """Every combination of a game's first choices and switches with every number of players."""
    rules = GAMES[name]
    fixed = {option.name: option.choices or (False, True) for option in first_options(name) if option.kind != "number"}
    counts = range(rules.min_players, rules.max_players + 1)
    return [(dict(zip(fixed, values, strict=True)), seats) for *values, seats in product(*fixed.values(), counts)]


def new_matches(name, count, seed):
    """With a source of chance for each. Every setting comes once before any comes twice."""
    chance = random.Random(f"{name} {seed}")
    every = chance.sample(settings(name), len(settings(name)))
    for index in range(count):
        options, seats = every[index % len(every)]
        yield start(game(name, options | _numbers(name, chance)), seats), chance


def house_matches(name, mixed, seed):
    """Each house rule alone, then all together, then `mixed` matches with most of them. The first options vary."""
    chance, values = random.Random(f"house {name} {seed}"), house_rules(name)
    mixes = [[option for option in values if chance.random() < 0.75] for _ in range(mixed)]
    for names in [*[[option] for option in values], list(values), *mixes]:
        match = None
        while not match:
            options, seats = chance.choice(settings(name))
            options |= _numbers(name, chance) | {option: chance.choice(values[option]) for option in names}
            with suppress(Refusal):  # too big a hand for so many
                match = start(game(name, options | ({"oklahoma": True} if "spades_double" in names else {})), seats)
        yield match, chance


def _numbers(name, chance):
    return {
        option.name: chance.choice(NUMBERS[option.name]) for option in first_options(name) if option.kind == "number"
    }


def steps(match, chance):
    """Yields (match, what happened, match after) until the match is over."""
    care, trouble = chance.choice((0.3, 0.9, 1)), chance.choice((0, 0, 0.01, 0.1))
    while match.stage != "over":
        before, (happened, match) = match, _step(match, chance, care, trouble)
        yield before, happened, match


def _step(match, chance, care, trouble):
    if chance.random() < trouble:
        staying = [seat for seat in range(len(match.totals)) if not match.has_left(seat)]
        if staying and match.stage != "score" and chance.random() < 0.6:
            play = match.judge(chance.choice(staying), Resign())
            return play, match.played(play)
        leaving = chance.sample(staying, chance.randint(0, min(2, len(staying))))
        return "ruling", chance.choice((match.voided(), match.last_hand(), match.without(leaving)))
    if match.stage == "deal":
        dealer = match.next_dealer(chance.randrange(len(match.totals)))
        return "deal", match.dealt(dealer, _shuffled(match, dealer, chance))
    if match.stage == "reshuffle":
        return "reshuffle", match.reshuffled(chance.sample(match.to_reshuffle, len(match.to_reshuffle)))
    if match.stage == "score":
        score = match.score()
        return score, match.scored(score)
    play = match.judge(match.to_move, _choice(match, chance, care))
    return play, match.played(play)


def _shuffled(match, dealer, chance):
    """Half the packs are stacked to give hands full of melds, since chance alone seldom knocks or declares."""
    pack = chance.sample(match.pack, len(match.pack))
    if chance.random() < 0.5:
        return pack
    blur = chance.choice((0.3, 2))
    stacked = sorted(match.pack, key=lambda card: match.pack.index(card) + chance.gauss(0, blur))
    dealt = [place for hand in match.layout(dealer).hands for place in hand]
    rest = sorted(set(range(len(pack))) - set(dealt))
    return [card for _, card in sorted(zip(dealt + rest, stacked, strict=True))]


def _choice(match, chance, care):
    legal = match.legal(match.to_move)
    if chance.random() < care:
        keen = [move for move in legal if isinstance(move, Meld | LayOff | Swap | Knock | Declare | Raise)]
        if keen or not isinstance(legal[-1], Discard):
            return chance.choice(keen or [move for move in legal if move != Drop()])
        loose = match.arrangement(match.to_move).deadwood
        return chance.choice([move for move in legal if move.card in loose] or legal)
    if Declare in getattr(match.game, "moves", ()) and isinstance(legal[-1], Discard) and chance.random() < 0.2:
        return Declare(legal[-1].card)
    return chance.choice(legal)


def attempts(match, seat, chance):
    """Moves of every kind that a seat might try, good and bad, chosen by what it can see."""
    cards = in_pack_order(match.shown(seat) or PACK[:3])
    first = chance.randrange(len(cards))
    card, some, any_card = chance.choice(cards), cards[first : first + chance.randint(1, 4)], chance.choice(PACK)
    on, depth = chance.choice((None, 0, 1, 2)), chance.randint(2, 4)
    deepest = match.board().pile[-depth:][:1]
    joker = chance.choice(
        (JOKER, joker_for(any_card), joker_for(PACK[PACK.index(cards[0]) - 1] if cards[0] in PACK else "As"))
    )
    return [
        *(Meld(((*some, joker),)), LayOff((joker,), on), LayOff((card, joker), on), Swap(card, on)),
        *(Draw(), Take(), Pass(), Drop(), Raise(), Fold(), Resign(), Take(depth)),
        *(Discard(card), Discard(any_card), Meld((some,)), Meld((some, (any_card,))), LayOff(some, on)),
        *(Take(depth, Meld((some + deepest,))), Take(depth, LayOff(deepest, on)), LayOff((card,))),
        *(Knock(card), Knock(None), Knock(card, (some,)), Declare(card), Declare(card, (some,))),
        Bet(chance.randint(0, 12), chance.randint(0, 6)),
    ]
