"""The minimap's ground, in flat colours: the painted map is too busy to read at this size."""

from collections.abc import Iterable

import pygame

from game.logic.map.terrain import Stroke, Terrain
from game.render import palette, raster
from game.render.palette import Colour, mix, to_hex
from game.render.terrain.looks import look_of


def minimap_ground(terrain: Terrain, side_px: int) -> pygame.Surface:
    side_m, colours = terrain.size_mm / 1000, look_of(terrain).minimap
    lanes = [Stroke(lane, terrain.lane_width_mm * 2 // 5) for lane in terrain.lanes[0]]
    layers = [_paths([terrain.river], colours.river), _paths(lanes, colours.lane)]
    for team, core in enumerate(terrain.cores):
        paving = mix(palette.PAVING, palette.TEAM_LIGHT[team], 0.45)
        layers.append(_paths([Stroke((core,), terrain.base_radius_mm)], paving))
    layers += [_paths(terrain.bushes, colours.bush), _paths(terrain.walls, colours.wall)]
    image = pygame.Surface((side_px, side_px), depth=32)
    image.fill(colours.open)
    image.blit(raster.rasterise("".join(layers), (0, 0, side_m, side_m), image.size))
    return image


def _paths(strokes: Iterable[Stroke], colour: Colour) -> str:
    paint, markup = to_hex(colour), ""
    for stroke in strokes:
        points, radius_m = [(x / 1000, y / 1000) for x, y in stroke.points], stroke.radius_mm / 1000
        if len(points) == 1:
            markup += '<circle cx="{}" cy="{}" r="{}" fill="{}"/>'.format(
                *points[0], radius_m, paint
            )
            continue
        outline = "M" + "L".join(f"{x} {y}" for x, y in points) + "Z" * stroke.filled
        markup += (
            f'<path d="{outline}" fill="{paint if stroke.filled else "none"}" stroke="{paint}" '
            f'stroke-width="{2 * radius_m}" stroke-linecap="round" stroke-linejoin="round"/>'
        )
    return markup
