"""What is kept from tick to tick outside the state equals what would be built afresh."""

import random

import pytest

from game.logic.scene_builder import SceneBuilder, build_scene
from game.logic.state.snapshot import copy_world
from game.logic.state.spatial_hash import SpatialHash
from game.logic.tick import step
from tests.logic.brawl import create_brawl, random_frame


def everyone_in(grid):
    return [[unit.id for unit in grid.near(team, 0, 0, 400_000)] for team in range(3)]


@pytest.mark.parametrize("seed", [0, 1])
def test_the_grid_and_the_scene_builder_give_what_new_ones_would(seed):
    world, rng, builder = create_brawl(seed, bots=(1, 6)), random.Random(seed), SceneBuilder()
    for _ in range(450):
        events = step(world, random_frame(world, rng))
        assert everyone_in(world.grid) == everyone_in(SpatialHash(world.units.values()))
        assert builder.build(world, events) == build_scene(world, events)
    assert world.minions and any(hero.deaths for hero in world.heroes)


def test_the_scene_builder_can_go_back_to_a_tick_before_a_unit_came_to_rest():
    world, builder = create_brawl(0), SceneBuilder()
    world.structures[5].silenced_until = world.tick + 5
    earlier = copy_world(world)
    world.tick += 10
    assert builder.build(world, ()).units != build_scene(earlier, ()).units
    assert builder.build(earlier, ()) == build_scene(earlier, ())


def test_a_range_query_finds_what_a_search_of_all_units_does_even_off_the_map():
    world, rng = create_brawl(0, bots=range(10)), random.Random(0)
    for _ in range(300):
        team, reach = rng.randrange(3), rng.randrange(40_000)
        x, y = rng.randrange(-50_000, 300_000), rng.randrange(-50_000, 150_000)
        assert {unit.id for unit in world.grid.near(team, x, y, reach)} == {
            unit.id
            for unit in world.units.values()
            if unit.team == team and unit.alive
            if (unit.x - x) ** 2 + (unit.y - y) ** 2 <= (reach + unit.radius) ** 2
        }
