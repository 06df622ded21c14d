"""Bots over whole matches, on the shipped rules."""

import ast
import random
from pathlib import Path

import pytest

from game.logic import bots
from game.logic.bots.autopilot import Autopilot
from game.logic.bots.driver import bot_commands
from game.logic.model.callouts import PingKind
from game.logic.model.commands import encode
from game.logic.model.scene import Action, Event, EventKind
from game.logic.rules import load_rules
from game.logic.setup import SeatSetup, create_world
from game.logic.state.snapshot import restore, take_snapshot
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.units import Hero, Minion, Monster
from game.logic.systems.vision import teams_seeing, teams_seeing_circle
from game.logic.tick import step
from tools.scenarios.balance_match import StuckDetector


@pytest.fixture(scope="module")
def match():
    """Hard against easy, with a snapshot about every 3 s."""
    seats = [SeatSetup(bot_level="easy")] * 5 + [SeatSetup(bot_level="hard")] * 5
    world, snapshots, detector = create_world(load_rules(), 3, seats), [], StuckDetector()
    while world.winner is None and world.tick < 30 * 60 * 15:
        step(world, ())
        detector.update(world)
        if world.tick % 47 == 0:
            snapshots.append(take_snapshot(world))
    return world, snapshots, detector


def test_hard_bots_beat_easy_ones_and_nobody_is_ever_in_a_wall(match):
    world, _, detector = match
    assert world.winner == 1
    assert detector.in_walls == []


def scramble_secrets(world, team, rng):
    """Change everything that the team's screens would not show. Returns how many units moved."""
    bit, terrain, moved = 1 << team, world.rules.terrain, 0
    ours = [hero for hero in world.heroes if hero.team == team]
    for unit in world.units.values():
        if isinstance(unit, Hero) and unit.team != team:
            unit.gold, unit.goal = rng.randrange(3_000), (rng.randrange(128_000), 0)
            unit.ready_ticks = [rng.randrange(30_000) for _ in unit.ready_ticks]
            unit.route = unit.route and (unit.goal,)
            unit.bot, unit.memory.plan_tick, unit.memory.lane = False, 10**6, rng.randrange(3)
        if isinstance(unit, Monster) and not world.rules.monsters[unit.key].boss:
            unit.respawn_tick = rng.randrange(30_000)
            if not unit.seen_by & bit:
                unit.alive = rng.random() < 0.5
        if not unit.seen_by & bit:
            bait = rng.choice(ours)  # beside a bot is where a leak would show
            spot = bait.x + rng.randint(-6_000, 6_000), bait.y + rng.randint(-6_000, 6_000)
            unit.x, unit.y = terrain.nearest_open(spot)
            unit.health, unit.target = rng.randint(1, unit.max_health), bait.id
            moved += isinstance(unit, Hero | Minion)
    world.missiles = [m for m in world.missiles if teams_seeing(world, m.x, m.y) & bit]
    world.zones = [z for z in world.zones if teams_seeing_circle(world, z.x, z.y, z.radius) & bit]
    world.teams[1 - team].vision = bytes(len(world.teams[team].vision))
    world.grid, world.rng = SpatialHash(world.units.values()), rng.getrandbits(64)
    return moved


def decisions(world, team):
    ours = [hero for hero in world.heroes if hero.team == team]
    for hero in ours:
        hero.memory.think_tick = 0
        hero.memory.plan_tick *= world.tick % 2
    plan = world.teams[team].plan
    plan.due_tick *= world.tick % 3 // 2
    if world.tick % 4 == 0:
        at = ours[world.tick // 4 % 5]
        kind = world.tick // 20 % len(PingKind)
        world.events = [Event(EventKind.PING, ours[0].id, 0, at.x, at.y, kind, "", 1 << team)]
    commands = [(seat, order) for seat, order in bot_commands(world) if seat // 5 == team]
    said = [event for event in world.events if event.seen_by == 1 << team]
    return commands, [hero.memory for hero in ours], plan, said


@pytest.mark.parametrize("team", [0, 1])
def test_nothing_that_fog_hides_changes_what_a_bot_does_or_remembers(match, team):
    rules, rng, moved, orders = load_rules(), random.Random(team), 0, 0
    for snapshot in match[1]:
        honest, scrambled = restore(rules, snapshot), restore(rules, snapshot)
        moved += scramble_secrets(scrambled, team, rng)
        expected = decisions(honest, team)
        assert decisions(scrambled, team) == expected, f"on tick {honest.tick}"
        orders += len(expected[0])
    assert moved > 500 and orders > 100


def test_only_perception_and_the_two_entry_points_can_reach_the_world():
    importers = {
        path.stem
        for path in Path(bots.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if (isinstance(node, ast.ImportFrom) and node.module == "game.logic.state.world")
        or (isinstance(node, ast.Attribute) and node.attr == "_world")
    }
    assert importers == {"perception", "driver", "autopilot"}


def test_a_bot_takes_over_on_the_tick_that_its_player_leaves():
    world = create_world(load_rules(), 1, [SeatSetup(human=True)] * 10)
    for _ in range(40):
        step(world, ())
    step(world, [(2, False)])
    assert [hero.seat for hero in world.heroes if hero.route] == [2]


def test_the_autopilot_plays_over_a_slow_link_at_five_commands_a_second():
    world = create_world(load_rules(), 1, [SeatSetup(human=True)] + [SeatSetup()] * 9)
    pilot, hero, in_flight, sent = Autopilot(0, seed=1), world.heroes[0], [[], [], [], []], 0
    attacked = False
    for _ in range(180 * 15):
        before = take_snapshot(world) if world.tick % 20 == 0 else None
        commands = pilot.commands(world)
        assert before is None or take_snapshot(world) == before
        sent += len(commands)
        in_flight.append([(0, encode(command, world.tick)) for command in commands])
        step(world, in_flight.pop(0))
        attacked |= hero.action is Action.ATTACK
    assert 4.5 < sent / 180 < 5.5
    assert attacked and hero.level >= 3 and hero.last_hits > 0 and any(hero.items)


def test_a_hurt_autopilot_does_not_break_its_own_recall_by_clicking():
    world = create_world(load_rules(), 1, [SeatSetup(human=True)] * 10)
    pilot, hero, in_flight = Autopilot(0, seed=1), world.heroes[0], [[], [], [], []]
    hero.x, hero.y, hero.health = 60_000, 68_000, 20
    for _ in range(10 * 15):
        in_flight.append([(0, encode(command, world.tick)) for command in pilot.commands(world)])
        step(world, in_flight.pop(0))
    assert (hero.x, hero.y) == world.rules.terrain.spawn_points[0]
