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
from game.render.terrain.looks import look_of
from game.render.terrain.paving import FORD_RADIUS_M

_KINDS, _FRAMES = 3, 20
_MASK_PX_PER_M = 4
_LIFE_S = 3.2
_DRIFT_MM = 600
_RIPPLES_PER_M2 = 0.2


class Water:
    def __init__(self, map_name: str, fields: Callable[[], Fields]) -> None:
        """`fields` is slow, and is called only if the image cache lacks the open water's shape."""
        self._masks = SpriteStore[None](f"water {map_name}", lambda _: _open_water(fields()), 1)
        self._ripples = np.empty((0, 3))

    def is_stored(self) -> bool:
        return self._masks.is_stored(None)

    def prepare(self) -> None:
        mask = pygame.surfarray.array_red(self._masks.get(None).image)
        random, size_m = np.random.default_rng(5), len(mask) / _MASK_PX_PER_M
        places = random.integers(0, len(mask), (int(size_m**2 * _RIPPLES_PER_M2), 2))
        places = places[mask[places[:, 0], places[:, 1]] > 0]
        self._ripples = np.column_stack(
            [places * 1000 / _MASK_PX_PER_M, random.random(len(places))]
        )

    def warm(self, px_per_m: int) -> None:
        _ripple_images(px_per_m)

    def draw(self, frame: DrawList, camera: Camera, seconds: float) -> None:
        left, top, right, bottom = camera.bounds()
        x, y, _ = self._ripples.T
        shown = (x > left - 1500) & (x < right + 1500) & (y > top - 1000) & (y < bottom + 1000)
        x, y, offset = self._ripples[shown].T
        age, size = (seconds / _LIFE_S + offset) % 1, (camera.px_per_m, camera.px_per_m // 2)
        drift = (age - 0.5) * _DRIFT_MM
        columns = (
            offset * 300 % _KINDS,
            age * _FRAMES,
            np.rint((x + drift - 500) * camera.px_per_mm) - camera.left_px,
            np.rint((y + drift - 250) * camera.px_per_mm) - camera.top_px,
        )
        images = _ripple_images(camera.art_px_per_m)
        for kind, number, x_px, y_px in np.array(columns, int).T.tolist():
            frame.image(images[kind][number], (x_px, y_px), size)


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
