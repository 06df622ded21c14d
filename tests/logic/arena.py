"""A quiet world for scenario tests, with numbers that balancing never changes.

The rules are the shipped ones with the numbers of frozen_numbers.json put back in, on an open map
with one wall and one bush. Nobody moves until told to. Empty seats hold dummies, which take half
of physical damage and four fifths of magic damage, walk 200 mm a tick and do nothing by themselves.
"""

import json
from functools import cache
from pathlib import Path

import msgspec

from game.logic.combat.inventory import set_item
from game.logic.model.commands import Command, CommandKind, encode
from game.logic.model.scene import EventKind
from game.logic.rules import Rules, load_rules
from game.logic.rules.schema import Files
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.stats import refresh_and_fill
from game.logic.state.structs import Order
from game.logic.systems.minions import spawn_minion
from game.logic.systems.vision import update_vision
from game.logic.tick import step

X = Y = 64_000  # the middle, which `place` and `at` measure from
WALL_Y = 20_000  # from the middle: a wall 2 m thick runs from x = 10 m to 16 m
BUSH = (-20_000, -20_000)
DAMAGE = (EventKind.PHYSICAL_DAMAGE, EventKind.MAGIC_DAMAGE, EventKind.CRITICAL_DAMAGE)

MAP = {
    "size_mm": 128_000,
    "fountain": [8_000, 120_000],
    "core": [20_000, 108_000],
    "base_radius_mm": 19_000,
    "core_radius_mm": 1_800,
    "tower_radius_mm": 900,
    "lane_width_mm": 8_000,
    "river": {"radius_mm": 4_000, "points": [[20_000, 20_000], [108_000, 108_000]]},
    "lanes": [
        {
            "path": [[17_000, 103_000], [12_000, 95_000], [12_000, 12_000]],
            "towers": [[8_000, 40_000], [8_000, 65_000], [8_000, 90_000]],
        },
        {
            "path": [[24_000, 104_000], [64_000, 64_000]],
            "towers": [[44_000, 79_000], [36_000, 87_000], [28_000, 95_000]],
        },
        {
            "path": [[25_000, 111_000], [33_000, 116_000], [116_000, 116_000]],
            "towers": [[88_000, 120_000], [63_000, 120_000], [38_000, 120_000]],
        },
    ],
    "camps": [
        {"monster": "wolf", "position": [26_000, 60_000]},
        {"monster": "ember_warden", "position": [55_000, 100_000]},
        {"monster": "frost_warden", "position": [70_000, 102_000]},
        {"monster": "leviathan", "position": [30_000, 30_000]},
    ],
    "walls": [{"radius_mm": 1_000, "points": [[X + 10_000, Y + WALL_Y], [X + 16_000, Y + WALL_Y]]}],
    "bushes": [{"radius_mm": 2_000, "points": [[X + BUSH[0], Y + BUSH[1]]]}],
}


def _freeze(value, numbers, path=()):
    """A number that the frozen file lacks was 0."""
    if isinstance(value, dict):
        return {key: _freeze(inner, numbers, (*path, key)) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_freeze(inner, numbers, (*path, str(n))) for n, inner in enumerate(value)]
    return numbers.get(".".join(path[:-1]), {}).get(path[-1], 0) if type(value) is int else value


@cache
def frozen_rules(waves=False):
    numbers = json.loads(Path(__file__).with_name("frozen_numbers.json").read_text("utf-8"))
    shipped = msgspec.to_builtins(load_rules().files)
    shipped["heroes"] = {k: v for k, v in shipped["heroes"].items() if f"heroes.{k}" in numbers}
    files = _freeze(shipped, numbers) | {"map": MAP, "bots": shipped["bots"]}
    files |= {"maps": {}, "modes": {}, "placed": shipped["placed"]}
    for table in ("items", "spells"):  # those that the frozen file lacks keep their numbers
        files[table] |= {k: v for k, v in shipped[table].items() if f"{table}.{k}" not in numbers}
    model = files["heroes"]["wren"]
    files["heroes"]["dummy"] = model | {
        "key": "dummy",
        "radius_mm": 500,
        "weapon": {"range_mm": 1000, "period_ms": 1000, "windup_percent": 20},
        "stats": {
            "health": 5000,
            "mana": 1000,
            "attack": 100,
            "armour": 100,
            "resistance": 25,
            "speed_mm_s": 3000,
        },
        "per_level": {},
        "passive": model["passive"] | {"key": "dummy_p", "steps": [{"do": "caster"}]},
    }
    if not waves:
        files["match"]["waves"]["first_ms"] = 3_600_000
    return Rules(msgspec.convert(files, Files))


@cache
def rules_with_idle_ms(idle_ms):
    """The shipped ones. With 0, players stand still for as long as they are given no command."""
    files, replace = load_rules().files, msgspec.structs.replace
    return Rules(replace(files, match=replace(files.match, idle_ms=idle_ms)))


def at(x, y=0):
    return {"x": X + x, "y": Y + y}


class Arena:
    """`hero` has seat 0 and stands in the middle. `foe`, in seat 5, stands `gap` to its right."""

    def __init__(
        self, hero="dummy", gap=None, foe="dummy", waves=False, rules=None, others="dummy"
    ):
        keys = [hero, *[others] * 4, foe, *[others] * 4]
        self.world = create_world(
            rules or frozen_rules(waves), 1, [SeatSetup(key, True) for key in keys]
        )
        self.heroes = self.world.heroes
        self.hero, self.ally, self.foe = self.heroes[0], self.heroes[1], self.heroes[5]
        self.log, self.scenes, self.frame = [], [], []
        for one in self.heroes:
            one.order = Order.HOLD
        self.place(self.hero, 0)
        if gap is not None:
            self.place(self.foe, gap)

    def place(self, unit, x, y=0):
        return self.put(unit, X + x, Y + y)

    def put(self, unit, x, y):
        unit.x, unit.y = x, y
        self.world.grid = SpatialHash(self.world.units.values())
        tick, self.world.tick = self.world.tick, 0
        update_vision(self.world)
        self.world.tick = tick
        return unit

    def minion(self, team, x, y=0, key="minion_melee", still=True):
        minion = spawn_minion(self.world, key, team, 1, 0)
        if still:
            minion.stunned_until = minion.rooted_until = 10**6
        return self.place(minion, x, y)

    def tower(self, team, lane=1, tier=0):
        wanted = team, lane, tier
        return next(s for s in self.world.structures if (s.team, s.lane, s.tier) == wanted)

    def monster(self, key):
        monster = next(m for m in self.world.monsters if m.key == key)
        monster.respawn_tick = 0
        self.run(1)
        return monster

    def give(self, hero, *items):
        for index, item in enumerate(items):
            set_item(self.world, hero, index, item)
        refresh_and_fill(self.world.rules, hero)

    def send(self, hero, kind, **fields):
        self.frame.append((hero.seat, encode(Command(kind, **fields), self.world.tick)))
        return self

    def cast(self, slot, hero=None, rank=1, **aim):
        hero = hero or self.hero
        hero.ranks[slot] = rank
        return self.send(hero, CommandKind.CAST, slot=slot, **aim)

    def attack(self, target, hero=None):
        return self.send(hero or self.hero, CommandKind.ATTACK, target=target.id)

    def slay(self, target, hero=None):
        """Have a dummy finish a unit with one attack, which takes four ticks."""
        hero = hero or self.hero
        self.put(hero, target.x + target.radius + 1000, target.y)
        target.health, hero.attack_ready = 1, 0
        self.attack(target, hero).run(4)
        assert not target.alive

    def run(self, ticks, watch=False):
        for _ in range(ticks):
            frame, self.frame = self.frame, []
            events = step(self.world, frame)
            self.log += [(self.world.tick, event) for event in events]
            if watch:
                self.scenes.append(build_scene(self.world, events))
        return self

    def events(self, what, unit=None):
        return [(t, e) for t, e in self.log if e.what is what and (not unit or e.target == unit.id)]

    def hits(self, unit, key=None):
        """(tick, amount) of the damage that it took: all, or from a key ("" for attacks)."""
        return [
            (tick, event.amount)
            for tick, event in self.log
            if event.what in DAMAGE and event.target == unit.id and key in (None, event.name)
        ]

    def heals(self, unit):
        return [(tick, event.amount) for tick, event in self.events(EventKind.HEAL, unit)]

    def seen(self, unit):
        """The unit in each watched scene."""
        return [one for scene in self.scenes for one in scene.units if one.id == unit.id]
