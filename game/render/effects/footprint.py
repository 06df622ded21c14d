"""The patch of ground that an effect covers, in window pixels."""

import math
from typing import NamedTuple

from pygame import Vector2

from game.logic.model.scene import Point, Shape
from game.render.effects.canvas import WorldCanvas
from game.render.palette import Colour

_ARC_STEPS = 10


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
        self.round = patch.shape in (Shape.CIRCLE, Shape.MISSILE)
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

    def corners(self, reach: float = 1) -> list[Vector2]:
        """The outline of a line or a cone, out to a share of its length."""
        if self.shape == Shape.CONE:
            return [self.start, *self.arc(reach)]
        tip, side = self.start + self.ahead * self.length_m * reach, self.aside * self.radius_m
        return [self.start - side, tip - side, tip + side, self.start + side]

    def arc(self, reach: float) -> list[Vector2]:
        return [self._on_arc(reach, 2 * step / _ARC_STEPS - 1) for step in range(_ARC_STEPS + 1)]

    def shade(self, colour: Colour, opacity: float) -> None:
        """A steady tint. For one that changes from frame to frame, `fill` is quicker."""
        if self.round:
            self._canvas.soft_disc(colour, self.start, self.radius_m, opacity * 1.7)
        else:
            self.fill(colour, opacity)

    def fill(self, colour: Colour, opacity: float, reach: float = 1) -> None:
        if self.round:
            self._canvas.ring(colour, self.start, self.radius_m * reach, self.radius_m, opacity)
        else:
            self._canvas.polygon(colour, self.corners(reach), opacity)

    def outline(self, colour: Colour, width_m: float) -> None:
        if self.round:
            self._canvas.ring(colour, self.start, self.radius_m + width_m / 2, width_m)
        else:
            corners = self.corners()
            self._canvas.line(colour, [*corners, corners[0]], width_m)

    def _on_arc(self, reach: float, side: float) -> Vector2:
        half_angle = math.atan2(self.radius_m, self.length_m)
        return self.start + self.ahead.rotate_rad(half_angle * side) * self.length_m * reach


def shows(canvas: WorldCanvas, patch: Patch) -> bool:
    """Whether any of it, or of what it throws into the air, may be in the window."""
    (x, y), (to_x, to_y) = patch.start, patch.start if patch.shape == Shape.CIRCLE else patch.end
    reach_mm = math.hypot(to_x - x, to_y - y) / 2 + patch.radius_mm + 2500
    return canvas.camera.shows((x + to_x) / 2, (y + to_y) / 2, reach_mm)
