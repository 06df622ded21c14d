"""The logic asks its rules about a `Hero`; prediction and the HUD ask about a scene. They agree."""

import random
from collections import Counter
from types import SimpleNamespace

import pytest

from game.logic.combat.cast_rules import blocking_status
from game.logic.combat.casting import can_cast
from game.logic.combat.targeting import attack_move_target, can_attack, can_target, find_target
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, UnitKind
from game.logic.scene_builder import build_scene
from game.logic.tick import step
from game.presentation.prediction.extrapolation import (
    Extrapolation,
    TimedCommand,
    castable,
    own_unit,
)
from game.presentation.prediction.windup import windup_for
from game.ui.match.input.command_builder import EARLY_TICKS, cast_refusal
from tests.logic.arena import Arena
from tests.logic.brawl import create_brawl, random_frame


def moments(seed):
    """(world, hero, the scene that the hero's team sees) through a fight with extra control."""
    world, rng = create_brawl(seed), random.Random(seed)
    for _ in range(150):
        step(world, random_frame(world, rng))
        victim, until = rng.choice(world.heroes), world.tick + rng.randrange(8)
        setattr(victim, rng.choice(["rooted_until", "silenced_until"]), until)
        victim.rooted_until = max(victim.rooted_until, victim.stunned_until)
        victim.mana = rng.choice([victim.max_mana, 30])
        scene = build_scene(world, ())
        for hero in (victim, *rng.sample(world.heroes, 2)):
            visible = [unit for unit in scene.units if unit.seen_by >> hero.team & 1]
            yield world, hero, scene._replace(units=tuple(visible))


@pytest.mark.parametrize("seed", [0, 1])
def test_prediction_and_the_hud_allow_exactly_the_casts_that_the_logic_does(seed):
    reasons = Counter()
    for world, hero, scene in moments(seed):
        if hero.action in (Action.CAST, Action.DASH):  # the cast is queued behind that
            continue
        own, unit = scene.heroes[hero.seat], own_unit(scene, hero.seat)
        view = SimpleNamespace(tick=world.tick + 1 - EARLY_TICKS)
        for slot, ability in enumerate(world.rules.kits[hero.key]):
            allowed = can_cast(world.rules, hero, slot, world.tick + 1)
            cast = TimedCommand(Command(CommandKind.CAST, slot=slot), world.tick)
            assert (castable(world.rules, own, unit, cast) is ability) == allowed
            reason = cast_refusal(view, own, slot) or blocking_status(ability, slot, unit.status)
            assert (reason is None) == allowed
            reasons[reason] += 1
    assert reasons.keys() >= {None, "cooldown", "mana", "stunned", "silenced", "rooted"}


def test_a_scene_gives_the_same_targets_as_the_world():
    kinds = set()
    for world, hero, scene in (moment for seed in (0, 1) for moment in moments(seed)):
        unit = own_unit(scene, hero.seat)
        targetable = [other for other in scene.units if can_attack(unit, other)]
        expected = [other.id for other in world.units.values() if can_target(hero.team, other)]
        assert [other.id for other in targetable] == expected
        found, target = attack_move_target(unit, hero.goal, targetable), find_target(world, hero)
        assert (found and found.id) == (target and target.id)
        kinds.add(found and found.kind)
    assert kinds >= {None, UnitKind.HERO, UnitKind.MONSTER}


@pytest.mark.parametrize("key", ["wren", "ursk", "ignis"])
def test_a_predicted_attack_winds_up_as_long_as_the_real_one(key):
    arena = Arena(key, gap=1500)
    attack = TimedCommand(Command(CommandKind.ATTACK, target=arena.foe.id), 0)
    rules, hero = arena.world.rules, arena.hero
    windup = windup_for(rules, build_scene(arena.world, ()), 0, attack, (hero.x, hero.y), 0)
    arena.attack(arena.foe).run(1)
    assert windup.strike_tick == hero.strike_tick - hero.action_tick


@pytest.mark.parametrize(
    ("control", "slot", "allowed"),
    [
        ("rooted_until", Slot.BLINK, False),
        ("rooted_until", Slot.HEAL, True),
        ("silenced_until", Slot.BLINK, False),
        ("silenced_until", Slot.HEAL, True),
    ],
)
def test_a_root_stops_blink_and_a_silence_spares_heal(control, slot, allowed):
    arena = Arena()
    setattr(arena.hero, control, 100)
    scene, cast = (
        build_scene(arena.world, ()),
        TimedCommand(Command(CommandKind.CAST, slot=slot), 0),
    )
    assert bool(castable(arena.world.rules, scene.heroes[0], own_unit(scene, 0), cast)) == allowed


@pytest.mark.parametrize(("goal_mm", "stops"), [(2000, True), (9000, False)])
def test_a_predicted_attack_move_stops_only_for_a_monster_near_its_goal(goal_mm, stops):
    arena = Arena()
    wolf = arena.monster("wolf")
    hero = arena.put(arena.hero, wolf.x, wolf.y + wolf.radius + 1400)
    start, goal = (hero.x, hero.y), {"x": wolf.x, "y": wolf.y - goal_mm}
    order = TimedCommand(Command(CommandKind.ATTACK_MOVE, **goal), arena.world.tick)
    ahead = Extrapolation(arena.world.rules, build_scene(arena.world, ()), 0, [order])
    arena.send(hero, CommandKind.ATTACK_MOVE, **goal).run(3)
    assert ahead.at(arena.world.tick) == (hero.x, hero.y)
    assert ((hero.x, hero.y) == start) == stops
