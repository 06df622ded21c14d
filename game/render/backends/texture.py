"""Runs a draw list on the GPU, with SDL's renderer.

`pygame._sdl2.video` is marked experimental, so no other file uses it.
"""

import contextlib
import math
import time
import weakref
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import pygame
from pygame import Rect, Surface
from pygame._sdl2 import sdl2
from pygame._sdl2.video import SCALEQUALITY_LINEAR, Renderer, Texture

from game.render.backends import shape_images
from game.render.backends.interface import BackendName, DeviceError
from game.render.backends.surface import SurfacePainter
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

_BLEND_MODES = (pygame.BLENDMODE_BLEND, pygame.BLENDMODE_ADD)  # by Blend
_OVER = pygame.BLENDFACTOR_ONE, pygame.BLENDFACTOR_ONE_MINUS_SRC_ALPHA, pygame.BLENDOPERATION_ADD
_PREMULTIPLIED = Renderer.compose_custom_blend_mode(_OVER, _OVER)
# A static group becomes one texture if it has lasted this many frames, and has so many items in
# so few pixels that painting it once on the CPU pays. A frame does that for one group at most.
_FLATTEN_AGE, _FLATTEN_ITEMS, _FLATTEN_PIXELS = 12, 4, 100_000
_PROBE_PX = 512
_PROBE_ROUNDS, _PROBE_QUADS = 8, 16
# The CPU time that the probe may take. Windows counts it in steps of 16 ms.
_PROBE_CPU_S = 0.05


class _Uploaded:
    """A texture with the state that was last set on it, since setting costs as much as drawing."""

    __slots__ = ("alpha", "blend", "source", "texture", "tint")

    def __init__(self, texture: Texture, source: "weakref.ref[Surface]") -> None:
        self.texture, self.source = texture, source
        self.tint, self.alpha, self.blend = NO_TINT, OPAQUE, 0


class _Static:
    """A static group. Its items are kept alive, since it is known by their id."""

    __slots__ = ("age", "items", "texture")

    def __init__(self, items: Sequence[Item]) -> None:
        self.items, self.age = items, 0
        self.texture: Texture | None = None


class TextureBackend:
    """Every method raises DeviceError if the device fails."""

    name: BackendName = "texture"

    def __init__(self, window: pygame.Window, vsync: bool = True) -> None:
        self._uploaded: dict[int, _Uploaded] = {}  # by the id of a surface that is alive
        # Destroying a texture that this frame uses would make SDL send its queue early.
        self._unused: list[_Uploaded] = []
        self._rings: dict[shape_images.RingShape, Texture] = {}
        self._lines: dict[int, Texture] = {}
        self._statics: dict[int, _Static] = {}  # those of this frame
        self._last_statics: dict[int, _Static] = {}
        self._painter, self._may_flatten = SurfacePainter(), True
        with _device_errors():
            self._renderer = Renderer(window, accelerated=1, vsync=vsync)

    @property
    def size(self) -> tuple[int, int]:
        return self._renderer.get_viewport().size

    def is_emulated(self) -> bool:
        """Whether the driver draws on the CPU, which is several times slower than surfaces.

        SDL calls Mesa's llvmpipe and Windows's WARP accelerated, so this draws 34 million pixels
        and looks at the process's CPU time.
        """
        with _device_errors():
            image = Surface((_PROBE_PX, _PROBE_PX), pygame.SRCALPHA)
            image.fill((90, 60, 30, 128))
            texture, began_s = self._texture_of(image), 0.0
            for done in range(_PROBE_ROUNDS + 1):
                for _ in range(_PROBE_QUADS if done else 1):
                    texture.draw(None, image.get_rect(), 1)
                self._renderer.to_surface(area=Rect(0, 0, 1, 1))  # waits for the drawing
                if not done:  # the first round compiles shaders
                    began_s = time.process_time()
                elif time.process_time() - began_s > _PROBE_CPU_S:
                    return True
        return False

    def draw(self, frame: DrawList) -> None:
        renderer = self._renderer
        with _device_errors():
            if not self._rings:
                for shape in shape_images.ring_shapes():
                    self._rings[shape] = self._texture_of(shape_images.ring_quarter(shape))
            for image in frame.changed:
                if uploaded := self._uploaded.get(id(image)):
                    uploaded.texture.update(image)
            for image in frame.upcoming:
                if id(image) not in self._uploaded:
                    self._upload(image)
            renderer.draw_color = (0, 0, 0, OPAQUE)
            renderer.clear()
            self._last_statics, self._statics, self._may_flatten = self._statics, {}, True
            self._run(frame.items, Rect((0, 0), self.size), 0, 0, OPAQUE)
            self._painter.end_frame(10 * _FLATTEN_PIXELS)
            renderer.set_viewport(None)

    def read(self) -> Surface:
        with _device_errors():
            return self._renderer.to_surface()

    def present(self) -> None:
        with _device_errors():
            self._renderer.present()
        self._unused.clear()

    def close(self) -> None:
        """SDL's renderer goes with the last reference to it, and each texture holds one."""
        for textures in (self._uploaded, self._unused, self._rings, self._lines):
            textures.clear()
        self._statics, self._last_statics = {}, {}
        del self._renderer

    def _run(self, items: Sequence[Item], clip: Rect, dx: int, dy: int, fade: int) -> None:
        """SDL's viewport is `clip`, and the items' origin lies at (dx, dy) within it."""
        renderer, find = self._renderer, self._uploaded.get
        for item in items:
            if type(item) is Blit:
                uploaded = find(id(item.image)) or self._upload(item.image)
                texture = uploaded.texture
                alpha = item.alpha if fade == OPAQUE else item.alpha * fade // OPAQUE
                if alpha != uploaded.alpha:
                    texture.alpha = uploaded.alpha = alpha
                if item.tint != uploaded.tint:
                    texture.color = uploaded.tint = item.tint
                if item.blend != uploaded.blend:
                    texture.blend_mode, uploaded.blend = _BLEND_MODES[item.blend], item.blend
                box = item.x + dx, item.y + dy, item.width, item.height
                texture.draw(None, box, item.angle_deg, None, item.flip)
            elif type(item) is Fill:
                renderer.draw_blend_mode = _BLEND_MODES[item.blend]
                renderer.draw_color = (*item.colour, item.alpha * fade // OPAQUE)
                renderer.fill_rect((item.x + dx, item.y + dy, item.width, item.height))
            elif type(item) is Group:
                if item.static and fade == item.alpha == OPAQUE and (flat := self._flat(item)):
                    flat.draw(None, item.rect.move(dx, dy))
                    continue
                rect = item.rect.move(clip.x + dx, clip.y + dy)
                if item.items and (inner := clip.clip(rect)):
                    renderer.set_viewport(inner)
                    alpha = item.alpha * fade // OPAQUE
                    self._run(item.items, inner, rect.x - inner.x, rect.y - inner.y, alpha)
                    renderer.set_viewport(clip)
            elif type(item) is Polygon:
                self._polygon(item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Ring:
                self._ring(item, dx, dy, item.alpha * fade // OPAQUE)
            elif type(item) is Polyline:
                self._polyline(item, dx, dy)
            elif type(item) is TileMap:
                self._tile_map(item, dx, dy)

    def _flat(self, group: Group) -> Texture | None:
        key, items = id(group.items), group.items
        kept = self._statics[key] = self._last_statics.get(key) or _Static(items)
        if kept.texture is None:
            kept.age += 1
            due = kept.age >= _FLATTEN_AGE and self._may_flatten and len(items) >= _FLATTEN_ITEMS
            if due and 0 < group.rect.w * group.rect.h <= _FLATTEN_PIXELS:
                kept.texture = self._texture_of(
                    self._painter.flatten(items, group.rect.size, OPAQUE)
                )
                kept.texture.blend_mode, self._may_flatten = _PREMULTIPLIED, False
        return kept.texture

    def _polygon(self, item: Polygon, dx: int, dy: int, alpha: int) -> None:
        """A triangle strip, which takes corners from the two ends of the outline in turn."""
        renderer, corners = self._renderer, item.corners
        if dx or dy:
            corners = [(x + dx, y + dy) for x, y in corners]
        renderer.draw_blend_mode = pygame.BLENDMODE_BLEND
        renderer.draw_color = (*item.colour, alpha)
        low, high = 0, len(corners) - 1
        while high - low > 2:
            renderer.fill_quad(corners[low], corners[low + 1], corners[high - 1], corners[high])
            low, high = low + 1, high - 1
        if high - low == 2:
            renderer.fill_triangle(corners[low], corners[low + 1], corners[high])

    def _ring(self, item: Ring, dx: int, dy: int, alpha: int) -> None:
        x, y, radius = item.x + dx, item.y + dy, item.radius
        texture = self._rings[shape_images.ring_shape(radius, item.width)]
        texture.color, texture.alpha = item.colour, alpha
        for left in (False, True):
            for above in (False, True):
                box = x - left * radius, y - above * radius, radius, radius
                texture.draw(None, box, 0, None, left, above)

    def _polyline(self, item: Polyline, dx: int, dy: int) -> None:
        if item.width not in self._lines:
            self._lines[item.width] = self._texture_of(shape_images.line_section(item.width))
        texture, half = self._lines[item.width], item.width / 2 + 1
        texture.color = item.colour
        points = [(x + dx + 0.5, y + dy + 0.5) for x, y in item.points]  # the middles of pixels
        for (ax, ay), (bx, by) in pairwise(points):
            if length := math.hypot(bx - ax, by - ay):
                x, y = (ay - by) * half / length, (bx - ax) * half / length
                ends = (ax - x, ay - y), (bx - x, by - y), (bx + x, by + y), (ax + x, ay + y)
                texture.draw_quad(*ends)

    def _tile_map(self, item: TileMap, dx: int, dy: int) -> None:
        find, side, light = self._uploaded.get, item.side, item.light
        left, top = item.x + dx, item.y + dy
        for row, tiles in enumerate(item.tiles):
            for column, tile in enumerate(tiles):
                box = left + column * side, top + row * side, side, side
                (find(id(tile)) or self._upload(tile)).texture.draw(None, box)
        texture = (find(id(light)) or self._upload(light)).texture
        texture.blend_mode = pygame.BLENDMODE_MOD
        step = side * len(item.tiles) // (light.height - 1)
        box = left - step // 2, top - step // 2, light.width * step, light.height * step
        texture.draw(None, box)

    def _upload(self, image: Surface) -> _Uploaded:
        source = weakref.ref(image, partial(self._release, id(image)))
        uploaded = self._uploaded[id(image)] = _Uploaded(self._texture_of(image), source)
        return uploaded

    def _release(self, key: int, _: object) -> None:
        self._unused.append(self._uploaded.pop(key))

    def _texture_of(self, image: Surface) -> Texture:
        texture = Texture(self._renderer, image.size, scale_quality=SCALEQUALITY_LINEAR)
        texture.update(image)
        texture.blend_mode = pygame.BLENDMODE_BLEND
        return texture


@contextlib.contextmanager
def _device_errors() -> Iterator[None]:
    try:
        yield
    except (pygame.error, sdl2.error) as error:
        raise DeviceError(str(error)) from error
