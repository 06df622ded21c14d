"""Ripples and glints that drift down the river."""

import math
from functools import lru_cache

import numpy as np
import pygame

from game.render import palette
from game.render.camera import Camera
from game.render.raster import in_screen_format, rasterise
from game.render.terrain.fields import Fields
from game.render.terrain.paving import FORD_RADIUS_M

_FRAMES = 20
_LIFE_S = 3.2
_DRIFT_MM = 600
_RIPPLES_PER_M2 = 0.5


class Water:
    def __init__(self, fields: Fields) -> None:
        random = np.random.default_rng(5)
        size_m = fields.terrain.size_mm / 1000
        x, y = random.uniform(0, size_m, (2, int(size_m**2 * _RIPPLES_PER_M2))).astype(np.float32)
        clear = (
            (fields.sample(fields.water, x, y) < -0.9)
            & (fields.sample(fields.rock, x, y) > 1.2)
            & (fields.sample(fields.bush, x, y) > 1.2)
            & (np.hypot(x - size_m / 2, y - size_m / 2) > FORD_RADIUS_M + 0.9)
        )
        self._ripples = np.stack([x * 1000, y * 1000, random.random(x.size)], axis=1)[clear]

    def draw(self, surface: pygame.Surface, camera: Camera, seconds: float) -> None:
        left, top, right, bottom = camera.bounds()
        x, y, _ = self._ripples.T
        shown = (x > left - 1500) & (x < right + 1500) & (y > top - 1000) & (y < bottom + 1000)
        for x_mm, y_mm, offset in self._ripples[shown].tolist():
            age = (seconds / _LIFE_S + offset) % 1
            image = _ripple(int(offset * 300) % 3, int(age * _FRAMES), camera.px_per_m)
            drift = (age - 0.5) * _DRIFT_MM
            middle = camera.to_screen(x_mm + drift, y_mm + drift)
            surface.blit(image, image.get_rect(center=middle))


@lru_cache(maxsize=3 * _FRAMES)
def _ripple(kind: int, frame: int, px_per_m: int) -> pygame.Surface:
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
    return in_screen_format(rasterise(markup, (-50, -25, 100, 50), (px_per_m, px_per_m // 2)))
