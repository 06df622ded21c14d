"""The fog of war: the team's vision cells, blurred, eased over time and laid on the ground."""

import math

import numpy as np
import pygame

from game.logic.map.terrain import Terrain
from game.render import palette
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.terrain.fields import Field

_UNSEEN_LIGHT = (124, 132, 172)  # what unseen ground is multiplied by: dim and blue, still legible
_LEVELS = 64
_LIGHT = np.array(  # the pixel for each level, from unseen to seen
    [
        int.from_bytes(bytes(palette.mix(_UNSEEN_LIGHT, (255, 255, 255), level / _LEVELS)))
        for level in range(_LEVELS + 1)
    ],
    np.uint32,
)
_EASE_TICKS = 2.0
_MINIMAP_ALPHA = 140
_MINIMAP_TICKS = 3


class Fog:
    def __init__(self, terrain: Terrain) -> None:
        self._cells = terrain.vision_cells
        self._cell_mm = terrain.vision_cell_mm
        self._margin = 2  # of unseen cells around the map, which repeat beyond it
        self._vision: bytes | None = None
        self._wanted: Field = np.ones((self._cells + 2 * self._margin,) * 2, np.float32)
        self._lit = self._wanted.copy()  # by [row, column], from 0 in the fog to 1 in sight
        self._tick = 0.0
        self._minimap = pygame.Surface((0, 0))
        self._minimap_tick = -math.inf

    def update(self, vision: bytes | None, tick: float, at_once: bool) -> None:
        """`vision` is None for a viewer who sees everything."""
        if vision != self._vision:
            self._vision, self._wanted = vision, self._softened(vision)
        # With the clock stopped, a spectator's change of team must still show.
        if at_once or tick == self._tick:
            self._lit[:] = self._wanted
            self._minimap_tick = -math.inf
        else:
            share = 1 - math.exp((self._tick - tick) / _EASE_TICKS)
            self._lit += (self._wanted - self._lit) * share
        self._tick = tick

    def draw(self, frame: DrawList, camera: Camera) -> None:
        if self._vision is None:
            return
        # Samples lie at the cells' centres, and reach a cell beyond the window for the shake.
        cell = self._cell_mm
        left, top, right, bottom = ((edge - cell // 2) // cell for edge in camera.bounds())
        rows = np.arange(top - 1, bottom + 3) + self._margin
        columns = np.arange(left - 1, right + 3) + self._margin
        lit = self._lit.take(rows, 0, mode="clip").take(columns, 1, mode="clip")
        samples = pygame.Surface((len(columns), len(rows)), depth=32)
        pygame.surfarray.blit_array(samples, _LIGHT[(lit.T * _LEVELS + 0.5).astype(np.intp)])
        corner = camera.to_screen((left - 0.5) * cell, (top - 0.5) * cell)
        frame.light_map(samples, corner, camera.to_px(cell))

    def minimap(self) -> pygame.Surface:
        """A pixel for each vision cell, to be stretched over the minimap."""
        if self._tick - self._minimap_tick >= _MINIMAP_TICKS:
            inner = slice(self._margin, self._margin + self._cells)
            self._minimap = pygame.Surface((self._cells, self._cells), pygame.SRCALPHA)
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
        lit = np.pad(bits.reshape(self._cells, self._cells), self._margin + 1).astype(np.float32)
        lit = lit[:-2] + 2 * lit[1:-1] + lit[2:]
        lit = lit[:, :-2] + 2 * lit[:, 1:-1] + lit[:, 2:]
        # Leaning toward light keeps every cell that is in sight bright, even at the edge.
        softened: Field = np.minimum(lit / 13, 1)
        return softened
