"""A fight of all ten shipped heroes that starts at once, and random frames for it."""

import itertools
import os
import random

from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.systems.progression import gain_experience

SEEDS = range(int(os.environ.get("LANESTEP_RULES_SEEDS", "2")))  # of the property tests of rules
_KINDS = [kind for kind in CommandKind if kind <= CommandKind.SURRENDER]  # the rest are Practice's


def create_brawl(seed, bots=(), rules=None, keys=None):
    """At six minutes, when the boss appears, at level 9 with gold to spend."""
    rules = rules or load_rules()
    keys = keys or random.Random(seed).sample(sorted(rules.heroes), 10)
    spells = itertools.cycle(rules.spells)
    seats = [SeatSetup(k, n not in bots, spell=next(spells)) for n, k in enumerate(keys)]
    world = create_world(rules, seed, seats)
    world.lag_compensation_ms = 250 if seed % 3 == 2 else 0
    world.tick = 5400 + 210
    x, y = (
        rules.terrain.camps[seed % len(rules.terrain.camps)].position if seed % 2 else (64_000,) * 2
    )
    for hero in world.heroes:
        gain_experience(world, hero, sum(map(rules.levels.needed, range(1, 9))))
        hero.ranks[:4], hero.gold = [2, 2, 2, 1], 5000
        hero.x, hero.y = rules.terrain.nearest_open((x + hero.team * 4000, y + hero.seat % 5 * 900))
    world.grid = SpatialHash(world.units.values())
    return world


def random_frame(world, rng):
    """Mostly commands that could be legal, aimed at whoever is there, seen or not."""
    frame = []
    for seat in rng.sample(range(10), 3):
        unit = rng.choice(world.heroes if rng.random() < 0.7 else [*world.units.values()])
        kind = rng.choice([*_KINDS, CommandKind.ATTACK, *[CommandKind.CAST] * 8])
        x, y = (mm + rng.randint(-1500, 1500) for mm in (unit.x, unit.y))
        target = rng.randrange(len(world.rules.items) + 2) if kind is CommandKind.BUY else unit.id
        slot = rng.randrange(6) if kind is not CommandKind.SURRENDER else 0
        if kind is CommandKind.CAST and rng.random() < 0.25:
            slot = rng.randint(Slot.ITEM, Slot.TRINKET)
        command = Command(kind, x, y, target, slot, view_delay_ms=x % 300, latency_ms=255)
        frame.append((seat, encode(command, world.tick)))
    return frame
