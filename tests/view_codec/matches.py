"""Stretches of real matches, played once. LANESTEP_VIEW_SEEDS=N plays more, and longer."""

import os
import random
from functools import cache

from game.logic.rules import load_rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import copy_world
from game.logic.tick import step
from tests.logic.brawl import create_brawl, random_frame
from tools.simulate import play_match

_SEEDS = int(os.environ.get("LANESTEP_VIEW_SEEDS", "0"))
STRETCHES = [(kind, seed) for seed in range(1, 2 + _SEEDS) for kind in ("brawl", "bots")]


@cache
def stretch(kind, seed):
    """Each tick's world and scene: of a wild fight, or of bots with much of the map in fog."""
    rng, builder, ticks = random.Random(seed), SceneBuilder(), []
    world = create_brawl(seed) if kind == "brawl" else play_match(load_rules(), seed, 700 * seed)
    for _ in range(900 if _SEEDS else 100):
        events = step(world, random_frame(world, rng) if kind == "brawl" else ())
        ticks.append((copy_world(world), builder.build(world, events)))
    return ticks
