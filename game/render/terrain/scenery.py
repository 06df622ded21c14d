"""Where the trees, crags, bushes and flowers stand. The same map always gets the same ones."""

import random
from collections.abc import Iterator

import pygame

from game.logic.model.scene import NEUTRAL
from game.render.terrain import village
from game.render.terrain.fields import Fields
from game.render.terrain.props import Prop, Scatter

_TREES = (  # by team: cool evergreens on the azure side, autumn on the ember side
    ("oak_a", "oak_b", "pine_a", "pine_b") * 3 + ("blossom",),
    ("oak_a", "maple_a", "maple_b", "pine_a", "maple_b", "oak_a"),
)
_CRAGS = ("crag_a", "crag_b", "crag_c", "crag_d")
_FLOWERS = ("flowers_white", "flowers_gold", "flowers_violet")


def scatter_props(fields: Fields) -> Iterator[list[Prop]]:
    """A batch at a time, so that loading can draw a progress bar in between."""
    yield from _undergrowth(fields)
    yield list(_den_borders(fields))
    houses = [house for team in (0, 1) for house in village.houses(fields, team)]
    yield houses + village.clearings(houses)
    for team in (0, 1):
        yield from village.furnish(fields, team)
    sites = Scatter(fields, 0.6, 1)
    in_bush = (sites.at(fields.bush, 0.2) < -0.15) & (sites.at(fields.rock) > 0)
    yield sites.plant(in_bush, ("brush_a", "brush_b"))

    sites = Scatter(fields, 0.3, 2)
    rim = (abs(sites.at(fields.rock) + 0.5) < 0.12) & ~village.in_village(fields, sites)
    yield sites.plant(rim, _CRAGS, (0.7, 0.9, 1.1), gap_m=0.8)

    sites = Scatter(fields, 1.0, 3)
    depth = -sites.at(fields.rock)
    yield sites.plant((depth > 1) & (depth < 2), ("fern",), lift_m=0.4, behind_m=1)
    # Units are drawn over the scenery, so a crown may not hang far over ground that is walked on.
    edge, interior = (0.6, (0.6, 0.75), 0.9, 2.2), (1.9, (0.9, 1.1), 2, 99)
    for spacing_m, scales, low_m, high_m in (edge, interior):
        sites = Scatter(fields, spacing_m, 4)
        depth = -sites.at(fields.rock)
        wooded = (depth > low_m) & (depth < high_m) & (sites.at(fields.rock, low_m + 0.4) < -0.4)
        wooded &= ~village.hides_a_house(sites, houses)
        for team, names in enumerate(_TREES):
            side = (sites.x - sites.y + sites.at(fields.broad) * 14 > 0) == team
            yield sites.plant(wooded & side, names, scales, gap_m=1.45, lift_m=0.35)


def _undergrowth(fields: Fields) -> Iterator[list[Prop]]:
    for seed, spacing_m in enumerate((0.95, 0.6, 1.7, 3.7), 10):
        sites = Scatter(fields, spacing_m, seed)
        rock, dirt, water = sites.at(fields.rock), sites.at(fields.dirt), sites.at(fields.water)
        patchy, broad = sites.at(fields.patchy), sites.at(fields.broad)
        free = (rock > 0.2) & (sites.at(fields.paved) > 0.7) & (sites.at(fields.bush) > 0.2)
        grass = free & (dirt > 0.2) & (water > 0.8)
        if seed > 10:  # a base's lawns are gardens
            grass &= ~village.in_village(fields, sites)
        road = free & (dirt < -0.6) & (water > 1.6)
        if seed == 10:
            yield sites.plant(grass & (patchy > 0.1), ("tuft_a",))
            yield sites.plant(grass & (patchy < -0.1), ("tuft_b",))
            shore = free & (abs(water) < 0.35) & (dirt > 0.8) & (patchy * broad > 0)
            yield sites.plant(shore, ("reeds", "reeds", "stone"))
        elif seed == 11:
            yield sites.plant(free & (abs(dirt - 0.1) < 0.2) & (water > 0.8), ("tuft_a", "tuft_b"))
            for index, name in enumerate(_FLOWERS):
                bed = (patchy > 0.6) & ((broad * 4 % 3).astype(int) == index)
                yield sites.plant(grass & bed, (name,), (0.7, 0.9))
        elif seed == 12:
            yield sites.plant(road, ("pebbles", "pebbles", "cracks", "flagstones"), (0.7, 1.0))
            yield sites.plant(grass & (rock < 1.4), ("fern", "fern", "mushrooms", "stone"))
            yield sites.plant(free & (abs(water + 1.2) < 0.6) & (dirt > 1.5), ("lilies",))
        else:
            yield sites.plant(grass, ("stone", "fern", *_FLOWERS), (0.6, 0.8))


def _den_borders(fields: Fields) -> Iterator[Prop]:
    """A broken ring around each camp on dry land, so that an empty one still shows what it is."""
    rng = random.Random(6)
    for camp in fields.terrain.camps:
        for step in range(14):
            out = pygame.Vector2(rng.uniform(2.0, 2.4), 0).rotate(step * 360 / 14)
            x, y = out + pygame.Vector2(camp.position) / 1000
            if camp.side != NEUTRAL and rng.random() < 0.75:
                name = rng.choice(("stone", "stone", "pebbles", "mushrooms"))
                yield Prop(y, name, x, y, rng.choice((0.8, 1.0)))
