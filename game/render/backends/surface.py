"""Runs a draw list on the CPU, with pygame's blits and shapes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pygame
from pygame import BLEND_PREMULTIPLIED, BLEND_RGB_ADD, Rect, Surface, draw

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
        # Translucent shapes are drawn here first. Whoever draws on it leaves it clear again.
        self._sheet = Surface((0, 0), pygame.SRCALPHA)

    def paint(self, frame: DrawList, target: Surface) -> None:
        if self._sheet.size != target.size:
            self._sheet = Surface(target.size, pygame.SRCALPHA)
        for image in frame.changed:
            self._variants.forget(image)
        self._last_flattened, self._flattened, self._flattening = self._flattened, {}, False
        self._tile_maps = 0
        self._run(frame.items, target, 0, 0, OPAQUE)
        self._variants.end_frame(target.width * target.height)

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
        items, rect = item.items, item.rect.move(dx, dy)
        # A group inside one that is being flattened is painted only once anyway.
        if item.static and len(items) > 1 and not self._flattening:
            key = id(items), alpha
            kept = self._last_flattened.get(key) or self._flattened.get(key)
            self._flattened[key] = kept = kept or (items, self._flatten(items, rect.size, alpha))
            target.blit(kept[1], rect, None, BLEND_PREMULTIPLIED)
        elif items and (inner := (outer := target.get_clip()).clip(rect)):
            target.set_clip(inner)
            self._run(items, target, rect.x, rect.y, alpha)
            target.set_clip(outer)

    def _flatten(self, items: Sequence[Item], size: tuple[int, int], alpha: int) -> Surface:
        image = Surface(size, pygame.SRCALPHA)
        image.fill(_NEARLY_CLEAR, None, pygame.BLEND_RGBA_ADD)
        self._flattening = True
        self._run(items, image, 0, 0, alpha)
        self._flattening = False
        return image

    def _polygon(self, target: Surface, item: Polygon, dx: int, dy: int, alpha: int) -> None:
        corners = [(x + dx, y + dy) for x, y in item.corners]
        if alpha == OPAQUE:
            draw.polygon(target, item.colour, corners)
            return
        box = draw.polygon(self._sheet, (*item.colour, alpha), corners)
        for part in _polygon_strips(box, corners) if box.height > 3 * _STRIP_PX else (box,):
            target.blit(self._sheet, part, part)
        draw.polygon(self._sheet, _CLEAR, corners)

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
        box = draw.circle(self._sheet, (*item.colour, alpha), middle, radius, width)
        for part in _ring_parts(box, middle, radius - item.width):
            target.blit(self._sheet, part, part)
        draw.circle(self._sheet, _CLEAR, middle, radius, width)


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


def _polygon_strips(box: Rect, corners: Sequence[tuple[float, float]]) -> Iterator[Rect]:
    """Covers a polygon closely. The box around a long diagonal one is most of the window."""
    edges = list(zip(corners, (*corners[1:], corners[0]), strict=True))
    for top in range(box.top, box.bottom, _STRIP_PX):
        low, high = top - 1, top + _STRIP_PX + 1
        xs = [
            ax + (bx - ax) * (min(max(y, low), high) - ay) / (by - ay)
            for (ax, ay), (bx, by) in edges
            if ay != by and min(ay, by) <= high and max(ay, by) >= low
            for y in (ay, by)
        ]
        if xs:
            yield box.clip(min(xs) - 2, top, max(xs) - min(xs) + 5, _STRIP_PX)


def _ring_parts(box: Rect, middle: tuple[int, int], hole_radius: int) -> list[Rect]:
    """Covers a ring's box, less the square that fits in its hole."""
    half = int(hole_radius * 0.7) - 1
    hole = box.clip(middle[0] - half, middle[1] - half, 2 * half, 2 * half)
    if half < _STRIP_PX // 2 or not hole:
        return [box]
    return [
        Rect(box.x, box.y, box.width, hole.top - box.top),
        Rect(box.x, hole.y, hole.left - box.left, hole.height),
        Rect(hole.right, hole.y, box.right - hole.right, hole.height),
        Rect(box.x, hole.bottom, box.width, box.bottom - hole.bottom),
    ]
