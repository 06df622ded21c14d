"""Runs a draw list on the CPU, with pygame's blits and shapes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pygame
from pygame import BLEND_PREMULTIPLIED, BLEND_RGB_ADD, Surface, draw

from game.render.backends.interface import BackendName
from game.render.backends.tile_buffer import TileBuffer
from game.render.backends.variants import Variants
from game.render.draw_list import (
    NO_TINT,
    OPAQUE,
    Blit,
    DrawList,
    Fill,
    Group,
    Item,
    Polygon,
    Polyline,
    Ring,
    TileMap,
)

_CLEAR = (0, 0, 0, 0)
_STRIP_PX = 64
_FLATTENED_SHARE = 0.2  # of the window: a larger group, such as the shop, would take a long frame
# pygame's blend gives premultiplied colours on a dark surface, but only copies onto a clear pixel.
_NEARLY_CLEAR = (0, 0, 0, 1)

# By the id of a group's items, which must therefore be kept alive, and its alpha.
_Flattened = dict[tuple[int, int], tuple[list[Item], Surface]]


class SurfaceBackend:
    name: BackendName = "surface"

    def __init__(self, window: pygame.Window) -> None:
        self._window = window
        self._painter = SurfacePainter()

    @property
    def size(self) -> tuple[int, int]:
        return self._window.get_surface().size

    def draw(self, frame: DrawList) -> None:
        self._painter.paint(frame, self._window.get_surface())

    def read(self) -> Surface:
        return self._window.get_surface().copy()

    def present(self) -> None:
        self._window.flip()

    def close(self) -> None:
        """The window owns its surface."""


class SurfacePainter:
    """Paints draw lists on any opaque surface. Between frames it keeps transformed images, the
    lit ground, and an image of each static group."""

    def __init__(self) -> None:
        self._variants = Variants()
        self._flattened: _Flattened = {}
        self._last_flattened: _Flattened = {}
        self._flattening = False
        # One for each tile map of a frame, by its place among them.
        self._buffers: defaultdict[int, TileBuffer] = defaultdict(TileBuffer)
        self._tile_maps = 0
        # Translucent shapes are drawn here first, a strip at a time, and cleared again.
        self._sheet = Surface((0, 0), pygame.SRCALPHA)

    def paint(self, frame: DrawList, target: Surface) -> None:
        for image in frame.changed:
            self._variants.forget(image)
        self._last_flattened, self._flattened, self._flattening = self._flattened, {}, False
        self._tile_maps = 0
        self._run(frame.items, target, 0, 0, OPAQUE)
        self.end_frame(target.width * target.height)

    def flatten(self, items: Sequence[Item], size: tuple[int, int], alpha: int) -> Surface:
        """The items as one image, whose colours are premultiplied by its alpha."""
        image = Surface(size, pygame.SRCALPHA)
        image.fill(_NEARLY_CLEAR, None, pygame.BLEND_RGBA_ADD)
        self._flattening = True
        self._run(items, image, 0, 0, alpha)
        self._flattening = False
        return image

    def end_frame(self, window_pixels: int) -> None:
        self._variants.end_frame(window_pixels)

    def _run(self, items: Sequence[Item], target: Surface, dx: int, dy: int, fade: int) -> None:
        for item in items:
            if type(item) is Blit:
                image, x, y = item.image, item.x + dx, item.y + dy
                alpha = item.alpha if fade == OPAQUE else item.alpha * fade // OPAQUE
                if (
                    item.blend
                    or item.flip
                    or item.angle_deg
                    or item.tint != NO_TINT
                    or image.size != (item.width, item.height)
                ):
                    image = self._variants.get(item, alpha)
                    x += (item.width - image.width) // 2
                    y += (item.height - image.height) // 2
                if item.blend:
                    target.blit(image, (x, y), None, BLEND_RGB_ADD)
                elif alpha == OPAQUE:
                    target.blit(image, (x, y))
                else:
                    image.set_alpha(alpha)
                    target.blit(image, (x, y))
                    image.set_alpha(OPAQUE)
            elif type(item) is Fill:
                _fill(target, item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Group:
                self._group(target, item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Polygon:
                self._polygon(target, item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Ring:
                self._ring(target, item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Polyline:
                _polyline(target, item, dx, dy)
            elif type(item) is TileMap:
                self._buffers[self._tile_maps].draw(target, item, dx, dy)
                self._tile_maps += 1

    def _group(self, target: Surface, item: Group, dx: int, dy: int, alpha: int) -> None:
        items, rect = item.items, item.rect.move(dx, dy) if dx or dy else item.rect
        small = rect.w * rect.h <= _FLATTENED_SHARE * target.width * target.height
        # A group inside one that is being flattened is painted only once anyway.
        if item.static and len(items) > 1 and small and not self._flattening:
            key = id(items), alpha
            kept = self._last_flattened.get(key) or self._flattened.get(key)
            self._flattened[key] = kept = kept or (items, self.flatten(items, rect.size, alpha))
            target.blit(kept[1], rect, None, BLEND_PREMULTIPLIED)
        elif items and (inner := (outer := target.get_clip()).clip(rect)):
            target.set_clip(inner)
            self._run(items, target, rect.x, rect.y, alpha)
            target.set_clip(outer)

    def _polygon(self, target: Surface, item: Polygon, dx: int, dy: int, alpha: int) -> None:
        corners = [(int(x + dx), int(y + dy)) for x, y in item.corners]
        if alpha == OPAQUE:
            draw.polygon(target, item.colour, corners)
            return
        ys = [y for _, y in corners]
        for top, sheet in self._strips(target, min(ys), max(ys)):
            shifted = [(x, y - top) for x, y in corners]
            box = draw.polygon(sheet, (*item.colour, alpha), shifted)
            target.blit(sheet, (box.x, box.y + top), box)
            sheet.fill(_CLEAR, box, pygame.BLEND_RGBA_MIN)

    def _ring(self, target: Surface, item: Ring, dx: int, dy: int, alpha: int) -> None:
        middle, radius = (item.x + dx, item.y + dy), item.radius
        width = item.width if item.width < radius else 0
        if alpha == OPAQUE:
            # A wide `aacircle` blends every pixel, where only the two edges need it.
            for edge in {radius, radius - width + 1 if width else radius}:
                draw.aacircle(target, item.colour, middle, edge, 1)
            if width != 1:
                draw.circle(target, item.colour, middle, radius, width and width - 1)
            return
        x, y = middle
        for top, sheet in self._strips(target, y - radius, y + radius):
            box = draw.circle(sheet, (*item.colour, alpha), (x, y - top), radius, width)
            furthest = max(abs(top - y), abs(top + _STRIP_PX - y))
            hole = math.isqrt(max(0, (radius - item.width) ** 2 - furthest**2))  # half its width
            left = box.clip(x - radius, 0, radius - max(0, hole - 2), _STRIP_PX)
            for part in (left, box.clip(x + max(0, hole - 2), 0, radius + 1, _STRIP_PX)):
                target.blit(sheet, (part.x, part.y + top), part)
                sheet.fill(_CLEAR, part, pygame.BLEND_RGBA_MIN)

    def _strips(self, target: Surface, top: int, bottom: int) -> Iterator[tuple[int, Surface]]:
        """The sheet, and the row of `target` where it lies, for each strip between these rows.
        The box around a long diagonal shape is most of the window, and those of its strips are not.
        """
        if self._sheet.width < target.width:
            self._sheet = Surface((target.width, _STRIP_PX), pygame.SRCALPHA)
        clip = target.get_clip()
        for row in range(max(top, clip.top), min(bottom + 1, clip.bottom), _STRIP_PX):
            yield row, self._sheet


def _fill(target: Surface, item: Fill, dx: int, dy: int, alpha: int) -> None:
    # `Surface.fill` moves a rectangle that starts left of or above the surface, so clip it here.
    rect = target.get_clip().clip(item.x + dx, item.y + dy, item.width, item.height)
    if alpha == OPAQUE and not item.blend:
        target.fill(item.colour, rect)
    else:
        red, green, blue = (channel * alpha // OPAQUE for channel in item.colour)
        added = red, green, blue, 0 if item.blend else alpha
        for top in range(rect.top, rect.bottom, _STRIP_PX):  # which stays in the CPU's cache
            strip = rect.clip(rect.x, top, rect.width, _STRIP_PX)
            if not item.blend:
                target.fill((OPAQUE - alpha,) * 4, strip, pygame.BLEND_RGBA_MULT)
            target.fill(added, strip, pygame.BLEND_RGBA_ADD)


def _polyline(target: Surface, item: Polyline, dx: int, dy: int) -> None:
    for (ax, ay), (bx, by) in pairwise(item.points):
        if longer := max(abs(bx - ax), abs(by - ay)):
            # `aaline` measures a width along an axis, which makes a diagonal line thinner.
            width = round(item.width * math.hypot(bx - ax, by - ay) / longer)
            draw.aaline(target, item.colour, (ax + dx, ay + dy), (bx + dx, by + dy), width)
