"""The ground under the camera, from tiles that are painted just before they are needed.

The whole map at 1080p would take 270 MB, so only the tiles around the window are kept. A frame
paints a bounded number. After a jump of the camera the rest show blurred for a few frames.
"""

from collections.abc import Iterator
from functools import lru_cache

import pygame

from game.logic.map.terrain import Terrain
from game.render import palette
from game.render.camera import Camera
from game.render.terrain.fields import MARGIN_M, Fields
from game.render.terrain.painter import TILE_M, Tile, TilePainter
from game.render.terrain.scenery import prop_image
from game.render.terrain.water import Water

_OVERVIEW_PX_PER_M = 8
_URGENT_PX = 400_000  # of tiles in the window that one frame may paint: six at 1080p
_AHEAD_M = 1.5  # beyond the window, a tile a frame is painted before it is needed
_KEPT_BYTES = 24_000_000  # but never fewer tiles than that


class Ground:
    """`preparing` does the slow first work a step at a time, for a loading screen to drive."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._tiles: dict[Tile, pygame.Surface] = {}  # the least recently used first
        self._px_per_m = 0
        self._span = -MARGIN_M // TILE_M, (terrain.size_mm // 1000 + MARGIN_M) // TILE_M
        self.preparing = self._prepare()

    def _prepare(self) -> Iterator[None]:
        fields = Fields(self._terrain)
        yield from fields.survey()
        self._water = Water(fields)
        self._painter = TilePainter()
        yield from self._painter.prepare(fields)
        side = TILE_M * _OVERVIEW_PX_PER_M
        count = self._terrain.size_mm // 1000 // TILE_M
        self._overview = pygame.Surface((count * side, count * side), depth=32)
        for row in range(count):
            for column in range(count):
                tile = self._painter.paint((column, row), _OVERVIEW_PX_PER_M)
                self._overview.blit(tile, (column * side, row * side))
            yield

    def _finish_preparing(self) -> None:
        for _ in self.preparing:
            pass

    def warm(self, px_per_m: int) -> Iterator[None]:
        self._finish_preparing()
        for name, scale in sorted(self._painter.images):
            prop_image(name, scale, px_per_m)
            yield

    def minimap(self, side_px: int) -> pygame.Surface:
        self._finish_preparing()
        return pygame.transform.smoothscale(self._overview, (side_px, side_px))

    def update(self, camera: Camera, whole: bool) -> None:
        """Paints a few missing tiles, or with `whole` all in the window, and evicts old ones."""
        self._finish_preparing()
        if camera.px_per_m != self._px_per_m:
            self._px_per_m, whole = camera.px_per_m, True
            self._tiles.clear()
        side = TILE_M * camera.px_per_m
        shown, nearby = self._around(camera, 0), self._around(camera, _AHEAD_M)
        missing = [tile for tile in shown if tile not in self._tiles]
        if not missing:
            missing = [tile for tile in nearby if tile not in self._tiles][:1]
        elif not whole:
            middle = complex(camera.x, camera.y) / (TILE_M * 1000) - (0.5 + 0.5j)
            missing.sort(key=lambda tile: abs(complex(*tile) - middle))
            del missing[max(2, _URGENT_PX // side**2) :]
        for tile in missing:
            self._tiles[tile] = self._painter.paint(tile, camera.px_per_m)

        for tile in nearby:
            if tile in self._tiles:
                self._tiles[tile] = self._tiles.pop(tile)
        while len(self._tiles) > max(len(nearby), _KEPT_BYTES // (4 * side * side)):
            del self._tiles[next(iter(self._tiles))]

    def draw(self, surface: pygame.Surface, camera: Camera, seconds: float) -> None:
        side = TILE_M * camera.px_per_m
        for tile in self._around(camera, 0):
            corner = tile[0] * side - camera.left_px, tile[1] * side - camera.top_px
            surface.blit(self._tiles.get(tile) or self._blurred(tile, side), corner)
        self._water.draw(surface, camera, seconds)

    def _around(self, camera: Camera, margin_m: float) -> list[Tile]:
        side = TILE_M * camera.px_per_m
        margin, (first, end) = round(margin_m * camera.px_per_m), self._span
        columns, rows = (
            range(max((at - margin) // side, first), min((at + length + margin) // side + 1, end))
            for at, length in zip((camera.left_px, camera.top_px), camera.size, strict=True)
        )
        return [(column, row) for row in rows for column in columns]

    def _blurred(self, tile: Tile, side_px: int) -> pygame.Surface:
        small = TILE_M * _OVERVIEW_PX_PER_M
        patch = pygame.Surface((small + 1, small + 1), depth=32)
        patch.fill(palette.CANOPY)
        patch.blit(self._overview, (-tile[0] * small, -tile[1] * small))
        return pygame.transform.smoothscale(patch, (side_px, side_px))


@lru_cache(maxsize=1)
def ground_of(terrain: Terrain) -> Ground:
    """The ground never changes, so a rematch or a replay on the same map uses it again."""
    return Ground(terrain)
