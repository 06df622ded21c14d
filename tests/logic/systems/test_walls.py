"""Temporary walls: nobody walks through one, stays in one, or is stuck after it."""

import random
from itertools import pairwise

import pytest

from game.logic.combat.walls import standing_barriers
from game.logic.map.barriers import is_blocked, is_inside
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import distance, mirror
from game.logic.rules import load_rules
from game.logic.rules.limits import MAX_WALLS
from tests.logic.arena import WALL_Y, Arena, X, Y, at
from tests.logic.placer import BOX, STING, WALL, PlacerArena

CAGE = BOX | {"points_mm": [*BOX["points_mm"], BOX["points_mm"][0]], "duration_ms": 2000}


def walk(arena, unit, ticks):
    """Its places. No step may enter a wall, or be a jump."""
    places = [(unit.x, unit.y)]
    for _ in range(ticks):
        arena.run(1)
        places.append((unit.x, unit.y))
        assert not is_blocked(standing_barriers(arena.world), *places[-2:])
        assert distance(*places[-2:]) <= unit.step_mm + 100
    return places


@pytest.mark.parametrize("own", [True, False])
def test_a_hero_of_either_team_walks_round_a_wall_by_a_short_way(own):
    arena = PlacerArena(WALL)
    arena.cast(Slot.Q, **at(8000)).run(8)
    walker = arena.place(arena.ally if own else arena.foe, 3000, 500)
    arena.send(walker, CommandKind.MOVE, **at(13_000, 500))
    places = walk(arena, walker, 66)  # 13.2 m
    assert places[-1] == (X + 13_000, Y + 500) and max(y for _, y in places) > Y + 3800


def test_a_route_that_was_planned_before_the_wall_goes_round_it_too():
    arena = PlacerArena(WALL, gap=12_000)
    arena.send(arena.foe, CommandKind.MOVE, **at(2000)).cast(Slot.Q, **at(6000))
    assert walk(arena, arena.foe, 75)[-1] == (X + 2000, Y)


def test_minions_go_round_it():
    arena = PlacerArena(WALL)
    minion = arena.minion(0, -9000, 9000, still=False)
    arena.cast(Slot.Q, **at(-5000, 5000))
    walk(arena, minion, 65)
    assert minion.x - X > -4000 and arena.world.walls


def test_a_crowd_of_minions_turns_aside_one_a_tick():
    arena = PlacerArena(WALL)
    crowd = [arena.minion(0, -9000 + n * 800, 9000 + n * 800, still=False) for n in (-1, 0, 1)]
    arena.cast(Slot.Q, **at(-5000, 5000))
    turned = [0]
    for _ in range(12):
        arena.run(1)
        turned.append(sum(len(minion.route) > 1 for minion in crowd))
    assert turned[-1] == 3 and max(b - a for a, b in pairwise(turned)) == 1


def test_it_rises_after_its_delay_hits_enemies_under_it_and_pushes_everyone_out():
    arena = PlacerArena(WALL | {"effects": [STING]}, gap=6000)
    ally, minion = arena.place(arena.ally, 5700, 2000), arena.minion(1, 6300, -2000)
    beyond = arena.minion(1, 7200, 0)
    assert arena.cast(Slot.Q, **at(6000)).run(6).foe.x == X + 6000
    arena.run(1)
    assert (ally.x, minion.x) == (X + 5100, X + 6900) and abs(arena.foe.x - X - 6000) >= 880
    assert [len(arena.hits(it)) for it in (arena.foe, minion, ally, beyond)] == [1, 1, 0, 0]


def test_nobody_is_pushed_into_rock():
    arena = PlacerArena(WALL)
    arena.place(arena.hero, 13_000, WALL_Y - 8000)
    foe = arena.place(arena.foe, 13_000, WALL_Y - 1600)
    arena.cast(Slot.Q, **at(13_000, WALL_Y - 1800)).run(8)
    assert arena.world.rules.terrain.is_open(foe.x, foe.y) and foe.y < Y + WALL_Y
    assert not is_inside(standing_barriers(arena.world), (foe.x, foe.y))


def test_a_hero_leaves_an_enclosure_by_its_open_side():
    arena = PlacerArena(BOX, gap=9000)
    arena.cast(Slot.Q, **at(9000)).run(8).send(arena.foe, CommandKind.MOVE, **at(15_000))
    places = walk(arena, arena.foe, 110)
    assert min(x for x, _ in places) < X + 5500 and places[-1] == (X + 15_000, Y)


def test_with_no_way_round_a_hero_waits_at_the_wall_and_goes_on_when_it_is_gone():
    arena = PlacerArena(CAGE, gap=9000)
    arena.cast(Slot.Q, **at(9000)).run(8).send(arena.foe, CommandKind.MOVE, **at(15_000))
    assert X + 11_300 < walk(arena, arena.foe, 25)[-1][0] <= X + 11_510 and not arena.foe.route
    assert walk(arena, arena.foe, 25)[-1] == (X + 15_000, Y) and not arena.world.walls


def test_a_dash_stops_at_it_and_a_leap_or_a_blink_clears_it():
    dash = {"do": "dash", "speed_mm_s": 15_000}
    for step, end_mm in (
        (dash, 3000),
        (dash | {"over_walls": True}, 7000),
        ({"do": "blink"}, 7000),
    ):
        arena = PlacerArena(WALL, step)
        arena.cast(Slot.Q, **at(4000)).run(8).cast(Slot.W, **at(7000)).run(10)
        assert arena.hero.x - X == end_mm


@pytest.mark.parametrize("wait_ticks", range(1, 10))
def test_a_dash_stops_at_a_wall_that_rises_while_it_is_under_way(wait_ticks):
    arena = Arena("quill", None, "brannoch", rules=load_rules(), others="wren")
    arena.place(arena.hero, -3000, 3000)
    arena.place(arena.foe, 3500, -3500)
    arena.cast(Slot.W, **at(0)).run(wait_ticks).cast(Slot.E, arena.foe, **at(-3000, 3000)).run(20)
    assert X < arena.foe.x < X + 2500 and arena.foe.forced_move is None


def test_one_wall_too_many_ends_the_oldest():
    arena = PlacerArena(WALL)
    for number in range(MAX_WALLS + 1):
        arena.cast(Slot.Q, **at(5000 + 2000 * number)).run(1)
    assert [wall.start_tick for wall in arena.world.walls] == list(range(2, MAX_WALLS + 2))


@pytest.mark.parametrize("seed", range(6))
def test_among_random_walls_nobody_is_inside_one_and_all_arrive_alike_on_both_halves(seed):
    def play(mirrored):
        rng, arena = random.Random(seed), PlacerArena(WALL, BOX, CAGE)
        side = mirror if mirrored else tuple

        def anywhere():
            place = X + rng.randrange(4000, 22_000, 10), Y + WALL_Y + rng.randrange(-9000, 9000, 10)
            return side(arena.world.rules.terrain.nearest_open(place))

        caster, walker = arena.heroes[5 * mirrored], arena.heroes[6 - 5 * mirrored]
        arena.put(caster, *side((X + 13_000, Y + 5000)))
        arena.put(walker, *anywhere())
        places = []
        for _ in range(3):
            (x, y), goal = anywhere(), anywhere()
            arena.cast(Slot(rng.randrange(3)), caster, x=x, y=y)
            arena.send(walker, CommandKind.MOVE, x=goal[0], y=goal[1])
            for _ in range(25):
                here = arena.run(1) and (walker.x, walker.y)
                assert arena.world.rules.terrain.is_open(*here)
                assert not is_inside(standing_barriers(arena.world), here)
                places.append(side(here))
        assert arena.run(280) and (walker.x, walker.y) == goal
        return places

    assert play(False) == play(True)
