"""The shape of a map's file. It describes team 0's half; the other half is its mirror image."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from game.logic.model.geometry import Point, mirror

MAX_SIZE_MM: Final = 256_000
MAX_LANES: Final = 5
MAX_TOWERS: Final = 5  # of one team in one lane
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
    towers: Annotated[tuple[Place, ...], Meta(min_length=1, max_length=MAX_TOWERS)]  # outer first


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
    lanes: Annotated[tuple[LaneSpec, ...], Meta(min_length=1, max_length=MAX_LANES)]  # top first
    camps: tuple[CampSpec, ...]
    walls: tuple[Stroke, ...]
    bushes: Annotated[tuple[Stroke, ...], Meta(max_length=100)]
    look: Literal["woodland", "snow"] = "woodland"
