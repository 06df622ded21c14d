"""The logic asks its rules about a `Hero`; prediction and the HUD ask about a scene. They agree."""

import random
from collections import Counter
from copy import copy, deepcopy
from types import SimpleNamespace

import pytest

from game.logic.combat.cast_rules import blocking_status
from game.logic.combat.casting import can_cast
from game.logic.combat.targeting import attack_move_target, can_attack, can_target, find_target
from game.logic.model.commands import Command, CommandKind, Slot, encode
from game.logic.model.scene import Action, UnitKind
from game.logic.scene_builder import build_scene
from game.logic.state.slots import ability_of
from game.logic.state.structs import SLOTS
from game.logic.systems.apply_commands import apply_command
from game.logic.tick import step
from game.presentation.prediction.extrapolation import (
    Extrapolation,
    TimedCommand,
    castable,
    own_unit,
)
from game.presentation.prediction.windup import windup_for
from game.ui.match.input.command_builder import EARLY_TICKS, Pointer, cast_order, cast_refusal
from tests.logic.arena import Arena
from tests.logic.brawl import SEEDS, create_brawl, random_frame


def moments(seed):
    """(world, hero, the scene that the hero's team sees) through a fight with extra control."""
    world, rng = create_brawl(seed), random.Random(seed)
    for _ in range(150):
        step(world, random_frame(world, rng))
        victim, until = rng.choice(world.heroes), world.tick + rng.randrange(8)
        setattr(victim, rng.choice(["rooted_until", "silenced_until"]), until)
        victim.rooted_until = max(victim.rooted_until, victim.stunned_until)
        victim.mana = rng.choice([victim.max_mana, 30])
        if rng.random() < 0.2:
            step(
                world,
                [(victim.seat, encode(Command(CommandKind.CAST, slot=Slot.RECALL), world.tick))],
            )
        scene = build_scene(world, ())
        for hero in (victim, *rng.sample(world.heroes, 2)):
            visible = [unit for unit in scene.units if unit.seen_by >> hero.team & 1]
            yield world, hero, scene._replace(units=tuple(visible))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_hud_allows_exactly_the_casts_that_the_logic_does(seed):
    reasons = Counter()
    for world, hero, scene in moments(seed):
        if hero.action in (Action.CAST, Action.DASH):  # the cast is queued behind that
            continue
        own, unit = scene.heroes[hero.seat], own_unit(scene, hero.seat)
        view = SimpleNamespace(tick=world.tick + 1 - EARLY_TICKS)
        for slot in range(SLOTS):
            ability = ability_of(world.rules, hero, slot)
            allowed = can_cast(world.rules, hero, slot, world.tick + 1)
            reason = cast_refusal(view, own, slot) or blocking_status(ability, slot, unit.status)
            assert (reason is None) == allowed
            reasons[reason] += 1
    assert reasons.keys() >= {None, "cooldown", "mana", "silenced", "rooted"}


def logic_starts(world, hero, command):
    """Whether the next frame accepts the cast and nothing makes it wait. Changes nothing."""
    ahead = copy(world)
    ahead.tick += 1
    accepted = apply_command(ahead, deepcopy(hero), command)
    return accepted and can_cast(world.rules, hero, command.slot, ahead.tick)


@pytest.mark.parametrize("seed", SEEDS)
def test_prediction_starts_exactly_the_casts_that_the_logic_does_whatever_they_aim_at(seed):
    rng, outcomes = random.Random(seed), set()
    for world, hero, scene in moments(seed):
        if hero.action in (Action.CAST, Action.DASH):
            continue
        for slot in range(SLOTS):
            ability = ability_of(world.rules, hero, slot)
            target = rng.choice([0, rng.randint(1, 10), rng.choice([*world.units]), 9999])
            command = Command(CommandKind.CAST, hero.x + 500, hero.y, target, slot)
            timed, starts = TimedCommand(command, world.tick), logic_starts(world, hero, command)
            if not starts:
                here = hero.x, hero.y
                assert not windup_for(world.rules, scene, hero.seat, timed, here, world.tick)
            assert bool(castable(world.rules, scene, hero.seat, timed)) == starts
            outcomes.add((ability.aim, starts))
    assert outcomes >= {(aim, starts) for aim in ("ally", "self", "point") for starts in (0, 1)}


def test_the_pointer_takes_no_monster_that_is_walking_home():
    arena = Arena("vesper")
    wolf, hush = arena.monster("wolf"), arena.world.rules.kits["vesper"][Slot.E]
    arena.put(arena.hero, wolf.x, wolf.y + 3000)
    for vulnerable in (True, False):
        wolf.vulnerable = vulnerable
        scene = build_scene(arena.world, ())
        order = cast_order(scene, own_unit(scene, 0), hush, Slot.E, Pointer((wolf.x, wolf.y)))
        assert (order is not None) == vulnerable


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
        ("rooted_until", Slot.SPELL, True),
        ("silenced_until", Slot.BLINK, False),
        ("silenced_until", Slot.SPELL, True),
    ],
)
def test_a_root_stops_blink_and_a_silence_spares_heal(control, slot, allowed):
    arena = Arena()
    setattr(arena.hero, control, 100)
    scene, cast = (
        build_scene(arena.world, ()),
        TimedCommand(Command(CommandKind.CAST, slot=slot), 0),
    )
    assert bool(castable(arena.world.rules, scene, 0, cast)) == allowed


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
