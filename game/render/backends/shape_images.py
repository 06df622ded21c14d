"""White images from which the texture back end draws smooth rings and lines."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pygame

_RADII_PX = (8, 16, 32, 64, 128, 256, 512)
_WIDEST_AT_512 = 8  # the step of the widest ring that gets the largest image
_STEPS = 2  # of a ring's width, each time that it halves

RingShape = tuple[int, int]  # the image's radius, and the width's step: 0 is a disc


@lru_cache(maxsize=4096)
def ring_shape(radius_px: int, width_px: int) -> RingShape:
    """The nearest of `ring_shapes`."""
    step = round(_STEPS * math.log2(radius_px / width_px))
    radii = _RADII_PX if step >= _WIDEST_AT_512 else _RADII_PX[:-1]
    radius = next((radius for radius in radii if radius >= radius_px), radii[-1])
    return radius, min(step, _thinnest_step(radius))


def ring_shapes() -> Iterator[RingShape]:
    for radius in _RADII_PX:
        first = _WIDEST_AT_512 if radius == _RADII_PX[-1] else 0
        yield from ((radius, step) for step in range(first, _thinnest_step(radius) + 1))


def ring_quarter(shape: RingShape) -> pygame.Surface:
    """The lower right quarter, which takes a quarter of the memory."""
    radius, step = shape
    axis = np.arange(radius, dtype=np.float32) + 0.5
    distance = np.sqrt(axis[:, None] ** 2 + axis[None, :] ** 2)
    inside = radius + 0.5 - distance
    if step:
        inside = np.minimum(inside, distance + 0.5 - radius * (1 - 2 ** (-step / _STEPS)))
    image = pygame.Surface((radius, radius), pygame.SRCALPHA)
    image.fill("white")
    pygame.surfarray.pixels_alpha(image)[:] = np.clip(inside, 0, 1) * 255
    return image


def line_section(width_px: int) -> pygame.Surface:
    """A line's cross-section, with a clear pixel on each side for the filter to fade into."""
    image = pygame.Surface((1, width_px + 2), pygame.SRCALPHA)
    image.fill((255, 255, 255, 0))
    image.fill("white", (0, 1, 1, width_px))
    return image


def _thinnest_step(radius_px: int) -> int:
    return round(_STEPS * math.log2(radius_px))
