"""One frame's draw list, with the few primitives that all effects are made of.

Places are window pixels and sizes are metres, so an effect looks the same at every resolution.
"""

import math
import random
from collections.abc import Iterator, Sequence

import pygame
from pygame import Vector2

from game.render.camera import Camera
from game.render.draw_list import NO_TINT, Blend, DrawList, Place
from game.render.effects import gradients, sprite_cache
from game.render.effects.styles import Tint
from game.render.palette import Colour

CHEST_M = 0.75  # missiles fly and blows land this far above the ground
_LABEL_SCALE = 1.3
_QUIET_OPACITY = 0.68
# The surface back end keeps a copy of a light for each strength, so there are only a few.
_LIGHT_LEVELS = 5

_rng = random.Random(1)
_SEEDS = [(Vector2(1, 0).rotate(n * 137.5), _rng.random(), _rng.random()) for n in range(256)]
_SEEDS_TWICE = _SEEDS * 2


def particle_seeds(seed: int, count: int) -> Iterator[tuple[Vector2, float, float]]:
    """A direction and two shares for each particle.

    A particle's place follows from these and its age alone, so effects keep no state, freeze in a
    pause and look the same at any frame rate.
    """
    first = seed * 37 % len(_SEEDS)
    return iter(_SEEDS_TWICE[first : first + count])


def ease_out(share: float) -> float:
    return 1 - (1 - min(max(share, 0), 1)) ** 3


def label_metre(camera: Camera) -> int:
    """The pixels to a metre for bars, numbers and icons, which keep their size in a zoom."""
    return round(camera.art_px_per_m * _LABEL_SCALE)


class WorldCanvas:
    def __init__(self, frame: DrawList, camera: Camera, seconds: float, detail: float = 1) -> None:
        self.frame = frame
        self.camera = camera
        self.seconds = seconds  # on the playout clock
        self.detail = detail  # the share of an impact's particles that is drawn
        self.metre = camera.px_per_m
        self.label_metre = label_metre(camera)
        self.up = Vector2(0, -self.metre)

    def at(self, x_mm: float, y_mm: float) -> Vector2:
        return Vector2(self.camera.to_screen(x_mm, y_mm))

    def thinned(self, count: int) -> int:
        return math.ceil(count * self.detail)

    def quieter(self) -> "WorldCanvas":
        """A canvas on which all is fainter, at this point of the painting order."""
        inner = DrawList(self.frame.size, self.frame.on_gpu)
        self.frame.include(inner, (0, 0), _QUIET_OPACITY)
        return WorldCanvas(inner, self.camera, self.seconds)

    def sprite(
        self,
        name: str,
        tint: Tint,
        place: Place,
        size_m: float,
        angle_deg: float = 0,
        opacity: float = 1,
        wide: float = 1,
        tall: float = 1,
    ) -> None:
        """`wide` and `tall` squeeze the image before it is turned."""
        if size_m > 0.08 and opacity > 0.04:
            size = size_m * self.metre
            image = sprite_cache.sprite(name, tint, size)
            self.frame.sprite(image, place, size * wide, size * tall, angle_deg, opacity)

    def decal(self, name: str, tint: Tint, place: Vector2, radius_m: float, opacity: float) -> None:
        """An image on the ground that keeps its size, and so fits its area exactly."""
        image = sprite_cache.sprite(name, tint, 2 * radius_m * self.metre)
        self._over_circle(image, NO_TINT, place, radius_m, opacity)

    def put(self, image: pygame.Surface, middle: Vector2, opacity: float = 1) -> None:
        """A cached image at its own size."""
        corner = middle.x - image.width // 2, middle.y - image.height // 2
        self.frame.image(image, corner, None, opacity)

    def glow(
        self, colour: Colour, place: Vector2, radius_m: float, strength: float, tall: float = 1
    ) -> None:
        size = 2 * radius_m * self.metre
        self._light(gradients.glow(), colour, place, size, size * tall, 0, strength)

    def trail(
        self, colour: Colour, head: Vector2, angle_deg: float, length_m: float, width_m: float
    ) -> None:
        """Light that fades away behind something that moves toward `angle_deg`."""
        length, width = length_m * self.metre, width_m * self.metre
        middle = head - Vector2(length * 0.42, 0).rotate(angle_deg)
        self._light(gradients.trail(), colour, middle, length, width, angle_deg, 1)

    def halo(self, colour: Colour, place: Vector2, radius_m: float, opacity: float) -> None:
        """Light along the inside of a circle that keeps its size."""
        self._over_circle(gradients.halo(), colour, place, radius_m, opacity)

    def wave(self, colour: Colour, place: Vector2, radius_m: float, opacity: float) -> None:
        """A ring that grows. Use few colours: the surface back end keeps each at every size."""
        size = 2 * radius_m * self.metre
        self.frame.sprite(gradients.shock(), place, size, size, 0, opacity, colour)

    def rays(self, colour: Colour, place: Vector2, radius_m: float, opacity: float) -> None:
        self._over_circle(gradients.rays(), colour, place, radius_m, opacity)

    def ring(
        self, colour: Colour, place: Vector2, radius_m: float, width_m: float, opacity: float = 1
    ) -> None:
        """As wide as its radius, it is a disc."""
        if opacity > 0.02:
            self.frame.ring(place, radius_m * self.metre, width_m * self.metre, colour, opacity)

    def polygon(self, colour: Colour, corners: Sequence[Vector2], opacity: float) -> None:
        if opacity > 0.02:
            self.frame.polygon(corners, colour, opacity)

    def line(self, colour: Colour, points: Sequence[Vector2], width_m: float) -> None:
        self.frame.line(points, colour, width_m * self.metre)

    def _over_circle(
        self, image: pygame.Surface, tint: Colour, place: Vector2, radius_m: float, opacity: float
    ) -> None:
        if opacity > 0.04:
            size = round(2 * radius_m * self.metre)
            corner = place.x - size // 2, place.y - size // 2
            self.frame.image(image, corner, (size, size), opacity, tint)

    def _light(
        self,
        image: pygame.Surface,
        colour: Colour,
        place: Vector2,
        width: float,
        height: float,
        angle_deg: float,
        strength: float,
    ) -> None:
        level = math.floor(strength * _LIGHT_LEVELS + 0.5) / _LIGHT_LEVELS
        self.frame.sprite(image, place, width, height, angle_deg, level, colour, False, Blend.ADD)
