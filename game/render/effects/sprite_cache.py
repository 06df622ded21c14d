"""The effects' images. Each is rasterised at a few sizes, and the draw list scales and turns it."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
import pygame

from game.render import palette
from game.render.effects.styles import FOLDER, EffectStyle, Tint
from game.render.raster import load_svg
from game.render.sprite_store import Sprite, SpriteStore

_SIZES_PX = (16, 32, 64, 128, 256)  # a GPU shrinks an image cleanly only to half its size
_SOFT_PX = 96
_IN_ANY_STYLE = ("burst", "chevron", "slash", "smoke")  # drawn by impacts and warnings


def sprite(name: str, tint: Tint, size_px: float) -> pygame.Surface:
    """The image in the best size for showing it `size_px` across."""
    level = min(max(int(size_px - 1).bit_length() - 4, 0), len(_SIZES_PX) - 1)
    return _unpacked(name, tint, _SIZES_PX[level])


def warm(style: EffectStyle, tint: Tint) -> Iterator[None]:
    """Rasterises ahead the images that a style may need."""
    for name in sorted({*style.images(), *_IN_ANY_STYLE}):
        warm_image(name, tint)
        yield


def warm_image(name: str, tint: Tint) -> None:
    if not _store.is_stored((name, tint, _SIZES_PX[0])):
        for size_px in reversed(_SIZES_PX):
            _store.store((name, tint, size_px))


@cache
def glow() -> pygame.Surface:
    """A soft spot of white light on black, to be tinted and added to the picture."""
    image = pygame.Surface((_SOFT_PX, _SOFT_PX), depth=32)
    brightness = np.clip(1 - _radii(_SOFT_PX), 0, 1) ** 1.7 * 255
    pygame.surfarray.pixels3d(image)[:] = brightness[..., None]
    return image


@cache
def soft_disc() -> pygame.Surface:
    """A translucent white disc that is densest at its rim."""
    side = _SOFT_PX
    radii = _radii(side)
    image = pygame.Surface((side, side), pygame.SRCALPHA)
    image.fill("white")
    density = (0.3 + 0.7 * np.minimum(radii, 1) ** 4) * np.clip((1 - radii) * side / 2, 0, 1)
    pygame.surfarray.pixels_alpha(image)[:] = density * 255
    return image


@lru_cache(maxsize=600)
def _unpacked(name: str, tint: Tint, size_px: int) -> pygame.Surface:
    return _store.get((name, tint, size_px)).image


def _draw(key: tuple[str, Tint, int]) -> Sprite:
    name, tint, size_px = key
    if size_px < _SIZES_PX[-1]:
        largest = _store.get((name, tint, _SIZES_PX[-1])).image
        return Sprite(pygame.transform.smoothscale(largest, (size_px, size_px)))
    shade = palette.mix(tint.colour, palette.INK, 0.62)
    markup = _markup(name)
    for slot, colour in (("#ff0000", tint.colour), ("#00ff00", tint.light), ("#0000ff", shade)):
        markup = markup.replace(slot, palette.to_hex(colour).upper())
    return Sprite(load_svg(markup.encode(), (size_px, size_px)))


@cache
def _markup(name: str) -> str:
    return (FOLDER / f"{name}.svg").read_text(encoding="utf-8-sig")


def _radii(side_px: int) -> np.typing.NDArray[np.float64]:
    axis = np.linspace(-1, 1, side_px)
    return np.hypot(axis[:, None], axis[None, :])


_store = SpriteStore("effect", _draw, keep=2)
