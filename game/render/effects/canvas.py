"""One frame's drawing surface, with the few primitives that all effects are made of.

Places are window pixels and sizes are metres, so an effect looks the same at every resolution.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache

import pygame
from pygame import Vector2

from game.render.camera import Camera
from game.render.effects import sprite_cache
from game.render.effects.styles import Tint
from game.render.palette import Colour

CHEST_M = 0.85  # missiles fly and blows land this far above the ground
_CLEAR = (0, 0, 0, 0)
_STRIP_PX = 96

_rng = random.Random(1)
_SEEDS = [(Vector2(1, 0).rotate(n * 137.5), _rng.random(), _rng.random()) for n in range(256)]


def particle_seeds(seed: int, count: int) -> Iterator[tuple[Vector2, float, float]]:
    """A direction and two shares for each particle.

    A particle's place follows from these and its age alone, so effects keep no state, freeze in a
    pause and look the same at any frame rate.
    """
    return (_SEEDS[(seed * 37 + index) % len(_SEEDS)] for index in range(count))


def ease_out(share: float) -> float:
    return 1 - (1 - min(max(share, 0), 1)) ** 3


class WorldCanvas:
    def __init__(self, surface: pygame.Surface, camera: Camera, seconds: float) -> None:
        self.surface = surface
        self.camera = camera
        self.seconds = seconds  # on the playout clock
        self.metre = camera.px_per_m
        self.up = Vector2(0, -self.metre)

    def at(self, x_mm: float, y_mm: float) -> Vector2:
        return Vector2(self.camera.to_screen(x_mm, y_mm))

    def sprite(
        self,
        name: str,
        tint: Tint,
        place: Vector2,
        size_m: float,
        angle_deg: float = 0,
        opacity: float = 1,
    ) -> None:
        if size_m > 0.05 and opacity > 0.02:
            image = sprite_cache.sprite(name, tint, size_m * self.metre, angle_deg)
            self.put(image, place, opacity)

    def decal(self, name: str, tint: Tint, place: Vector2, radius_m: float, opacity: float) -> None:
        """An image on the ground that keeps its size. It fades in a few steps."""
        size, alpha = round(2 * radius_m * self.metre), min(255, round(opacity * 4) * 64)
        if size > 2 and alpha > 0:
            image = sprite_cache.decal(name, tint, size, alpha)
            self.surface.blit(image, image.get_rect(center=place), None, pygame.BLEND_ALPHA_SDL2)

    def put(self, image: pygame.Surface, middle: Vector2, opacity: float = 1) -> None:
        if opacity < 1:
            image = image.copy()
            image.fill((255, 255, 255, int(255 * max(opacity, 0))), None, pygame.BLEND_RGBA_MULT)
        self.surface.blit(image, image.get_rect(center=middle))

    def glow(
        self, colour: Colour, place: Vector2, radius_m: float, strength: float, tall: float = 1
    ) -> None:
        if strength > 0.02:
            width = round(2 * radius_m * self.metre)
            image = sprite_cache.glow(colour, strength, width, round(width * tall))
            self.surface.blit(image, image.get_rect(center=place), None, pygame.BLEND_RGB_ADD)

    def soft_disc(self, colour: Colour, place: Vector2, radius_m: float, opacity: float) -> None:
        size = round(2 * radius_m * self.metre)
        if size > 2 and opacity > 0.02:
            self.put(sprite_cache.soft_disc(colour, int(255 * min(opacity, 1)), size), place)

    def aa_ring(self, colour: Colour, place: Vector2, radius_m: float, width_m: float) -> None:
        """A smooth ring, for one that keeps its size."""
        width = max(1, round(width_m * self.metre))
        image = sprite_cache.aa_ring(colour, round(radius_m * self.metre), width)
        self.surface.blit(image, image.get_rect(center=place), None, pygame.BLEND_ALPHA_SDL2)

    def ring(
        self, colour: Colour, place: Vector2, radius_m: float, width_m: float, opacity: float = 1
    ) -> None:
        """A quick ring, for one that grows or fades. As wide as its radius, it is a disc."""
        radius, width = round(radius_m * self.metre), max(1, round(width_m * self.metre))
        if opacity >= 1:
            pygame.draw.circle(self.surface, colour, place, radius, width)
        elif opacity > 0.02:
            sheet, width = _clear_sheet(self.surface.size), width if width < radius else 0
            box = pygame.draw.circle(sheet, (*colour, int(255 * opacity)), place, radius, width)
            self.surface.blit(sheet, box, box)
            pygame.draw.circle(sheet, _CLEAR, place, radius, width)

    def polygon(self, colour: Colour, corners: Sequence[Vector2], opacity: float) -> None:
        if opacity >= 1:
            pygame.draw.polygon(self.surface, colour, corners)
        elif opacity > 0.02:
            sheet = _clear_sheet(self.surface.size)
            box = pygame.draw.polygon(sheet, (*colour, int(255 * opacity)), corners)
            for part in _strips(box, corners) if box.height > 3 * _STRIP_PX else (box,):
                self.surface.blit(sheet, part, part)
            pygame.draw.polygon(sheet, _CLEAR, corners)

    def line(self, colour: Colour, points: Sequence[Vector2], width_m: float) -> None:
        width = max(1, round(width_m * self.metre))
        for index in range(1, len(points)):
            pygame.draw.aaline(self.surface, colour, points[index - 1], points[index], width)


def _strips(box: pygame.Rect, corners: Sequence[Vector2]) -> Iterator[pygame.Rect]:
    """Covers a polygon closely. The box around a long diagonal one is most of the window."""
    edges = list(zip(corners, (*corners[1:], corners[0]), strict=True))
    for top in range(box.top, box.bottom, _STRIP_PX):
        low, high = top - 1, top + _STRIP_PX + 1
        xs = [
            a.x + (b.x - a.x) * (min(max(y, low), high) - a.y) / (b.y - a.y)
            for a, b in edges
            if a.y != b.y and min(a.y, b.y) <= high and max(a.y, b.y) >= low
            for y in (a.y, b.y)
        ]
        yield box.clip(min(xs) - 2, top, max(xs) - min(xs) + 5, _STRIP_PX)


@lru_cache(maxsize=1)
def _clear_sheet(size: tuple[int, int]) -> pygame.Surface:
    """Translucent shapes are drawn here first. Whoever draws on it leaves it clear again."""
    return pygame.Surface(size, pygame.SRCALPHA)
