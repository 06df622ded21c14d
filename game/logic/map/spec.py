"""The shape of map.toml. It describes team 0's half; the other half is its mirror image."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from game.logic.model.geometry import Point, mirror

MAX_SIZE_MM: Final = 256_000
Coordinate = Annotated[int, Meta(ge=0, le=MAX_SIZE_MM)]
Place = tuple[Coordinate, Coordinate]
Length = Annotated[int, Meta(ge=100, le=40_000)]


class Stroke(Struct, frozen=True, forbid_unknown_fields=True):
    """Everything within `radius_mm` of a polyline or, if `filled`, of a polygon and its inside."""

    points: Annotated[tuple[Place, ...], Meta(min_length=1)]
    radius_mm: Length
    filled: bool = False

    def mirrored(self) -> "Stroke":
        return Stroke(tuple(map(mirror, self.points)), self.radius_mm, self.filled)

    def segments(self) -> list[tuple[Point, Point]]:
        """A lone point counts as one segment of no length."""
        points = self.points
        closed = self.filled or len(points) == 1
        return list(zip(points, points[1:] + points[:closed], strict=False))


class LaneSpec(Struct, frozen=True, forbid_unknown_fields=True):
    path: Annotated[tuple[Place, ...], Meta(min_length=2)]  # from the minions' spawn to the river
    towers: tuple[Place, Place, Place]  # outer, middle, inner


class CampSpec(Struct, frozen=True, forbid_unknown_fields=True):
    monster: str
    position: Place  # on the river's axis there is one camp; elsewhere each half gets one


class MapSpec(Struct, frozen=True, forbid_unknown_fields=True):
    size_mm: Annotated[int, Meta(ge=32_000, le=MAX_SIZE_MM, multiple_of=8_000)]
    fountain: Place
    core: Place
    base_radius_mm: Length
    core_radius_mm: Length
    tower_radius_mm: Length
    lane_width_mm: Length
    river: Stroke  # whole, and only scenery
    lanes: tuple[LaneSpec, LaneSpec, LaneSpec]  # top, middle, bottom
    camps: tuple[CampSpec, ...]
    walls: tuple[Stroke, ...]
    bushes: Annotated[tuple[Stroke, ...], Meta(max_length=100)]
