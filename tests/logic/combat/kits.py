"""Heroes made for one test: dummies with the given abilities, so that balancing changes nothing."""

import msgspec

from game.logic.rules import Rules
from game.logic.rules.schema import HeroSpec
from game.logic.scene_builder import build_scene
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.tick import step
from tests.logic.arena import Arena, frozen_rules

Q, W, E, R = range(4)


def ability(key, *steps, **keys):
    words = {"name": {"en": key}, "text": {"en": ""}, "role": "damage", "aim": "self"}
    return words | {"key": key, "cooldown_ms": 0, "steps": steps} | keys


def on_target(key, *effects, **keys):
    return ability(key, {"do": "target", "effects": effects}, aim="unit", range_mm=9000, **keys)


def on_self(key, *effects, **keys):
    return ability(key, {"do": "caster", "effects": effects}, **keys)


def around(*effects, radius_mm=4000):
    return {"do": "area", "at": "caster", "radius_mm": radius_mm, "effects": effects}


def hurt(base=100):
    """A dummy takes four fifths of it."""
    return {"do": "damage", "type": "magic", "base": base}


def lasting(do, duration_ms=1000, **keys):
    return {"do": do, "duration_ms": duration_ms} | keys


def rules_with(**tables):
    """The arena's rules in Practice, with the hero "tester"."""
    base, replace = frozen_rules(), msgspec.structs.replace
    dummy = msgspec.to_builtins(base.heroes["dummy"])
    tester = dummy | {"key": "tester", "passive": dummy["passive"] | {"key": "tester_p"}} | tables
    heroes = base.heroes | {"tester": msgspec.convert(tester, HeroSpec)}
    rules = Rules(replace(base.files, heroes=heroes), terrain=base.terrain)
    rules.mode = replace(rules.mode, practice=True)
    return rules


def duel(rules, gap=3000):
    """Two testers."""
    return Arena("tester", gap, "tester", rules=rules)


def shown(arena, unit):
    return next(it for it in build_scene(arena.world, []).units if it.id == unit.id)


def check_rejoin(arena, ticks=40):
    """A snapshot of this tick passes validation, and goes on exactly as the arena does."""
    twin = restore(arena.world.rules, take_snapshot(arena.world))
    for _ in range(ticks):
        step(twin, ())
        arena.run(1)
    assert take_snapshot(twin) == take_snapshot(arena.world)
