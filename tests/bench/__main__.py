"""`make bench`. ARGS may name parts, as in `make bench ARGS="moves --repeats 1"`."""

import argparse
import compileall
from importlib import import_module

import meldhall
import meldhall_services
from meldhall_services.runtime.process import allow_many_connections
from tests.bench import (
    bots,
    clubs,
    crowds,
    dataset,
    flood,
    jokers,
    ledger,
    luck,
    masks,
    moves,
    packing,
    pairing,
    ratings,
    reading,
    release,
    scale_out,
    seeks,
    signed,
    solver,
    tenfold,
)
from tests.bench.rig import Rig

PARTS = {
    "moves": moves.run,
    "release": release.run,
    "gateways": scale_out.gateways,
    "shards": scale_out.shards,
    "signed": signed.run,
    "ledger": ledger.run,
    "dataset": dataset.run,
    "ratings": ratings.run,
    "seeks": seeks.run,
    "clubs": lambda _: clubs.main(),
    "reading": reading.run,
    "packing": packing.run,
    "watchers": crowds.watchers,
    "idle": crowds.idle,
    "overload": crowds.overload,
    "flood": flood.run,
    "tenfold": tenfold.run,
    "solver": lambda _: solver.main(),
    "jokers": lambda _: jokers.main(),
    "luck": lambda _: luck.main(),
    "masks": lambda _: masks.main(),
    "master": lambda _: import_module("tests.bench.master").main(),  # which loads Numba
    "analysis": lambda _: import_module("tests.bench.analysis").main(),
    "pairing": lambda _: pairing.main(),
    "bots": lambda _: bots.main(),
}

parser = argparse.ArgumentParser("make bench")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all if none is named")
parser.add_argument("--seconds", type=float, default=10, help="of each measurement under load")
parser.add_argument("--repeats", type=int, default=3, help="the median is shown")

if __name__ == "__main__":
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    allow_many_connections()
    for package in (meldhall, meldhall_services):  # as an install does; Python may be set to write no bytecode itself
        compileall.compile_dir(package.__path__[0], quiet=1)
    with Rig(asked.seconds, asked.repeats) as rig:
        for part in asked.parts or PARTS:
            print(part, flush=True)
            PARTS[part](rig)
