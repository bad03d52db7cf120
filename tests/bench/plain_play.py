"""Prints the CPU microseconds of a move of each game at its defaults, with what a view asks of the rules.

It uses only what is public, so that the release can run it too, and both play the same seeded moves.
"""

import json
import time
from random import Random

from meldhall.rules import game, parse_move, start, write_move

MATCHES = 60


def play(name, seed):
    chance, match, moves = Random(seed), start(game(name, {"max_hands": 1, "max_turns": 60}), 2), 0
    match = match.dealt(match.next_dealer(0), chance.sample(match.pack, len(match.pack)))
    while match.stage == "move":
        seat = match.to_move
        legal = [text for text in map(write_move, match.legal(seat)) if text != "drop"]
        match.board(), match.arrangement(seat)
        match = match.played(match.judge(seat, parse_move(chance.choice(legal))))
        moves += 1
    return moves


def microseconds(name):
    play(name, "warm")
    started = time.process_time()
    moves = sum(play(name, seed) for seed in range(MATCHES))
    return (time.process_time() - started) / moves * 1e6


if __name__ == "__main__":
    print(json.dumps({name: microseconds(name) for name in ("basic", "500", "gin", "indian")}))
