"""Keeps the minimap's hero markers apart, so that a fight shows who is in it."""

import itertools
from collections.abc import Mapping

from pygame import Vector2
from pygame.math import clamp

_ROUNDS = 6
_KEPT = 0.7  # of a marker's last displacement, so that markers do not trade places at every tick


class MarkerLayout:
    def __init__(self, side: float, gap: float) -> None:
        """Middles stay `gap` apart, and half of that inside a square of this side."""
        self._low, self._high, self._gap = gap / 2, side - gap / 2, gap
        self._displaced: dict[int, Vector2] = {}

    def place(self, wanted: Mapping[int, Vector2], pinned: int | None) -> dict[int, Vector2]:
        """By seat. The others make way for the `pinned` one."""
        gap = self._gap
        placed = {
            seat: self._inside(at + self._displaced.get(seat, Vector2()) * _KEPT)
            for seat, at in wanted.items()
        }
        for _ in range(_ROUNDS):
            crowded = False
            for first, second in itertools.combinations(placed, 2):
                way = placed[second] - placed[first]
                if way.length() < gap - 0.5:
                    crowded = True
                    apart = Vector2(gap, 0).rotate(way.angle if way else (first + second) * 137.5)
                    share = 0 if first == pinned else 1 if second == pinned else 0.5
                    # What an edge keeps one of them from moving, the other moves.
                    placed[second] = self._inside(placed[second] + (apart - way) * (1 - share))
                    placed[first] = self._inside(placed[second] - apart)
                    placed[second] = self._inside(placed[first] + apart)
            if not crowded:
                break
        self._displaced = {seat: at - wanted[seat] for seat, at in placed.items()}
        return placed

    def _inside(self, at: Vector2) -> Vector2:
        return Vector2(clamp(at.x, self._low, self._high), clamp(at.y, self._low, self._high))
