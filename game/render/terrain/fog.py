"""The fog of war: the team's vision cells, blurred, eased over time and laid on the ground."""

import math
import re

import numpy as np
import pygame

from game.logic.map.terrain import Terrain
from game.render import palette
from game.render.camera import Camera
from game.render.terrain.fields import MARGIN_M, Field

_UNSEEN_LIGHT = (124, 132, 172)  # what unseen ground is multiplied by: dim and blue, still legible
_UNNOTICED = 0.01
_EDGE_OR_DARK = re.compile(b"\x01+|(?P<dark>\x02+)")
_EASE_TICKS = 2.0
_MINIMAP_ALPHA = 140
_MINIMAP_TICKS = 3


class Fog:
    def __init__(self, terrain: Terrain) -> None:
        self._cells = terrain.vision_cells
        self._cell_mm = terrain.vision_cell_mm
        self._margin = MARGIN_M * 1000 // self._cell_mm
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

    def draw(self, surface: pygame.Surface, camera: Camera) -> None:
        if self._vision is None:
            return
        # Samples lie at the cells' centres, and the veil runs from the first to the last of them.
        cell = self._cell_mm
        left, top, right, bottom = ((edge - cell // 2) // cell for edge in camera.bounds())
        rows, columns = (
            np.clip(np.arange(low, high + 2) + self._margin, 0, len(self._lit) - 1)
            for low, high in ((top, bottom), (left, right))
        )
        lit = self._lit[np.ix_(rows, columns)].T[..., None]
        dark = np.array(_UNSEEN_LIGHT, np.float32)
        samples = pygame.Surface((len(columns), len(rows)), depth=32)
        pygame.surfarray.blit_array(samples, (dark + (255.9 - dark) * lit).astype(np.uint8))
        step = camera.to_px(cell)
        wide = pygame.transform.smoothscale(samples, ((len(columns) - 1) * step, len(rows)))
        x, y = camera.to_screen((left + 0.5) * cell, (top + 0.5) * cell)
        # Only squares on the fog's edge need a gradient. The lit ones need nothing at all.
        levels = lit[..., 0].T
        corners = np.stack([levels[:-1, :-1], levels[:-1, 1:], levels[1:, :-1], levels[1:, 1:]])
        kinds = (corners.min(axis=0) < 1 - _UNNOTICED).astype(np.uint8)
        kinds += corners.max(axis=0) < _UNNOTICED
        for row, squares in enumerate(kinds):
            for run in _EDGE_OR_DARK.finditer(squares.tobytes()):
                start, width = run.start() * step, len(run[0]) * step
                box = pygame.Rect(x + start, y + row * step, width, step)
                if run["dark"]:
                    surface.fill(_UNSEEN_LIGHT, box.clip(surface.get_rect()), pygame.BLEND_RGB_MULT)
                else:
                    edge = wide.subsurface(start, row, width, 2)
                    veil = pygame.transform.smoothscale(edge, box.size)
                    surface.blit(veil, box, None, pygame.BLEND_RGB_MULT)

    def minimap(self, side_px: int) -> pygame.Surface:
        if self._minimap.width != side_px or self._tick - self._minimap_tick >= _MINIMAP_TICKS:
            inner = slice(self._margin, self._margin + self._cells)
            cells = pygame.Surface((self._cells, self._cells), pygame.SRCALPHA)
            cells.fill(palette.FOG)
            unseen = 1 - self._lit[inner, inner].T
            pygame.surfarray.pixels_alpha(cells)[:] = unseen * _MINIMAP_ALPHA
            self._minimap = pygame.transform.smoothscale(cells, (side_px, side_px))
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
