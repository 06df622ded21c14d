"""The fog of war: the team's vision cells, blurred, and eased over time into a light map."""

import math

import numpy as np
import pygame

from game.logic.map.terrain import Terrain
from game.render import palette
from game.render.terrain.fields import Field

_UNSEEN_LIGHT = (124, 132, 172)  # what unseen ground is multiplied by: dim and blue, still legible
_LEVELS = 32
_LIGHT = np.array(  # the pixel for each level, from unseen to seen
    [
        int.from_bytes(bytes(palette.mix(_UNSEEN_LIGHT, (255, 255, 255), level / _LEVELS)))
        for level in range(_LEVELS + 1)
    ],
    np.uint32,
)
_MARGIN = 2  # of unseen cells around the map, which repeat beyond it
_EASE_TICKS = 2.0
_MINIMAP_ALPHA = 140
_MINIMAP_TICKS = 3


class Fog:
    """The light is sampled at the corners of the vision cells, which are a metre square."""

    def __init__(self, terrain: Terrain) -> None:
        self._cells = terrain.vision_cells
        self._cell_mm = terrain.vision_cell_mm
        self._vision: bytes | None = None
        self._wanted: Field = np.ones((self._cells + 1 + 2 * _MARGIN,) * 2, np.float32)
        self._lit = self._wanted.copy()  # by [row, column], from 0 in the fog to 1 in sight
        self._tick = 0.0
        self._eased_ticks = [0.0, 0.0]  # of the two sides
        self._minimap = pygame.Surface((0, 0))
        self._minimap_tick = -math.inf

    def update(self, vision: bytes | None, tick: float, at_once: bool, middle_mm: float) -> None:
        """`vision` is None for a viewer who sees everything.

        The ground above `middle_mm` and that below it change in turn, each twice a
        tick. Without a GPU, a frame then has half as many tiles to light again.
        """
        if vision != self._vision:
            self._vision, self._wanted = vision, self._softened(vision)
        # With the clock stopped, a spectator's change of team must still show.
        if at_once or tick == self._tick:
            self._lit[:] = self._wanted
            self._eased_ticks, self._minimap_tick = [tick, tick], -math.inf
        split = int(middle_mm / self._cell_mm) + _MARGIN
        for side, rows in enumerate((slice(split), slice(split, None))):
            before = self._eased_ticks[side]
            if (2 * tick + side / 2) // 1 != (2 * before + side / 2) // 1:
                lit, share = self._lit[rows], 1 - math.exp((before - tick) / _EASE_TICKS)
                lit += (self._wanted[rows] - lit) * share
                self._eased_ticks[side] = tick
        self._tick = tick

    def light_map(self, cells: pygame.Rect) -> pygame.Surface:
        """A pixel for each corner of these cells, to multiply the ground by."""
        rows = np.arange(cells.top + _MARGIN, cells.bottom + 1 + _MARGIN)
        columns = np.arange(cells.left + _MARGIN, cells.right + 1 + _MARGIN)
        lit = self._lit.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
        samples = pygame.Surface((len(columns), len(rows)), depth=32)
        pygame.surfarray.blit_array(samples, _LIGHT[(lit.T * _LEVELS + 0.5).astype(np.intp)])
        return samples

    def light_at(self, x_mm: float, y_mm: float) -> float:
        """From 0 in the fog to 1 in sight, at a place on the map."""
        cell = self._cell_mm
        return float(self._lit.item(int(y_mm / cell) + _MARGIN, int(x_mm / cell) + _MARGIN))

    def minimap(self) -> pygame.Surface:
        """A pixel for each sample on the map, to be stretched over the minimap."""
        if self._tick - self._minimap_tick >= _MINIMAP_TICKS:
            inner = slice(_MARGIN, -_MARGIN)
            self._minimap = pygame.Surface((self._cells + 1,) * 2, pygame.SRCALPHA)
            self._minimap.fill(palette.FOG)
            unseen = 1 - self._lit[inner, inner].T
            pygame.surfarray.pixels_alpha(self._minimap)[:] = unseen * _MINIMAP_ALPHA
            self._minimap_tick = self._tick
        return self._minimap

    def _softened(self, vision: bytes | None) -> Field:
        if vision is None:
            return np.ones_like(self._lit)
        packed = np.frombuffer(vision, np.uint8)
        bits = np.unpackbits(packed, count=self._cells**2, bitorder="little")
        lit = np.zeros((len(self._lit) + 3,) * 2, np.uint8)
        lit[_MARGIN + 2 : -_MARGIN - 2, _MARGIN + 2 : -_MARGIN - 2] = bits.reshape(self._cells, -1)
        lit = lit[:-3] + 3 * (lit[1:-2] + lit[2:-1]) + lit[3:]
        lit = lit[:, :-3] + 3 * (lit[:, 1:-2] + lit[:, 2:-1]) + lit[:, 3:]
        # Leaning toward light keeps every cell that is in sight bright, even at the edge.
        softened: Field = np.minimum(lit / np.float32(52), 1)
        return softened
