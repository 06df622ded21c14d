"""Props: the images of assets/art/scenery, and how to scatter them over the map."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from assets import ASSETS
from game.render import palette
from game.render.raster import load_svg
from game.render.terrain.fields import MARGIN_M, Field, Fields
from game.render.terrain.looks import LOOKS

FOOT_SHARE = 0.85  # a prop stands this far down its image, in the middle
_FOLDER = ASSETS / "art" / "scenery"
_SVG_UNITS_PER_M = 100


class Prop(NamedTuple):
    depth: float  # props are painted in this order
    name: str
    x_m: float
    y_m: float
    scale: float
    team: int = 0  # whose colours its cloth and roofs have


@lru_cache(maxsize=256)
def prop_image(name: str, scale: float, team: int, px_per_m: int, look: str) -> pygame.Surface:
    width, height = (max(1, round(side * scale * px_per_m)) for side in prop_size_m(name))
    markup = palette.in_team_colours((_FOLDER / f"{name}.svg").read_text("utf-8-sig"), team)
    for colour, other in LOOKS[look].recoloured.items():
        markup = markup.replace(colour, other)
    return load_svg(markup.encode(), (width, height))


@lru_cache(maxsize=256)
def prop_size_m(name: str) -> tuple[float, float]:
    width, height = pygame.image.load(_FOLDER / f"{name}.svg").size
    return width / _SVG_UNITS_PER_M, height / _SVG_UNITS_PER_M


class Scatter:
    """Candidate places, one at random in each square of a grid."""

    def __init__(
        self, fields: Fields, spacing_m: float, seed: int, area: pygame.FRect | None = None
    ) -> None:
        """`area` is in metres, and by default all of the map and its margin."""
        self._fields = fields
        self._random = np.random.default_rng(seed)
        area = area or pygame.FRect(-MARGIN_M, -MARGIN_M, fields.side_m, fields.side_m)
        spans = (area.left, area.right), (area.top, area.bottom)
        self.x, self.y = (
            (axis.ravel() + self._random.uniform(0, 0.8 * spacing_m, axis.size)).astype(np.float32)
            for axis in np.meshgrid(*(np.arange(*span, spacing_m) for span in spans))
        )

    def at(self, field: Field, north_m: float = 0) -> Field:
        return self._fields.sample(field, self.x, self.y - np.float32(north_m))

    def places(self, where: NDArray[np.bool_]) -> list[tuple[float, float]]:
        return list(zip(self.x[where].tolist(), self.y[where].tolist(), strict=True))

    def plant(
        self,
        where: NDArray[np.bool_],
        names: Sequence[str],
        scales: Sequence[float] = (0.8, 1.0),
        gap_m: float = 0,
        lift_m: float = 0,
        behind_m: float = 0,
        team: int = 0,
    ) -> list[Prop]:
        places = self.places(where)
        if gap_m:
            places = thinned(places, gap_m)
        picks = self._random.integers(0, (len(names), len(scales)), (len(places), 2)).tolist()
        return [
            Prop(y + lift_m - behind_m, names[name], x, y - lift_m, scales[scale], team)
            for (x, y), (name, scale) in zip(places, picks, strict=True)
        ]


def thinned(places: list[tuple[float, float]], gap_m: float) -> list[tuple[float, float]]:
    """Those places that are at least `gap_m` from every one kept before them."""
    kept: dict[tuple[int, int], list[tuple[float, float]]] = {}
    for x, y in places:
        column, row = int(x // gap_m), int(y // gap_m)
        if all(
            (x - near_x) ** 2 + (y - near_y) ** 2 >= gap_m * gap_m
            for dx in (0, -1, 1)
            for dy in (0, -1, 1)
            for near_x, near_y in kept.get((column + dx, row + dy), ())
        ):
            kept.setdefault((column, row), []).append((x, y))
    return [place for cell in kept.values() for place in cell]
