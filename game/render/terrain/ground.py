"""The ground under the camera, from tiles that are unpacked just before they are needed.

The whole map at 1080p would take 190 MB, so only the tiles around the window are kept unpacked. A
frame unpacks a bounded number. After a jump of the camera the rest show blurred for a few frames.
"""

import hashlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import pygame

from game.logic.map.terrain import Terrain
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.sprite_store import Sprite, SpriteStore
from game.render.terrain.fields import MARGIN_M, Fields
from game.render.terrain.fog import Fog
from game.render.terrain.looks import look_of
from game.render.terrain.painter import TILE_M, Tile, TilePainter
from game.render.terrain.props import prop_image
from game.render.terrain.water import Water

_OVERVIEW_PX_PER_M = 6
_URGENT_PX = 600_000  # of tiles in the window that one frame may unpack: twenty at 1080p
_PAINT_COST = 5  # painting a tile takes about as long as unpacking and uploading this many
_AHEAD_M = 1.5  # beyond the window, a tile a frame is unpacked before it is needed
_KEPT_TILES = 135  # a 16:9 view with that margin has up to 126, and a wider one keeps more


class _Area(NamedTuple):
    """A rectangle of tiles at one scale."""

    columns: range
    rows: range
    px_per_m: int

    def tiles(self) -> list[Tile]:
        return [(column, row) for row in self.rows for column in self.columns]


class Ground:
    """`preparing` does the slow first work a step at a time, for a loading screen to drive."""

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        name = hashlib.blake2b(repr(terrain.spec).encode(), digest_size=8).hexdigest()
        self._tiles = SpriteStore(f"tile {name}", self._paint_tile, _KEPT_TILES)
        self._overviews = SpriteStore(f"overview {name}", self._paint_overview, 1)
        self._water = Water(name, self._surveyed)
        self._span = -MARGIN_M // TILE_M, (terrain.size_mm // 1000 + MARGIN_M) // TILE_M
        self._fields: Fields | None = None
        self._painter: TilePainter | None = None
        self._surveying = self._survey()
        self._overview_rows: list[pygame.Surface] = []
        self._blurred = lru_cache(_KEPT_TILES)(self._overview_patch)
        self._unpacked_area: _Area | None = None  # none of whose tiles is missing
        self._listed_area: _Area | None = None
        self._listed: list[list[pygame.Surface]] = []
        self.preparing = self._prepare()

    def warm(self, camera: Camera) -> Iterator[None]:
        """Stores every tile that this camera can show, the nearest first."""
        scale, size_mm = camera.art_px_per_m, self._terrain.size_mm
        whole = Camera(camera.size, size_mm, scale)
        tiles = self._around(whole, size_mm / 2000 + _AHEAD_M).tiles()
        for tile in _nearest_first(tiles, camera):
            if not self._tiles.is_stored((tile, scale)):
                yield from self._survey_steps()
                self._tiles.store((tile, scale))
            yield
        self._water.warm(scale)
        # They hold 60 MB, and only a new size of window needs them again.
        self._fields, self._painter, self._surveying = None, None, self._survey()
        prop_image.cache_clear()

    def update(self, camera: Camera, whole: bool, may_stall: bool = True) -> list[pygame.Surface]:
        """Unpacks a few missing tiles, or with `whole` all around the camera, and returns them.

        Without `may_stall`, only a few are painted even then, as that can take seconds.
        """
        for _ in self.preparing:
            pass
        scale, tiles = camera.art_px_per_m, self._tiles
        if (area := self._around(camera, _AHEAD_M)) == self._unpacked_area:
            return []
        tiles.keep = max(tiles.keep, len(area.columns) * len(area.rows))
        # Peeking marks a tile as used, so that loading another does not evict it.
        missing = [tile for tile in area.tiles() if not tiles.peek((tile, scale))]
        self._unpacked_area = None if missing else area
        if not missing:
            return []
        shown, self._listed_area = set(self._around(camera, 0).tiles()), None
        wanted = _nearest_first([tile for tile in missing if whole or tile in shown], camera)
        wanted = wanted or [min(missing, key=lambda tile: _outside_px(tile, camera))]
        budget, images = _URGENT_PX / (TILE_M * scale) ** 2, []
        for tile in wanted:
            stored = tiles.is_stored((tile, scale))
            free = whole and (stored or may_stall)
            if not (stored or free or self._painter):
                next(self._surveying, None)
                break
            images.append(tiles.get((tile, scale)).image)
            budget -= 0 if free else 1 if stored else _PAINT_COST
            if budget < 1 and not free:
                break
        return images

    def draw(self, frame: DrawList, camera: Camera, fog: Fog, seconds: float) -> None:
        side, area = TILE_M * camera.px_per_m, self._around(camera, 0)
        columns, rows, scale = area
        if area != self._listed_area:
            self._listed_area = area
            self._listed = [
                [self._shown((column, row), scale) for column in columns] for row in rows
            ]
        first = columns.start, rows.start
        box_m = pygame.Rect([TILE_M * it for it in (*first, len(columns), len(rows))])
        corner = columns.start * side - camera.left_px, rows.start * side - camera.top_px
        frame.tile_map(self._listed, first, corner, side, fog.light_map(box_m))
        self._water.draw(frame, camera, box_m, fog, seconds)

    def _shown(self, tile: Tile, px_per_m: int) -> pygame.Surface:
        sprite = self._tiles.peek((tile, px_per_m))
        return sprite.image if sprite else self._blurred(tile)

    def _prepare(self) -> Iterator[None]:
        if not (self._overviews.is_stored(_OVERVIEW_PX_PER_M) and self._water.is_stored()):
            yield from self._survey_steps()
            for row in range(self._terrain.size_mm // 1000 // TILE_M):
                self._overview_rows.append(self._paint_row(row))
                yield
        self._overview()
        self._overview_rows.clear()
        self._water.prepare()

    def _survey(self) -> Iterator[None]:
        fields, painter = Fields(self._terrain), TilePainter()
        yield from fields.survey()
        yield from painter.prepare(fields)
        self._fields, self._painter = fields, painter

    def _survey_steps(self) -> Iterator[None]:
        """Closing a caller of `yield from` would close the shared survey with it."""
        for _ in self._surveying:
            yield

    def _surveyed(self) -> Fields:
        for _ in self._surveying:
            pass
        assert self._fields
        return self._fields

    def _paint_tile(self, key: tuple[Tile, int]) -> Sprite:
        self._surveyed()
        assert self._painter
        return Sprite(self._painter.paint(*key))

    def _paint_row(self, row: int) -> pygame.Surface:
        side, count = TILE_M * _OVERVIEW_PX_PER_M, self._terrain.size_mm // 1000 // TILE_M
        image = pygame.Surface((count * side, side), depth=32)
        for column in range(count):
            tile = self._paint_tile(((column, row), _OVERVIEW_PX_PER_M))
            image.blit(tile.image, (column * side, 0))
        return image

    def _paint_overview(self, px_per_m: int) -> Sprite:
        image = pygame.Surface((self._terrain.size_mm // 1000 * px_per_m,) * 2, depth=32)
        for row in range(image.height // (TILE_M * px_per_m)):
            painted = self._overview_rows[row] if self._overview_rows else self._paint_row(row)
            image.blit(painted, (0, row * painted.height))
        return Sprite(image)

    def _overview(self) -> pygame.Surface:
        return self._overviews.get(_OVERVIEW_PX_PER_M).image

    def _overview_patch(self, tile: Tile) -> pygame.Surface:
        side = TILE_M * _OVERVIEW_PX_PER_M
        patch = pygame.Surface((side, side), depth=32)
        patch.fill(look_of(self._terrain).forest)
        patch.blit(self._overview(), (-tile[0] * side, -tile[1] * side))
        return patch

    def _around(self, camera: Camera, margin_m: float) -> _Area:
        side = TILE_M * camera.px_per_m
        margin, (first, end) = round(margin_m * camera.px_per_m), self._span
        columns, rows = (
            range(max((at - margin) // side, first), min((at + length + margin) // side + 1, end))
            for at, length in zip((camera.left_px, camera.top_px), camera.size, strict=True)
        )
        return _Area(columns, rows, camera.art_px_per_m)


def _nearest_first(tiles: list[Tile], camera: Camera) -> list[Tile]:
    middle = complex(camera.x, camera.y) / (TILE_M * 1000) - (0.5 + 0.5j)
    return sorted(tiles, key=lambda tile: abs(complex(*tile) - middle))


def _outside_px(tile: Tile, camera: Camera) -> float:
    """How far the camera must move for the tile's middle to come into the window."""
    x, y = camera.to_screen(*((at + 0.5) * TILE_M * 1000 for at in tile))
    return max(-x, -y, x - camera.size[0], y - camera.size[1])


@lru_cache(maxsize=2)  # the shipped maps
def ground_of(terrain: Terrain) -> Ground:
    """The ground never changes, so a rematch or a replay on the same map uses it again."""
    return Ground(terrain)
