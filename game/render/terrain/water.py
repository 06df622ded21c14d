"""Ripples and glints that drift down the river."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame

from game.render import palette
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.raster import in_screen_format, rasterise
from game.render.sprite_store import Sprite, SpriteStore
from game.render.terrain.fields import Fields
from game.render.terrain.fog import Fog
from game.render.terrain.looks import look_of
from game.render.terrain.paving import FORD_RADIUS_M

_KINDS, _FRAMES = 3, 20
_MASK_PX_PER_M = 4
_LIFE_S = 3.2
_DRIFT_MM = 600
_RIPPLES_PER_M2 = 0.2
_FOGGED_OPACITY = 0.5


class Water:
    def __init__(self, map_name: str, fields: Callable[[], Fields]) -> None:
        """`fields` is slow, and is called only if the image cache lacks the open water's shape."""
        self._masks = SpriteStore[None](f"water {map_name}", lambda _: _open_water(fields()), 1)
        self._ripples = np.empty((0, 3))  # the place in millimetres, and a share of its life
        self._within = lru_cache(4)(self._select)

    def is_stored(self) -> bool:
        return self._masks.is_stored(None)

    def prepare(self) -> None:
        mask = pygame.surfarray.array_red(self._masks.read(None).image)
        random, size_m = np.random.default_rng(5), len(mask) / _MASK_PX_PER_M
        places = random.integers(0, len(mask), (int(size_m**2 * _RIPPLES_PER_M2), 2))
        places = places[mask[places[:, 0], places[:, 1]] > 0]
        self._ripples = np.column_stack(
            [places * 1000 / _MASK_PX_PER_M, random.random(len(places))]
        )

    def warm(self, px_per_m: int) -> None:
        _ripple_images(px_per_m)

    def draw(
        self, frame: DrawList, camera: Camera, box_m: pygame.Rect, fog: Fog, seconds: float
    ) -> None:
        """`box_m` covers the window."""
        images, size = _ripple_images(camera.art_px_per_m), (camera.px_per_m, camera.px_per_m // 2)
        scale, left, top = camera.px_per_mm, camera.left_px, camera.top_px
        for x, y, offset in self._within(*box_m.inflate(2, 2)):
            if not camera.shows(x, y, 800):
                continue
            age = (seconds / _LIFE_S + offset) % 1
            drift = (age - 0.5) * _DRIFT_MM
            image = images[int(offset * 300) % _KINDS][int(age * _FRAMES)]
            corner = (x + drift - 500) * scale // 1 - left, (y + drift - 250) * scale // 1 - top
            frame.image(image, corner, size, _FOGGED_OPACITY + fog.light_at(x, y))

    def _select(self, left_m: int, top_m: int, width_m: int, height_m: int) -> list[list[float]]:
        x, y = self._ripples[:, 0] / 1000 - left_m, self._ripples[:, 1] / 1000 - top_m
        return list(self._ripples[(x >= 0) & (x < width_m) & (y >= 0) & (y < height_m)].tolist())


@lru_cache(maxsize=2)
def _ripple_images(px_per_m: int) -> list[list[pygame.Surface]]:
    return [
        [_ripples.get((kind, number, px_per_m)).image for number in range(_FRAMES)]
        for kind in range(_KINDS)
    ]


def _open_water(fields: Fields) -> Sprite:
    """White where a ripple is clear of the banks, the bushes and the ford."""
    size_m = fields.terrain.size_mm // 1000
    axis = np.arange(size_m * _MASK_PX_PER_M, dtype=np.float32) / np.float32(_MASK_PX_PER_M)
    x, y = np.meshgrid(axis, axis, indexing="ij")
    clear = (
        (fields.sample(fields.water, x, y) < -0.9)
        & (fields.sample(fields.rock, x, y) > 1.2)
        & (fields.sample(fields.bush, x, y) > 1.2)
        & (np.hypot(x - size_m / 2, y - size_m / 2) > FORD_RADIUS_M + 0.9)
        & (not look_of(fields.terrain).frozen)
    )
    mask = pygame.Surface(clear.shape, depth=32)
    pygame.surfarray.pixels3d(mask)[clear] = 255
    return Sprite(mask)


def _ripple(key: tuple[int, int, int]) -> Sprite:
    kind, frame, px_per_m = key
    age = (frame + 0.5) / _FRAMES
    swell = math.sin(math.pi * age)
    half = 18 + 30 * age
    shapes = (
        f'<path d="M{-half} 0q{half / 2} 9 {half} 0q{half / 2} 9 {half} 0"/>',
        f'<path d="M{-half} -5q{half * 0.7} 7 {half * 1.4} 0M-6 8q{half / 2} 5 {half} 0"/>',
        f'<ellipse rx="{half * 0.8}" ry="{half * 0.36}"/>',
    )
    markup = (
        f'<g fill="none" stroke="{palette.to_hex(palette.FOAM)}" stroke-width="3" '
        f'stroke-linecap="round" opacity="{0.5 * swell:.2f}">{shapes[kind]}</g>'
    )
    image = rasterise(markup, (-50, -25, 100, 50), (px_per_m, px_per_m // 2))
    return Sprite(in_screen_format(image))


_ripples = SpriteStore("ripple", _ripple, keep=1)
