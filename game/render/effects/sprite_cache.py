"""A cache of tinted, rotated and scaled images for effects. The surfaces are shared."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
import pygame

from game.render import palette
from game.render.effects.styles import FOLDER, EffectStyle, Tint
from game.render.palette import Colour
from game.render.raster import load_svg

_MASTER_SIZES_PX = (32, 64, 128, 256)
_PARTICLE_PX = 56  # smaller images are many, and coarser steps of angle do not show in them
_SOFT_PX = 96
_GLOW_LEVELS = 12


def sprite(name: str, tint: Tint, size_px: float, angle_deg: float = 0) -> pygame.Surface:
    """An image about `size_px` across before it is turned clockwise.

    Sizes and angles go in steps, so that nearly every call is answered from a cache.
    """
    if size_px < _PARTICLE_PX:
        return _particle(name, tint, max(2, int(size_px) & ~1), round(angle_deg / 15) * 15 % 360)
    return _missile(name, tint, int(size_px) & ~3, round(angle_deg / 4) * 4 % 360)


@lru_cache(maxsize=24)
def decal(name: str, tint: Tint, size_px: int, alpha: int) -> pygame.Surface:
    """A large, mostly empty image for the ground, run-length coded like `aa_ring`."""
    faded = _master(name, tint, _MASTER_SIZES_PX[-1]).copy()
    faded.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    image = pygame.transform.smoothscale(faded, (size_px, size_px))
    image.set_alpha(255, pygame.RLEACCEL)
    return image


def warm(style: EffectStyle, tint: Tint) -> Iterator[None]:
    """Rasterises ahead the images that a style is sure to need."""
    for name in {style.decal, style.scar} - {""}:
        _master(name, tint, _MASTER_SIZES_PX[-1])
        yield
    for name in {style.particle, style.sprout, style.mark} - {""}:
        for size_px in _MASTER_SIZES_PX[:2]:
            _master(name, tint, size_px)
    yield


@lru_cache(maxsize=768)
def _master(name: str, tint: Tint, size_px: int) -> pygame.Surface:
    shade = palette.mix(tint.colour, palette.INK, 0.62)
    markup = _markup(name)
    for slot, colour in (("#ff0000", tint.colour), ("#00ff00", tint.light), ("#0000ff", shade)):
        markup = markup.replace(slot, palette.to_hex(colour).upper())
    return load_svg(markup.encode(), (size_px, size_px))


def glow(colour: Colour, strength: float, width_px: int, height_px: int) -> pygame.Surface:
    """A soft spot of light on black, to be added to the image."""
    small = _dimmed_glow(colour, min(_GLOW_LEVELS, round(strength * _GLOW_LEVELS)))
    # It is too soft for its pixels to show.
    return pygame.transform.scale(small, (width_px, height_px))


@lru_cache(maxsize=8)
def soft_disc(colour: Colour, alpha: int, size_px: int) -> pygame.Surface:
    """A translucent disc that is densest at its rim."""
    tinted = _rim_weighted().copy()
    tinted.fill((*colour, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return pygame.transform.smoothscale(tinted, (size_px, size_px))


@lru_cache(maxsize=48)
def aa_ring(colour: Colour, radius_px: int, width_px: int) -> pygame.Surface:
    """A smooth ring. Run-length coding makes its empty middle free to keep and to draw."""
    side = 2 * radius_px + 4
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    middle = side // 2, side // 2
    for radius in (radius_px, radius_px - width_px + 1):
        pygame.draw.aacircle(image, colour, middle, radius, 1)
    pygame.draw.circle(image, colour, middle, radius_px, width_px - 1 or -1)
    image.set_alpha(255, pygame.RLEACCEL)
    return image


@cache
def _markup(name: str) -> str:
    return (FOLDER / f"{name}.svg").read_text(encoding="utf-8-sig")


def _posed(name: str, tint: Tint, size_px: int, angle_deg: float) -> pygame.Surface:
    master_px = next((side for side in _MASTER_SIZES_PX if side >= size_px), _MASTER_SIZES_PX[-1])
    image = _master(name, tint, master_px)
    if not angle_deg:
        return pygame.transform.smoothscale(image, (size_px, size_px))
    return pygame.transform.rotozoom(image, -angle_deg, size_px / master_px)


_particle = lru_cache(maxsize=1536)(_posed)
_missile = lru_cache(maxsize=96)(_posed)


def _radii(side_px: int) -> np.typing.NDArray[np.float64]:
    axis = np.linspace(-1, 1, side_px)
    return np.hypot(axis[:, None], axis[None, :])


@cache
def _white_glow() -> pygame.Surface:
    image = pygame.Surface((_SOFT_PX, _SOFT_PX), depth=32)
    brightness = np.clip(1 - _radii(_SOFT_PX), 0, 1) ** 1.7 * 255
    pygame.surfarray.pixels3d(image)[:] = brightness[..., None]
    return image


@lru_cache(maxsize=96)
def _dimmed_glow(colour: Colour, level: int) -> pygame.Surface:
    image = _white_glow().copy()
    image.fill(palette.mix((0, 0, 0), colour, level / _GLOW_LEVELS), None, pygame.BLEND_RGB_MULT)
    return image


@cache
def _rim_weighted() -> pygame.Surface:
    side = _SOFT_PX
    radii = _radii(side)
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill("white")
    density = (0.3 + 0.7 * np.minimum(radii, 1) ** 4) * np.clip((1 - radii) * side / 2, 0, 1)
    pygame.surfarray.pixels_alpha(image)[:] = density * 255
    return image
