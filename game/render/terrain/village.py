"""What makes a base look lived in: a wall, houses behind it, and gardens on its lawns.

Units are drawn over the scenery and walk through it. So whatever is tall stands where nobody can
walk, and what lies on open ground is flat or small.
"""

from collections.abc import Iterator
from itertools import chain, cycle

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.terrain.fields import FOUNTAIN_COURT_MM, Field, Fields
from game.render.terrain.props import FOOT_SHARE, Prop, Scatter, prop_size_m, thinned

_OUTSKIRTS_M = 10  # how far the village reaches beyond the base
_POST_GAP_M = 4.6
_HOUSES = ("cottage", "smithy", "hall", "cottage", "tent", "cottage", "windmill", "cottage", "tent")
_HOUSE_GAP_M = 4.3
_STORES = ("stores", "weapon_rack", "hay", "stores")
_BEDS = ("cabbages", "wheat", "pumpkins", "lavender")
_BED_PITCH_M = (2.7, 1.8)


def in_village(fields: Fields, sites: Scatter) -> NDArray[np.bool_]:
    return (_outside_m(fields, sites, 0) < 0) | (_outside_m(fields, sites, 1) < 0)


def houses(fields: Fields, team: int) -> list[Prop]:
    """The shop stands nearest to the fountain."""
    sites = _sites(fields, team, 0.5)
    depth = -sites.at(fields.rock)
    # The whole picture must be clear of open ground, and a house is taller than it is deep.
    clear = (depth > 1.6) & (depth < 9) & (sites.at(fields.rock, 3.4) < -0.8)
    for side_m in (-1.9, 1.9):
        clear &= fields.sample(fields.rock, sites.x + side_m, sites.y - 1) < -1
    clear &= _outside_m(fields, sites, team) < 0
    x_m, y_m = pygame.Vector2(fields.terrain.fountains[team]) / 1000
    # Row by row from the wall, and in each row outward from the fountain.
    order = np.argsort((np.hypot(sites.x - x_m, sites.y - y_m) + 4 * depth)[clear])
    candidates, names = sites.places(clear), chain(["shop"], cycle(_HOUSES))
    places = thinned([candidates[index] for index in order], _HOUSE_GAP_M)
    return [Prop(y, name, x, y, 1, team) for (x, y), name in zip(places, names, strict=False)]


def clearings(built: list[Prop]) -> list[Prop]:
    """Grass around each house, on the dark floor of the forest."""
    return [Prop(house.y_m - 20, "clearing", house.x_m, house.y_m + 1.7, 1) for house in built]


def hides_a_house(sites: Scatter, built: list[Prop]) -> NDArray[np.bool_]:
    """Where a tree would stand in a house, or just in front of one."""
    hides = np.zeros(len(sites.x), np.bool_)
    for house in built:
        hides |= (abs(sites.x - house.x_m) < 2.4) & (abs(sites.y - house.y_m - 0.7) < 2.2)
    return hides


def furnish(fields: Fields, team: int) -> Iterator[list[Prop]]:
    """All but the houses, a batch at a time."""
    sites = _sites(fields, team, 0.2)
    rock, outside_m = sites.at(fields.rock), _outside_m(fields, sites, team)
    rim = sites.places((outside_m < 0) & (abs(rock + 0.55) < 0.08))
    posts = dict(zip(thinned(rim, _POST_GAP_M), cycle(("banner", "brazier"))))
    yield [
        Prop(y + 0.3 * ((x, y) in posts), posts.get((x, y), "rampart"), x, y, 1, team)
        for x, y in thinned([*posts, *rim], 0.72)
    ]
    by_wall = (outside_m < -4) & (abs(rock - 0.35) < 0.1) & (sites.at(fields.rock, -1.2) > 0)
    yield sites.plant(by_wall, _STORES, (0.9,), gap_m=3.6, team=team)
    lawn = (outside_m < -_OUTSKIRTS_M - 1) & (rock > 1.2) & (sites.at(fields.paved) > 1.2)
    yield _gardens(fields, sites.places(lawn)[::5], team)
    sites = _sites(fields, team, 1.5)
    worn = (sites.at(fields.paved) < -0.4) & (sites.at(fields.rock) > 0.5)
    worn &= sites.at(fields.patchy) > 0.15
    yield sites.plant(worn, ("moss", "moss", "leaves", "cracks"), behind_m=3)
    yield list(_ornaments(fields, team))


def _reach_m(fields: Fields) -> float:
    return fields.terrain.base_radius_mm / 1000 + _OUTSKIRTS_M


def _sites(fields: Fields, team: int, spacing_m: float) -> Scatter:
    area = pygame.FRect(0, 0, 2 * _reach_m(fields), 2 * _reach_m(fields))
    area.center = pygame.Vector2(fields.terrain.cores[team]) / 1000
    return Scatter(fields, spacing_m, 20 + team, area)


def _outside_m(fields: Fields, sites: Scatter, team: int) -> Field:
    """The distance from the edge of a team's village, negative inside it."""
    x_m, y_m = pygame.Vector2(fields.terrain.cores[team]) / 1000
    distance: Field = np.hypot(sites.x - x_m, sites.y - y_m) - _reach_m(fields)
    return distance


def _gardens(fields: Fields, lawn: list[tuple[float, float]], team: int) -> list[Prop]:
    """Beds on a grid wherever one fits, and hens and a camp on what is left."""
    wide, high = _BED_PITCH_M
    props, taken = [], []
    for column, row in sorted({(round(x / wide), round(y / high)) for x, y in lawn}):
        x, y = column * wide, row * high
        xs, ys = np.array([(x + dx, y + dy) for dx in (-1.3, 1.3) for dy in (-1.5, 0.2)]).T
        room = (fields.sample(field, xs, ys).min() for field in (fields.paved, fields.rock))
        if min(room) > 0.6 and (column + row // 2) % 4:
            props.append(Prop(y - 2, _BEDS[(column + row // 2 * 3) % len(_BEDS)], x, y, 1, team))
            taken.append((x, y - 0.7))
    free = [(x, y) for x, y in lawn if all(abs(x - a) > 2.5 or abs(y - b) > 1.7 for a, b in taken)]
    spots = zip(thinned(free[::-1], 4.5), cycle(("hens", "campfire", "hens", "hay", "cat")))
    return props + [Prop(y, name, x, y + 0.4, 0.85, team) for (x, y), name in spots]


def _ornaments(fields: Fields, team: int) -> Iterator[Prop]:
    """A mosaic around the core, and rugs beside the fountain."""
    core, fountain = (
        pygame.Vector2(places[team]) / 1000
        for places in (fields.terrain.cores, fields.terrain.fountains)
    )
    aside = pygame.Vector2(FOUNTAIN_COURT_MM / 1500, 0).rotate((core - fountain).as_polar()[1])
    flat = [("mosaic", core), *(("rug", fountain + aside.rotate(turn)) for turn in (-100, 100))]
    for name, (x, y) in flat:
        yield Prop(y - 20, name, x, y + prop_size_m(name)[1] * (FOOT_SHARE - 0.5), 1, team)
    x, y = flat[1][1]
    yield Prop(y, "cat", x + 0.4, y, 0.9, team)
