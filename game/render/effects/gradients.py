"""Soft white images that are computed rather than drawn, to be tinted and stretched."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pygame
from numpy.typing import NDArray

_SIDE_PX = 160
_AXIS = np.linspace(-1, 1, _SIDE_PX)
_X, _Y = _AXIS[:, None], _AXIS[None, :]


@cache
def glow() -> pygame.Surface:
    """A spot of light."""
    return _light(np.clip(1 - np.hypot(_X, _Y), 0, 1) ** 1.7)


@cache
def trail() -> pygame.Surface:
    """Light that is brightest at its right end, and narrows and fades toward its left."""
    along = (_X + 1) / 2
    across = np.clip(1 - abs(_Y) / (0.25 + 0.75 * along), 0, 1)
    return _light(across**1.1 * along**0.8 * np.clip((1 - along) * 9, 0, 1))


@cache
def halo() -> pygame.Surface:
    """Bright at the rim, with streaks that reach inward. The rest is dark, which sets off light."""
    radii = np.hypot(_X, _Y)
    rim = np.minimum(radii, 1) ** (22 - 18 * _streaks(1) ** 2)
    image = _mask((0.3 + 0.7 * rim) * np.clip((1 - radii) * _SIDE_PX / 2, 0, 1))
    pygame.surfarray.pixels3d(image)[:] = (70 + 185 * np.minimum(1, 2 * rim))[..., None]
    return image


@cache
def shock() -> pygame.Surface:
    """A thin ring of uneven strength, which trails streaks toward its middle."""
    radii, streaks = np.hypot(_X, _Y), _streaks(3)
    ring = np.minimum(radii, 1) ** (40 - 34 * streaks**2) * (0.6 + 0.4 * streaks)
    return _mask(ring * np.clip((1 - radii) * _SIDE_PX / 3, 0, 1))


@cache
def rays() -> pygame.Surface:
    """A bright middle with rays of uneven length."""
    reach = 0.42 + 0.58 * _streaks(2) ** 2
    return _mask(np.clip(1.25 * (1 - np.hypot(_X, _Y) / reach), 0, 1) ** 1.2)


def warm() -> Iterator[pygame.Surface]:
    return (image() for image in (glow, trail, halo, shock, rays))


def _streaks(seed: int) -> NDArray[np.float64]:
    """Noise from 0 to 1 that varies only with the angle."""
    knots = np.linspace(-np.pi, np.pi, 72, endpoint=False)
    levels = np.random.default_rng(seed).random(len(knots))
    return np.asarray(np.interp(np.arctan2(_Y, _X), knots, levels, period=2 * np.pi))


def _light(brightness: NDArray[np.float64]) -> pygame.Surface:
    """On black, to be added to the picture."""
    image = pygame.Surface(brightness.shape, depth=32)
    pygame.surfarray.pixels3d(image)[:] = brightness[..., None] * 255
    return image


def _mask(density: NDArray[np.float64]) -> pygame.Surface:
    image = pygame.Surface(density.shape, pygame.SRCALPHA)
    image.fill("white")
    pygame.surfarray.pixels_alpha(image)[:] = density * 255
    return image
