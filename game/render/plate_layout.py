"""Places the heroes' health plates so that, in a crowd, they cover no hero and no other plate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect, Vector2

from game.render.camera import Pixel

# Where a plate may go, in its own widths and heights from its place above the head.
_SLOTS = tuple(
    (right, down) for down in (0, -1, -2, -3, 1, 2) for right in (0, -0.3, 0.3, -0.7, 0.7)
)
_CHOOSE_EVERY_S = 0.12  # choosing costs more than drawing, and plates that hop are hard to read
_GLIDE_S = 0.07
# The costs of a slot, against 1 for a plate that wholly covers a hero.
_OVER_PLATE, _OVER_OWN_HERO, _PER_HEIGHT_AWAY, _CHANGING = 4.0, 6.0, 0.06, 0.08


class PlateRequest(NamedTuple):
    unit: int
    plate: Rect  # above its hero's head
    body: Rect
    tag_size: Pixel | None  # of the name above it
    own: bool


class PlateLayout:
    def __init__(self) -> None:
        self._slots: dict[int, tuple[float, float]] = {}  # by unit
        self._shown: dict[int, Vector2] = {}  # by unit: how far it has glided toward its slot
        self._named: set[int] = set()
        self._wanted: dict[int, Pixel | None] = {}
        self._seconds = self._chosen_s = -math.inf

    def place(
        self, requests: Sequence[PlateRequest], now_s: float, hud: Sequence[Rect] = ()
    ) -> list[tuple[Rect, Pixel | None]]:
        """For each request: its plate, and the corner of its name if there is room for it."""
        wanted = {request.unit: request.tag_size for request in requests}
        if wanted != self._wanted or abs(now_s - self._chosen_s) >= _CHOOSE_EVERY_S:
            self._wanted, self._chosen_s = wanted, now_s
            self._choose(requests, hud)
        share, self._seconds = min(1, abs(now_s - self._seconds) / _GLIDE_S), now_s
        earlier, self._shown = self._shown, {}
        placed = []
        for request in requests:
            slot = Vector2(self._slots[request.unit])
            shown = self._shown[request.unit] = earlier.get(request.unit, slot).lerp(slot, share)
            plate = _moved(request.plate, *shown)
            tag = _tag(request, plate) if request.unit in self._named else None
            placed.append((plate, tag.topleft if tag else None))
        return placed

    def _choose(self, requests: Sequence[PlateRequest], hud: Sequence[Rect]) -> None:
        """Greedily: the own hero's plate first, and then from the top of the window down."""
        earlier, self._slots = self._slots, {}
        taken = [request.body for request in requests]
        weights = [_OVER_OWN_HERO if request.own else 1.0 for request in requests]
        taken += hud
        weights += [_OVER_PLATE] * len(hud)
        ordered = sorted(requests, key=lambda it: (not it.own, it.plate.y))
        for request in ordered:
            best = math.inf, _SLOTS[0]
            for slot in _SLOTS:
                cost = _PER_HEIGHT_AWAY * math.hypot(slot[0] * 3, slot[1])
                cost += _CHANGING * (any(slot) and slot != earlier.get(request.unit))
                if cost < best[0]:
                    plate = _moved(request.plate, *slot)
                    for index in plate.collidelistall(taken):
                        part = plate.clip(taken[index])
                        cost += weights[index] * part.w * part.h / (plate.w * plate.h)
                    best = min(best, (cost, slot))
            self._slots[request.unit] = best[1]
            taken.append(_moved(request.plate, *best[1]))
            weights.append(_OVER_PLATE)
        self._named = set()
        for request, plate in zip(ordered, taken[len(requests) + len(hud) :], strict=True):
            tag = _tag(request, plate)
            others = [rect for rect in taken if rect is not plate]
            if tag and tag.inflate(-4, -tag.height // 2).collidelist(others) < 0:
                self._named.add(request.unit)
                taken.append(tag)


def _moved(plate: Rect, right: float, down: float) -> Rect:
    return plate.move(right * plate.width, down * plate.height)


def _tag(request: PlateRequest, plate: Rect) -> Rect | None:
    if request.tag_size is None:
        return None
    width, height = request.tag_size
    return Rect(plate.centerx - width // 2, plate.top - height * 3 // 4, width, height)
