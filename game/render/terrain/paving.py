"""Rings of flagstones: the bases, the towers' footings and the ford in the middle of the map."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from game.logic.model.geometry import Point
from game.render import palette
from game.render.palette import Colour, mix
from game.render.terrain.fields import FOUNTAIN_COURT_MM, TOWER_FOOTING_MM, Fields
from game.render.terrain.looks import Look, look_of

FORD_RADIUS_M = 5.5
_LAIR_RADIUS_M = 4.4
_JOINT_M = 0.04
_CORNER_M = 0.13


class Slab(NamedTuple):
    corners: tuple[tuple[float, float], ...]  # metres
    colour: Colour
    side_colour: Colour


def _team_stone(look: Look, team: int) -> Colour:
    return mix(mix(palette.PAVING, look.stone, 0.3), palette.TEAM[team], 0.09)


def lay_slabs(fields: Fields) -> Iterator[Slab]:
    terrain = fields.terrain
    rng, look = random.Random(3), look_of(terrain)
    middle = terrain.size_mm // 2
    yield from _rings((middle, middle), FORD_RADIUS_M, look.stone, rng, (2,), look.water, 0.2)
    sunken = mix(look.water, look.stone, 0.2)
    for place in fields.lairs:
        yield from _rings(place, _LAIR_RADIUS_M, sunken, rng, (2,), look.water_deep, 0.35)
    for team, fountain in enumerate(terrain.fountains):
        stone, inlay = _team_stone(look, team), palette.TEAM[team]
        radius_m = terrain.base_radius_mm / 1000
        for slab in _rings(terrain.cores[team], radius_m, stone, rng, (3, 7, 16), inlay):
            x_m, y_m = np.array(slab.corners, np.float32).T
            if fields.sample(fields.paved, x_m, y_m).mean() < 0:
                yield slab
        pale = mix(stone, palette.WHITE, 0.2)
        yield from _rings(fountain, FOUNTAIN_COURT_MM / 1000, pale, rng, (2, 5), inlay)
        for lane in terrain.towers[team]:
            for tower in lane:
                yield from _rings(tower, TOWER_FOOTING_MM / 1000, stone, rng, (1,), inlay)


def _rings(
    centre: Point,
    outer_m: float,
    stone: Colour,
    rng: random.Random,
    inlaid: tuple[int, ...],
    inlay: Colour,
    missing_share: float = 0,
) -> Iterator[Slab]:
    """Courses about a metre wide. Those numbered in `inlaid` end in a narrow coloured band."""
    courses = round(outer_m / 1.1)
    width_m = outer_m / courses
    for course in range(courses):
        start_m = course * width_m
        end_m = start_m + width_m
        bands = [(start_m, end_m, stone)]
        if course in inlaid:
            split_m = start_m + width_m * 0.68
            bands = [(start_m, split_m, stone), (split_m, end_m, mix(stone, inlay, 0.4))]
        for near_m, far_m, colour in bands:
            count = max(5, round(math.tau * far_m / 1.5))
            turn = rng.random()
            for index in range(count):
                if course == courses - 1 and rng.random() < missing_share:
                    continue
                angles = ((index + turn) * math.tau / count, (index + turn + 1) * math.tau / count)
                worn = mix(colour, rng.choice((palette.WHITE, palette.SHADOW)), rng.random() * 0.08)
                corners = _outline(centre, max(near_m, 0.2), far_m, *angles)
                yield Slab(corners, worn, mix(colour, palette.SHADOW, 0.32))


def _outline(
    centre: Point, near_m: float, far_m: float, start: float, end: float
) -> tuple[tuple[float, float], ...]:
    """A piece of a ring with its corners knocked off."""
    near_m, far_m = near_m + _JOINT_M, far_m - _JOINT_M
    cut_m = min(_CORNER_M, (far_m - near_m) / 4)
    middle = (start + end) / 2
    half = [
        (near_m, _JOINT_M + cut_m),
        (near_m + cut_m, _JOINT_M),
        (far_m - cut_m, _JOINT_M),
        (far_m, _JOINT_M + cut_m),
    ]
    polar = [
        (near_m, middle),
        *((radius, min(middle, start + inset / radius)) for radius, inset in half),
        (far_m, middle),
        *((radius, max(middle, end - inset / radius)) for radius, inset in reversed(half)),
    ]
    x, y = centre[0] / 1000, centre[1] / 1000
    return tuple((x + r * math.cos(angle), y + r * math.sin(angle)) for r, angle in polar)
