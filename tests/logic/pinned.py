"""The results that LOGIC_VERSION stands for.

    python -m tests.logic.pinned          after raising it, or after changing assets/rules

pins today's results and rewrites the tables of docs/playing.md.
"""

import json
import random
from pathlib import Path

from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import world_hash
from game.logic.tick import step
from game.version import LOGIC_VERSION
from tests.logic.brawl import create_brawl, random_frame
from tests.logic.guide import GUIDE, with_current_tables

PIN = Path(__file__).with_name("pinned.json")


def hash_of(world):
    return world_hash(world).hex()


def play(world, ticks):
    for _ in range(ticks):
        step(world, ())
    return hash_of(world)


def short_results():
    """Every ability and item under random commands, then bots taking over from there."""
    world, rng = create_brawl(2), random.Random(2)
    for _ in range(300):
        step(world, random_frame(world, rng))
    step(world, [(seat, False) for seat in range(10)])
    return play(world, 700)


def results():
    rules = load_rules()
    match = create_world(rules, 1, [SeatSetup()] * 10)
    return {"brawl": short_results(), "match": play(match, 9000)}


if __name__ == "__main__":
    pin = {"logic_version": LOGIC_VERSION, "rules": load_rules().digest.hex(), "hashes": results()}
    PIN.write_text(json.dumps(pin, indent=2) + "\n", "utf-8", newline="\n")
    GUIDE.write_text(with_current_tables(GUIDE.read_text("utf-8")), "utf-8", newline="\n")
