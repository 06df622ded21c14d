"""Keeps the lit ground between frames, for the surface back end."""

import numpy as np
from pygame import BLEND_RGB_MULT, Rect, Surface, transform

from game.render.draw_list import NO_TINT, TileMap
from game.render.raster import opaque_surface


class TileBuffer:
    """A little more than a window of tiles, scaled and lit. It wraps around in both directions, so
    scrolling moves nothing, and a tile is painted again only when its image or its light changes.
    """

    def __init__(self) -> None:
        self._surface = Surface((0, 0))
        self._side = 0
        self._painted: dict[tuple[int, int], tuple[Surface, bytes]] = {}  # by slot

    def draw(self, target: Surface, item: TileMap, dx: int, dy: int) -> None:
        side, columns, rows = item.side, len(item.tiles[0]), len(item.tiles)
        width, height = self._surface.size
        if side != self._side or width < columns * side or height < rows * side:
            # As many as the window can show, however it lies on the grid.
            width, height = (
                side * max(count, (length - 2) // side + 2)
                for count, length in zip((columns, rows), target.get_clip().size, strict=True)
            )
            self._surface, self._side, self._painted = opaque_surface((width, height)), side, {}
        self._update(item)
        outer = target.get_clip()
        target.set_clip(outer.clip(item.x + dx, item.y + dy, columns * side, rows * side))
        x, y = item.x + dx - item.column * side % width, item.y + dy - item.row * side % height
        corners = (x, y), (x + width, y), (x, y + height), (x + width, y + height)
        target.fblits([(self._surface, corner) for corner in corners])
        target.set_clip(outer)

    def _update(self, item: TileMap) -> None:
        side, light, (width, height) = item.side, item.light, self._surface.size
        steps = (light.height - 1) // len(item.tiles)
        pitch, shape = (
            light.get_pitch(),
            (len(item.tiles), len(item.tiles[0]), steps + 1, steps + 1),
        )
        strides = steps * pitch, steps * 4, pitch, 4  # each tile's samples, one tile after another
        lights = np.ndarray(shape, np.uint32, light.get_buffer().raw, 0, strides).tobytes()
        start, length = 0, 4 * (steps + 1) ** 2
        for row, tiles in enumerate(item.tiles):
            y = (item.row + row) * side % height
            for column, tile in enumerate(tiles):
                slot = (item.column + column) * side % width, y
                wanted = tile, lights[start : start + length]
                start += length
                if self._painted.get(slot) != wanted:
                    self._painted[slot] = wanted
                    area = Rect(column * steps, row * steps, steps + 1, steps + 1)
                    even = wanted[1] == wanted[1][:4] * (length // 4)
                    self._paint(Rect(slot, (side, side)), tile, light.subsurface(area), even)

    def _paint(self, slot: Rect, tile: Surface, light: Surface, even: bool) -> None:
        if tile.size != slot.size:
            tile = transform.smoothscale(tile, slot.size, opaque_surface(slot.size))
        if not even:
            transform.smoothscale(light, slot.size, self._surface.subsurface(slot))
            self._surface.blit(tile, slot, None, BLEND_RGB_MULT)
            return
        self._surface.blit(tile, slot)
        if (colour := light.get_at((0, 0))[:3]) != NO_TINT:
            self._surface.fill(colour, slot, BLEND_RGB_MULT)
