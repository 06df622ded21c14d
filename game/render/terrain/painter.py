"""Paints one square tile of the ground at any resolution."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render import palette
from game.render.palette import Colour, mix
from game.render.raster import opaque_surface
from game.render.terrain.fields import MARGIN_M, SAMPLES_PER_M, Field, Fields
from game.render.terrain.looks import Look, look_of
from game.render.terrain.paving import Slab, lay_slabs
from game.render.terrain.props import FOOT_SHARE, Prop, prop_image, prop_size_m
from game.render.terrain.scenery import scatter_props

Tile = tuple[int, int]  # column and row; (0, 0) is in the map's top-left corner
TILE_M = 4
_SAMPLES = TILE_M * SAMPLES_PER_M
_SPAN_M = (-3.0, 1.0)  # the distances that a field keeps when it is packed into a byte


def _ramp(*stops: tuple[float, Colour, int]) -> NDArray[np.uint32]:
    """The pixel for each packed distance, from (metres, colour, opacity) in rising order."""
    metres = np.linspace(*_SPAN_M, 256)
    channels = np.array([(*colour[::-1], alpha) for _, colour, alpha in stops]).T
    blended = [np.interp(metres, [stop[0] for stop in stops], channel) for channel in channels]
    return np.stack(blended, axis=1).astype(np.uint8).view(np.uint32).ravel()


def _ramps(look: Look) -> list[NDArray[np.uint32]]:
    sand = mix(look.lane, look.lane_dark, 0.3)
    shallows = mix(look.water, look.foam, 0.24)
    meadow = _ramp(
        (-1.04, look.ground_light, 130),
        (-1.0, look.ground_light, 65),
        (-0.04, look.ground_light, 60),
        (0.0, look.ground_light, 0),
    )
    dirt = _ramp(
        (-2.9, mix(look.lane, palette.WHITE, 0.06), 255),
        (-1.94, look.lane, 255),
        (-1.9, mix(look.lane, look.lane_dark, 0.2), 255),
        (-0.74, mix(look.lane, look.lane_dark, 0.3), 255),
        (-0.7, mix(look.lane, look.lane_dark, 0.55), 255),
        (-0.14, mix(look.lane, look.lane_dark, 0.75), 255),
        (-0.1, mix(look.lane_dark, palette.SHADOW, 0.16), 255),
        (-0.04, mix(look.lane_dark, palette.SHADOW, 0.2), 255),
        (0.02, mix(look.ground_light, look.lane, 0.2), 190),
        (0.7, look.ground_light, 0),
    )
    water = _ramp(
        (-3.0, mix(look.water, look.water_deep, 0.45), 255),
        (-2.04, mix(look.water, look.water_deep, 0.3), 255),
        (-2.0, mix(look.water, look.water_deep, 0.15), 255),
        (-0.94, look.water, 255),
        (-0.9, mix(look.water, shallows, 0.5), 255),
        (-0.17, mix(shallows, sand, 0.15), 255),
        (-0.1, look.foam, 255),
        (-0.05, look.foam, 255),
        (0.03, mix(sand, look.water_deep, 0.3), 255),
        (0.2, mix(sand, look.water_deep, 0.2), 255),
        (0.24, sand, 255),
        (0.55, sand, 230),
        (0.6, sand, 0),
    )
    rock = _ramp(
        (-2.6, mix(look.forest_dark, look.forest, 0.6), 255),
        (-1.2, mix(look.forest, look.ground, 0.35), 255),
        (-0.6, look.forest_dark, 255),
        (0.0, look.forest_dark, 0),
    )
    return [meadow, dirt, water, rock]


class TilePainter:
    """Can paint once `prepare` has run to its end."""

    def __init__(self) -> None:
        self._props: dict[Tile, list[Prop]] = defaultdict(list)
        self._slabs: dict[Tile, list[Slab]] = defaultdict(list)

    def prepare(self, fields: Fields) -> Iterator[None]:
        meadow = fields.broad * 1.2 + fields.patchy * 1.3 + fields.ragged * 0.45
        self._layers = []
        self._look, self._look_name = look_of(fields.terrain), fields.terrain.spec.look
        layers = (meadow.astype(np.float32), fields.dirt, fields.water, fields.rock)
        for field, ramp in zip(layers, _ramps(self._look), strict=True):
            self._layers.append((_packed(field), ramp))
            yield
        self._distances = _surface([packed for packed, _ in self._layers])
        yield
        self._light = _surface(_light(fields))
        yield
        for slab in lay_slabs(fields):
            xs, ys = zip(*slab.corners, strict=True)
            for tile in _tiles_under(min(xs) - 0.1, min(ys) - 0.1, max(xs) + 0.1, max(ys) + 0.2):
                self._slabs[tile].append(slab)
        for batch in scatter_props(fields):
            yield
            for prop in batch:
                if name := self._look.props.get(prop.name, prop.name):
                    self._add_prop(prop._replace(name=name))
        for props in self._props.values():
            props.sort()

    def paint(self, tile: Tile, px_per_m: int) -> pygame.Surface:
        side = TILE_M * px_per_m
        left, top = (index * _SAMPLES + MARGIN_M * SAMPLES_PER_M for index in tile)
        # With one sample more than the tile spans, neighbours agree along their common edge.
        window = pygame.Rect(left, top, _SAMPLES + 1, _SAMPLES + 1)
        image = opaque_surface((side, side))
        image.fill(mix(self._look.ground, self._look.ground_dark, 0.15))
        enlarged = pygame.transform.smoothscale(self._distances.subsurface(window), (side, side))
        distances = np.asarray(enlarged.get_view("0")).reshape(side, side, 4)

        def blend(layer: int) -> None:
            packed, ramp = self._layers[layer]
            if ramp[packed[top : window.bottom, left : window.right].min()] >> 24:
                pixels = ramp.take(distances[..., layer])
                image.blit(pygame.image.frombuffer(pixels.data, (side, side), "BGRA"))

        for layer in range(3):
            blend(layer)
        self._pave(image, tile, px_per_m)
        blend(3)
        light = pygame.transform.smoothscale(self._light.subsurface(window), (side, side))
        image.blit(light, special_flags=pygame.BLEND_RGB_MULT)
        for _, name, x_m, y_m, scale, team in self._props.get(tile, ()):
            sprite = prop_image(name, scale, team, px_per_m, self._look_name)
            x = round(x_m * px_per_m - sprite.width / 2) - tile[0] * side
            y = round(y_m * px_per_m - sprite.height * FOOT_SHARE) - tile[1] * side
            image.blit(sprite, (x, y))
        return image

    def _pave(self, image: pygame.Surface, tile: Tile, px_per_m: int) -> None:
        left, top = tile[0] * image.width, tile[1] * image.height
        slabs = self._slabs.get(tile, ())
        outlines = [
            [(round(x * px_per_m) - left, round(y * px_per_m) - top) for x, y in slab.corners]
            for slab in slabs
        ]
        thickness = round(0.07 * px_per_m)
        for slab, outline in zip(slabs, outlines, strict=True):
            side = [(x, y + thickness) for x, y in outline]
            pygame.draw.polygon(image, slab.side_colour, side)
            pygame.draw.lines(image, slab.side_colour, True, side, 2 * thickness + 1)
        for slab, outline in zip(slabs, outlines, strict=True):
            pygame.draw.polygon(image, slab.colour, outline)
            pygame.draw.aalines(image, slab.colour, True, outline)

    def _add_prop(self, prop: Prop) -> None:
        width_m, height_m = (side * prop.scale for side in prop_size_m(prop.name))
        left, top = prop.x_m - width_m / 2, prop.y_m - height_m * FOOT_SHARE
        for tile in _tiles_under(left, top, left + width_m, top + height_m):
            self._props[tile].append(prop)


def _tiles_under(left_m: float, top_m: float, right_m: float, bottom_m: float) -> list[Tile]:
    columns = range(int(left_m // TILE_M), int(right_m // TILE_M) + 1)
    rows = range(int(top_m // TILE_M), int(bottom_m // TILE_M) + 1)
    return [(column, row) for row in rows for column in columns]


def _packed(field: Field) -> NDArray[np.uint8]:
    low, high = _SPAN_M
    return np.clip((field - low) * (255 / (high - low)), 0, 255).astype(np.uint8)


def _surface(channels: list[NDArray[np.uint8]]) -> pygame.Surface:
    """Four planes in memory order: blue, green, red, alpha."""
    pixels = np.stack(channels, axis=-1)
    return pygame.image.frombuffer(pixels.data, channels[0].shape, "BGRA")


def _light(fields: Fields) -> list[NDArray[np.uint8]]:
    """What the ground is multiplied by: cool shade under cliffs and bushes, and dappled sun."""
    cast = np.roll(fields.rock, (SAMPLES_PER_M * 3 // 4, SAMPLES_PER_M // 2), (0, 1))
    shade = np.clip(0.5 - (cast + fields.ragged * 0.25) * 3, 0, 1) * 0.2
    shade += np.clip(1 - fields.rock / 4, 0, 1) ** 2 * 0.2
    shade += np.clip(0.5 - fields.bush * 1.5, 0, 1) * 0.32
    shade += (1 - fields.broad) * 0.035 + (1 - fields.ragged) * 0.012
    return [(255 - shade * depth).astype(np.uint8) for depth in (150, 235, 290, 0)]
