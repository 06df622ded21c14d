"""The effects' images. Each is rasterised at a few sizes, and the draw list scales and turns it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial

import numpy as np
import pygame

from game.render import palette
from game.render.effects.styles import FOLDER, EffectStyle, Tint
from game.render.raster import load_svg
from game.render.sprite_store import Sprite, SpriteStore

_SIZES_PX = (16, 32, 64, 128, 256)  # a GPU shrinks an image cleanly only to half its size
_KEPT = (256, 256, 128, 32, 12)  # unpacked, of each size: 9 MB in all
_PARTICLE_M = 0.6
_STREAK_M = 0.9
_LEVELS = [bisect_left(_SIZES_PX, size_px) for size_px in range(_SIZES_PX[-1] + 1)]
_GLOW_PX = 64
_IN_ANY_STYLE = ("burst", "billow", "smoke", "streak", "swoosh")  # drawn by impacts


def sprite(name: str, tint: Tint, size_px: float) -> pygame.Surface:
    """The image in the best size for showing it `size_px` across."""
    return _UNPACKED[_level(size_px)](name, tint)


def warm(style: EffectStyle, tint: Tint) -> Iterator[None]:
    """Rasterises ahead the images that a style may need."""
    for name in sorted({*style.images(), *_IN_ANY_STYLE}):
        warm_image(name, tint)
        yield


def unpack(styles: Iterable[tuple[EffectStyle, Tint]], px_per_m: int) -> Iterator[pygame.Surface]:
    """Drops what an earlier match used, and unpacks these styles' small images, of which one
    impact needs several at once. The large ones are unpacked when they are first shown."""
    for unpacked in _UNPACKED:
        unpacked.cache_clear()
    for style, tint in styles:
        shrinking = (
            (style.particle, _PARTICLE_M),
            (style.debris, _PARTICLE_M),
            ("streak", _STREAK_M),
        )
        for name, size_m in shrinking:
            for level in range(_level(size_m * px_per_m) + 1 if name else 0):
                yield _UNPACKED[level](name, tint)
        yield sprite(style.mark, tint, style.mark_m * px_per_m * (0.5 if style.faint else 1))


def warm_image(name: str, tint: Tint) -> None:
    for size_px in reversed(_SIZES_PX):
        _store.store((name, tint, size_px))


def _level(size_px: float) -> int:
    return _LEVELS[int(size_px) if size_px < _SIZES_PX[-1] else -1]


def _unpack(size_px: int, name: str, tint: Tint) -> pygame.Surface:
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
    image = load_svg(markup.encode(), (size_px, size_px))
    return Sprite(_glowing(image, tint.colour) if "data-glow" in markup else image)


@cache
def _markup(name: str) -> str:
    return (FOLDER / f"{name}.svg").read_text(encoding="utf-8-sig")


def _glowing(image: pygame.Surface, colour: palette.Colour) -> pygame.Surface:
    """The image over a blurred copy of itself, which looks like its own light."""
    small = pygame.transform.smoothscale(image, (_GLOW_PX, _GLOW_PX))
    alpha = pygame.surfarray.array_alpha(pygame.transform.gaussian_blur(small, 3))
    edge = np.minimum(1, np.minimum(np.arange(_GLOW_PX), np.arange(_GLOW_PX)[::-1]) / 3)
    small.fill(colour)
    pygame.surfarray.pixels_alpha(small)[:] = np.minimum(alpha * 2.0, 190) * np.outer(edge, edge)
    glowing = pygame.transform.smoothscale(small, image.size)
    glowing.blit(image)
    return glowing


_store = SpriteStore("effect", _draw, keep=2)
_UNPACKED = [
    lru_cache(kept)(partial(_unpack, size_px))
    for size_px, kept in zip(_SIZES_PX, _KEPT, strict=True)
]
