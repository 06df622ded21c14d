"""Rasterises each image once. All are kept compressed in the image cache, and the recently used
ones as surfaces too: unpacking an image takes about a fiftieth of the time of drawing it."""

import contextlib
import struct
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

import lz4.frame
import numpy as np
import pygame
from pygame import Surface

from game.render import mod_art
from game.render.image_cache import IMAGE_CACHE
from game.render.raster import opaque_surface

Key = TypeVar("Key", bound=Hashable)

# After the pixels, which are then aligned.
_TRAILER = struct.Struct("<HHhh?")  # size, anchor, and whether the image has an alpha channel


class Sprite(NamedTuple):
    image: Surface
    anchor: tuple[int, int] = (0, 0)  # the pixel of the image that stands on the unit's position


class SpriteStore(Generic[Key]):
    """`draw` must depend only on its key, the art and the code in `game.render`. The cache knows
    an image by `name` and the key's `repr`. `keep` images stay unpacked. If a mod can replace the
    art, `mod_hash` gives the hash of the mod's SVG for a key."""

    def __init__(
        self,
        name: str,
        draw: Callable[[Key], Sprite],
        keep: int,
        mod_hash: Callable[[Key], str] | None = None,
    ) -> None:
        self._name = name
        self._draw = draw
        self.keep = keep
        self._unpacked: OrderedDict[Key, Sprite] = OrderedDict()
        self._mod_hash = mod_hash
        if mod_hash:
            mod_art.on_change(self._unpacked.clear)

    def get(self, key: Key) -> Sprite:
        if sprite := self.peek(key):
            return sprite
        sprite = self._unpacked[key] = self.read(key)
        if len(self._unpacked) > self.keep:
            self._unpacked.popitem(last=False)
        return sprite

    def read(self, key: Key) -> Sprite:
        """Like `get`, but it is not kept unpacked."""
        return self._unpacked.get(key) or self._load(key) or self._rasterise(key)

    def peek(self, key: Key) -> Sprite | None:
        """Like `get`, but only if it is unpacked already."""
        if sprite := self._unpacked.get(key):
            self._unpacked.move_to_end(key)
        return sprite

    def is_stored(self, key: Key) -> bool:
        return self._cache_key(key) in IMAGE_CACHE

    def store(self, key: Key) -> None:
        """Makes sure that `get` will not have to draw it."""
        if not self.is_stored(key):
            self._rasterise(key)

    def keep_only(self, wanted: Callable[[Key], bool]) -> None:
        for key in [key for key in self._unpacked if not wanted(key)]:
            del self._unpacked[key]

    def _cache_key(self, key: Key) -> str:
        return f"{self._name} {key!r}{self._mod_hash(key) if self._mod_hash else ''}"

    def _rasterise(self, key: Key) -> Sprite:
        image, anchor = sprite = self._draw(key)
        translucent = bool(image.get_masks()[3])
        trailer = _TRAILER.pack(*image.size, *anchor, translucent)
        pixels = pygame.image.tobytes(image, "BGRA")
        packed = lz4.frame.compress(pixels + trailer, content_checksum=True)
        IMAGE_CACHE.put(self._cache_key(key), packed)
        return sprite

    def _load(self, key: Key) -> Sprite | None:
        if packed := IMAGE_CACHE.get(self._cache_key(key)):
            with contextlib.suppress(RuntimeError):  # damaged, so it is drawn again
                return _unpack(packed)
        return None


def _unpack(packed: bytes) -> Sprite:
    data = memoryview(lz4.frame.decompress(packed, return_bytearray=True))
    width, height, x, y, translucent = _TRAILER.unpack(data[-_TRAILER.size :])
    pixels = data[: -_TRAILER.size]
    if translucent:
        return Sprite(pygame.image.frombuffer(pixels, (width, height), "BGRA"), (x, y))
    image = opaque_surface((width, height))
    pygame.surfarray.pixels2d(image).T[:] = np.frombuffer(pixels, np.uint32).reshape(height, width)
    return Sprite(image, (x, y))
