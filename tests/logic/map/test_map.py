import random
import tomllib
from itertools import pairwise

import msgspec
import pytest

from assets import ASSETS
from game.errors import LanestepError
from game.logic.map.pathfinding import leave_wall, nudge, plan_route, walk
from game.logic.map.spec import MapSpec
from game.logic.map.terrain import Terrain
from game.logic.model.geometry import (
    distance,
    div,
    in_cone,
    mirror,
    nearest_on_segment,
    segment_distance_sq,
    toward,
)
from game.logic.model.scene import NEUTRAL
from tests.logic.arena import WALL_Y, X, Y, frozen_rules


def walk_safely(terrain, position, route, distance_mm):
    """As `move_units` does."""
    position, route = walk(position, route, distance_mm)
    return (
        leave_wall(terrain, position, route) if terrain.is_solid(*position) else (position, route)
    )


def map_data():
    return tomllib.loads((ASSETS / "rules" / "map.toml").read_text(encoding="utf-8"))


def build(data):
    return Terrain(msgspec.convert(data, MapSpec))


@pytest.fixture(scope="module")
def terrain():
    return build(map_data())


@pytest.fixture(scope="module")
def arena():
    """The real map's lanes around one north-south wall and one bush."""
    wall = {"points": [[30_000, 56_000], [30_000, 68_000]], "radius_mm": 1_000}
    bush = {"points": [[24_000, 44_000]], "radius_mm": 2_000}
    return build(map_data() | {"walls": [wall], "bushes": [bush], "camps": []})


def trips(terrain, count):
    """Seeded starts on open ground, many against a wall, with goals anywhere, even off the map."""
    rng = random.Random(count)
    for index in range(count):
        start = terrain.nearest_open((rng.randrange(128_000), rng.randrange(128_000)))
        reach = 12_000 if index % 2 else 90_000
        yield start, tuple(mm + rng.randint(-reach, reach) for mm in start)


def length(start, route):
    return sum(distance(a, b) for a, b in pairwise((start, *route)))


def test_division_and_steps_are_the_same_in_every_direction():
    assert [div(7, 2), div(-7, 2), div(7, -2), div(-7, -2)] == [3, -3, -3, 3]
    assert toward((0, 0), (1, 1), 1000) == (707, 707)
    assert toward((0, 0), (-1, -1), 1000) == (-707, -707)
    assert toward((5, 5), (5, 5), 1000) == (5, 5)


def test_segments_and_cones():
    assert nearest_on_segment((30, 40), (0, 0), (100, 0)) == (30, 0)
    assert segment_distance_sq((130, 40), (0, 0), (100, 0)) == 50**2
    cone = (0, 0), (4000, 0), 2000
    assert in_cone((2000, 1000), *cone)
    assert not in_cone((2000, 1400), *cone)
    assert in_cone((2000, 1400), *cone, slack_mm=500)
    assert not in_cone((-600, 0), *cone, slack_mm=500)
    assert not in_cone((4600, 0), *cone, slack_mm=500)


def test_the_two_halves_are_mirror_images(terrain):
    for x in range(0, 128_000, 500):
        for y in range(0, x, 500):
            assert terrain.is_open(x, y) == terrain.is_open(y, x)
            assert bool(terrain.bush_at(x, y)) == bool(terrain.bush_at(y, x))
    camps = {(camp.monster, camp.position) for camp in terrain.camps}
    assert camps == {(monster, mirror(position)) for monster, position in camps}


def test_the_map_has_what_a_moba_needs(terrain):
    assert [len(lane) for team in terrain.towers for lane in team] == [3] * 6
    assert {"ember_warden", "frost_warden"} <= {c.monster for c in terrain.camps if c.side == 1}
    assert [c.side for c in terrain.camps if c.monster == "leviathan"] == [NEUTRAL]
    fountain = terrain.fountains[0]
    assert 21 <= length(fountain, plan_route(terrain, fountain, (64_000, 64_000))) / 3600 <= 27


def test_no_open_point_is_in_drawn_rock(terrain):
    segments = [(a, b, wall.radius_mm) for wall in terrain.walls for a, b in wall.segments()]
    for start, _ in trips(terrain, 300):
        assert all(segment_distance_sq(start, a, b) > r * r for a, b, r in segments)


def test_routes_reach_the_nearest_open_point_without_entering_a_wall(terrain):
    for position, goal in trips(terrain, 600):
        route = plan_route(terrain, position, goal)
        assert all(terrain.clear_line(a, b) for a, b in pairwise((position, *route)))
        steps_left = length(position, route) // 240 + 4
        while route:
            position, route = walk_safely(terrain, position, route, 240)
            steps_left -= 1
            assert terrain.is_open(*position) and steps_left >= 0
        assert position == terrain.nearest_open(goal)


def test_mirrored_orders_give_mirrored_walks(terrain):
    for start, goal in trips(terrain, 500):
        route = plan_route(terrain, start, goal)
        twin = plan_route(terrain, mirror(start), mirror(goal))
        assert twin == tuple(map(mirror, route))
        assert walk(mirror(start), twin, 5_000)[0] == mirror(walk(start, route, 5_000)[0])
        assert terrain.last_open(mirror(start), mirror(goal)) == mirror(
            terrain.last_open(start, goal)
        )


def test_a_clear_line_has_only_open_points(terrain):
    clear = [trip for trip in trips(terrain, 1000) if terrain.clear_line(*trip)]
    assert len(clear) > 100
    for (ax, ay), (bx, by) in clear:
        for n in range(200):
            assert terrain.is_open(ax + (bx - ax) * n // 200, ay + (by - ay) * n // 200)


def test_a_route_takes_the_short_way_round(arena):
    start, goal = (26_000, 59_000), (34_000, 59_000)
    route = plan_route(arena, start, goal)
    assert all(y < 60_000 for _, y in route)
    assert length(start, route) < 14_000  # a taut string would take 12.8 m
    assert plan_route(arena, start, (26_000, 70_000)) == ((26_000, 70_000),)


def test_a_goal_in_a_wall_moves_to_its_nearer_face(arena):
    assert plan_route(arena, (26_000, 62_200), (29_800, 62_200)) == ((28_480, 62_200),)
    assert arena.nearest_open((30_200, 62_200)) == (31_520, 62_200)


def test_walking_carries_its_distance_round_a_corner():
    assert walk((0, 0), ((100, 0), (100, 500)), 240) == ((100, 140), ((100, 500),))
    assert walk((0, 0), ((100, 0),), 240) == ((100, 0), ())


def test_dashes_stop_at_a_wall_and_pushes_slide_along_it(arena):
    assert arena.last_open((26_000, 62_000), (34_000, 62_000)) == (28_375, 62_000)
    assert nudge(arena, (28_400, 62_100), 300, 200) == (28_480, 62_300)


def test_a_unit_pushed_behind_a_wall_finds_its_way_again(arena):
    position, route = (28_400, 62_000), ((34_000, 62_000),)
    for _ in range(100):
        position, route = walk_safely(arena, position, route, 240)
        assert arena.is_open(*position)
    assert position == (34_000, 62_000)


def field_of_view(terrain, eye, range_mm):
    sight = terrain.line_of_sight
    return int.from_bytes(sight.team_vision([sight.eye(*eye, range_mm)]), "little")


def sees(terrain, eye, spot, range_mm=10_000):
    return bool(field_of_view(terrain, eye, range_mm) >> terrain.vision_cell(*spot) & 1)


def test_sight_ends_at_its_range_and_at_walls(arena):
    assert sees(arena, (26_000, 62_000), (16_000, 62_000))
    assert not sees(arena, (26_000, 62_000), (15_000, 62_000))
    assert not sees(arena, (26_000, 62_000), (33_000, 62_000))
    assert sees(arena, (26_000, 72_000), (33_000, 72_000))


def test_a_bush_is_seen_into_only_from_inside(arena):
    assert not sees(arena, (20_000, 44_000), (24_000, 44_000))
    assert sees(arena, (23_000, 44_000), (24_000, 44_000))
    assert sees(arena, (24_000, 44_000), (20_000, 44_000))


def test_sight_does_not_wrap_round_the_map(arena):
    for eye in (1_000, 1_000), (1_000, 60_000), (127_000, 60_000), (127_000, 127_000):
        field = field_of_view(arena, eye, 12_000)
        lit = [
            (cell % 128 * 1000, cell // 128 * 1000) for cell in range(128**2) if field >> cell & 1
        ]
        assert eye in lit
        assert max(distance(eye, spot) for spot in lit) < 12_500


def test_both_teams_see_alike_and_eyes_add_up(terrain):
    for eye, spot in trips(terrain, 600):
        spot = terrain.nearest_open(spot)
        assert sees(terrain, eye, eye)
        assert sees(terrain, eye, spot) == sees(terrain, mirror(eye), mirror(spot))
        sight = terrain.line_of_sight
        both = sight.team_vision([sight.eye(*eye, 9_000)], [sight.eye(*spot, 7_000)])
        fields = field_of_view(terrain, eye, 9_000) | field_of_view(terrain, spot, 7_000)
        assert int.from_bytes(both, "little") == fields


def add_wall(*points):
    return lambda data: data["walls"].append({"points": points, "radius_mm": 2_000})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.update(core=[100_000, 20_000]), "core: expected a point in team 0's"),
        (lambda data: data.update(fountain=[100, 60_000]), "fountain: expected open ground"),
        (lambda data: data["lanes"][1]["path"].pop(), "length >= 2"),
        (lambda data: data["lanes"][0]["path"].pop(), r"lanes\[0\].path: expected a last point"),
        (add_wall([50_000, 78_000]), r"lanes\[1\].path: expected no wall"),
        (add_wall([26_000, 61_000]), r"camps\[0\].position: expected ground"),
        (add_wall([0, 0], [128_000, 128_000]), "walls: expected a way from one fountain"),
    ],
)
def test_a_broken_map_is_refused_with_its_key(spoil, message):
    data = map_data()
    spoil(data)
    with pytest.raises((LanestepError, msgspec.ValidationError), match=message):
        build(data)


def test_a_route_goes_round_a_lone_wall_to_a_goal_far_from_any_corner():
    terrain = frozen_rules().terrain
    start, goal = (X + 14_000, Y + WALL_Y - 3000), (X - 7000, Y + 31_000)
    route = plan_route(terrain, start, goal)
    assert route[-1] == goal and all(terrain.clear_line(*leg) for leg in pairwise((start, *route)))


def test_on_an_open_map_every_route_reaches_its_goal():
    terrain, rng = frozen_rules().terrain, random.Random(5)
    for _ in range(400):
        start, goal = (
            terrain.nearest_open((rng.randrange(terrain.size_mm), rng.randrange(terrain.size_mm)))
            for _ in "ab"
        )
        assert plan_route(terrain, start, goal)[-1] == goal
