"""The patch of ground that an effect covers, in window pixels."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVarTuple

from pygame import Vector2

from game.logic.model.scene import Point, Shape
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.effects.canvas import WorldCanvas
from game.render.palette import INK, Colour, mix

Shown = TypeVarTuple("Shown")

_ROUND = Shape.CIRCLE, Shape.MISSILE
_RIM_M = 0.15  # how far beyond a circle its outline may reach
_ARC_STEPS = 6
_BAND_M = 1.15  # from one band of a line or a cone to the next
_MOST_BANDS = 10


class Patch(NamedTuple):
    """In millimetres, with the meanings that Shape gives."""

    shape: Shape
    start: Point
    end: Point
    radius_mm: int


class Footprint:
    def __init__(self, canvas: WorldCanvas, patch: Patch) -> None:
        self._canvas = canvas
        self.shape = patch.shape
        self.round = patch.shape in _ROUND
        self.start = canvas.at(*patch.start)
        self.radius_m = patch.radius_mm / 1000
        way = Vector2(patch.end) - patch.start
        self.length_m = way.length() / 1000
        self.angle_deg = way.as_polar()[1]
        self.ahead = Vector2(canvas.metre, 0).rotate(self.angle_deg)  # one metre long
        self.aside = self.ahead.rotate(90)

    @property
    def area_m2(self) -> float:
        if self.round:
            return math.pi * self.radius_m**2
        return self.radius_m * self.length_m * (2 if self.shape == Shape.LINE else 1)

    def place_at(self, heading: Vector2, share: float) -> Vector2:
        """A place inside, `share` of the way out. Uniform shares cover the area evenly."""
        if self.round:
            return self.start + heading * (self._canvas.metre * self.radius_m * math.sqrt(share))
        if self.shape == Shape.CONE:
            return self._on_arc(math.sqrt(share), heading.x * 0.85)
        aside = self.aside * (self.radius_m * heading.x * 0.8)
        return self.start + self.ahead * self.length_m * share + aside

    def arc(self, reach: float) -> list[Vector2]:
        """The front of a line or a cone, a share of the way out. A line's is an arrowhead."""
        if self.shape == Shape.CONE:
            steps = range(_ARC_STEPS + 1)
            return [self._on_arc(reach, 2 * step / _ARC_STEPS - 1) for step in steps]
        along_m, side = self.length_m * reach, self.aside * self.radius_m
        base = self.start + self.ahead * max(0, along_m - self.radius_m * 0.5)
        return [base - side, self.start + self.ahead * along_m, base + side]

    def draw_static(
        self, paint: Callable[[WorldCanvas, "Footprint", *Shown], None], *shown: *Shown
    ) -> None:
        """Shows `paint(canvas, self, *shown)`, which must depend on nothing but its arguments.
        A circle's is listed once, as a group that a back end can keep as one image."""
        if not self.round:
            paint(self._canvas, self, *shown)
            return
        picture = _static_circle(self._canvas.metre, self.radius_m, paint, shown)
        half = picture.size[0] // 2
        self._canvas.frame.include(picture, (self.start.x - half, self.start.y - half), static=True)

    def shade(self, colour: Colour, opacity: float, lit: float = 0) -> None:
        """A circle glows toward its rim. A line or a cone has bands that grow stronger toward its
        end, and those within the share `lit` of its length are brighter."""
        if self.round:
            self._canvas.halo(colour, self.start, self.radius_m, opacity)
            return
        ground = self.arc(0) + self.arc(1)[::-1]
        self._canvas.polygon(mix(colour, INK, 0.55), ground, opacity * 0.35)
        count = min(max(round(self.length_m / _BAND_M), 4), _MOST_BANDS)
        for index in range(count):
            far = (index + 1) / count
            band = self.arc(far) + self.arc(far - (0.15 + 0.25 * far) / count)[::-1]
            brightness = 0.3 + 0.15 * far + 0.5 * min(max(lit * count - index, 0), 1)
            self._canvas.polygon(colour, band, opacity * brightness)

    def outline(self, colour: Colour, width_m: float) -> None:
        """A line stays open toward its caster."""
        if self.round:
            self._canvas.ring(colour, self.start, self.radius_m + width_m / 2, width_m)
        elif self.shape == Shape.CONE:
            self._canvas.line(colour, [self.start, *self.arc(1), self.start], width_m)
        else:
            # Its point lies beyond the end, so that all that it hits is inside.
            near, tip = self.arc(0), self.arc(1 + self.radius_m * 0.5 / (self.length_m or 1))
            self._canvas.line(colour, [near[0], *tip, near[-1]], width_m)

    def _on_arc(self, reach: float, side: float) -> Vector2:
        half_angle = math.atan2(self.radius_m, self.length_m)
        return self.start + self.ahead.rotate_rad(half_angle * side) * self.length_m * reach


@lru_cache(maxsize=32)
def _static_circle(
    metre: int, radius_m: float, paint: Callable[..., None], shown: tuple[object, ...]
) -> DrawList:
    side = 2 * math.ceil((radius_m + _RIM_M) * metre)
    canvas = WorldCanvas(DrawList((side, side)), Camera((side, side), px_per_m=metre), 0)
    middle = round(canvas.camera.x), round(canvas.camera.y)
    circle = Patch(Shape.CIRCLE, middle, middle, round(radius_m * 1000))
    paint(canvas, Footprint(canvas, circle), *shown)
    return canvas.frame


def shows(canvas: WorldCanvas, patch: Patch) -> bool:
    """Whether any of it, or of what it throws into the air, may be in the window."""
    (x, y), (to_x, to_y) = patch.start, patch.start if patch.shape == Shape.CIRCLE else patch.end
    reach_mm = math.hypot(to_x - x, to_y - y) / 2 + patch.radius_mm + 2500
    return canvas.camera.shows((x + to_x) / 2, (y + to_y) / 2, reach_mm)
