"""Screen shake: a short, small wobble of the camera after a heavy blow."""

import math
from typing import NamedTuple

from game.logic.model.scene import Point
from game.render.camera import Camera, Pixel

SHAKE_S = 0.32
_LARGEST_M = 0.13
_FELT_MM = 16_000  # from this far away, nothing is felt


class Shake(NamedTuple):
    at: Point
    strength: float  # from 0 to 1
    born_s: float


def shake_offset(shakes: list[Shake], camera: Camera, now_s: float) -> Pixel:
    """Only the strongest counts, so that a long fight does not shake more than one blow."""
    strength = 0.0
    for at, initial, born_s in shakes:
        nearness = min(1, 2 * (1 - math.dist(at, (camera.x, camera.y)) / _FELT_MM))
        strength = max(strength, initial * nearness * (1 - (now_s - born_s) / SHAKE_S) ** 2)
    size_px = strength * _LARGEST_M * camera.px_per_m
    return round(size_px * math.sin(now_s * 83)), round(size_px * math.cos(now_s * 67))
