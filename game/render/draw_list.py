"""The draw list: what one frame shows, in painting order, for a back end to run.

An image is a `pygame.Surface` that its maker caches and does not draw on again. The back ends know
it by identity, so a new surface in every frame is uploaded in every frame. Places are pixels.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import TypeAlias

from msgspec import Struct
from pygame import Rect, Surface, Vector2

from game.render.palette import Colour

Place: TypeAlias = tuple[float, float] | Vector2

NO_TINT: Colour = (255, 255, 255)
OPAQUE = 255


class Blend(IntEnum):
    NORMAL = 0
    ADD = 1  # light


class Blit(Struct, gc=False):
    """An image stretched over a rectangle, which is then turned clockwise about its middle."""

    image: Surface
    x: int
    y: int
    width: int
    height: int
    alpha: int = OPAQUE
    tint: Colour = NO_TINT  # multiplies the image's colours
    flip: bool = False  # left to right, before it is turned
    angle_deg: float = 0
    blend: Blend = Blend.NORMAL
    exact: bool = True  # if false, a back end may round the size and the angle, to cache the result


class Fill(Struct, gc=False):
    x: int
    y: int
    width: int
    height: int
    colour: Colour
    alpha: int
    blend: Blend


class Polygon(Struct, gc=False):
    corners: Sequence[Place]
    colour: Colour
    alpha: int


class Ring(Struct, gc=False):
    x: int
    y: int
    radius: int
    width: int  # inward from the radius
    colour: Colour
    alpha: int


class Polyline(Struct, gc=False):
    points: Sequence[Place]
    width: int
    colour: Colour


class TileMap(Struct, gc=False):
    """Opaque square images in a grid, multiplied by a light map."""

    tiles: Sequence[Sequence[Surface]]  # by row, then column
    column: int  # of the first tile, in a grid that does not move with the camera
    row: int
    x: int  # of its corner
    y: int
    side: int  # of a tile as it is shown
    # Samples to interpolate between. They divide each tile evenly, with one at every corner.
    light: Surface


class Group(Struct):
    """Another list's items, measured from the corner of `rect` and clipped to it."""

    items: list["Item"]
    rect: Rect
    alpha: int  # multiplies that of each item
    static: bool  # the items will not change, so a back end may keep them as one image


Item: TypeAlias = Blit | Fill | Polygon | Ring | Polyline | TileMap | Group


class DrawList:
    def __init__(self, size: tuple[int, int], on_gpu: bool = True) -> None:
        self.size = size
        self.on_gpu = on_gpu  # if not, a crowded scene leaves out some decoration
        self.items: list[Item] = []
        # These two are shared with every viewport of this list.
        self.changed: list[Surface] = []  # images that were drawn on since the last frame
        self.upcoming: list[Surface] = []  # images that a later frame will show

    def image(
        self,
        image: Surface,
        corner: Place,
        size: tuple[int, int] | None = None,
        opacity: float = 1,
        tint: Colour = NO_TINT,
        flip: bool = False,
        blend: Blend = Blend.NORMAL,
    ) -> None:
        """Upright, from its top left corner, and at exactly `size` if that is given."""
        x, y = corner
        width, height = size or image.size
        alpha = OPAQUE if opacity >= 1 else int(OPAQUE * opacity)
        if alpha > 0 and width > 0 and height > 0:
            self.items.append(
                Blit(image, int(x), int(y), width, height, alpha, tint, flip, 0, blend)
            )

    def sprite(
        self,
        image: Surface,
        middle: Place,
        width: float,
        height: float,
        angle_deg: float = 0,
        opacity: float = 1,
        tint: Colour = NO_TINT,
        flip: bool = False,
        blend: Blend = Blend.NORMAL,
    ) -> None:
        """About its middle, for an image whose size or angle changes from frame to frame."""
        x, y = middle
        wide, high = int(width), int(height)
        alpha = OPAQUE if opacity >= 1 else int(OPAQUE * opacity)
        if alpha > 0 and wide > 0 and high > 0:
            left, top = int(x) - wide // 2, int(y) - high // 2
            blit = Blit(image, left, top, wide, high, alpha, tint, flip, angle_deg, blend, False)
            self.items.append(blit)

    def fill(
        self,
        rect: Rect | tuple[int, int, int, int],
        colour: Colour,
        opacity: float = 1,
        blend: Blend = Blend.NORMAL,
    ) -> None:
        x, y, width, height = rect
        if opacity > 0 and width > 0 and height > 0:
            self.items.append(Fill(x, y, width, height, colour, _alpha(opacity), blend))

    def outline(self, rect: Rect, colour: Colour, width: int) -> None:
        """Along the inside of a rectangle's edges."""
        x, y, wide, high = rect
        self.fill((x, y, wide, width), colour)
        self.fill((x, y + high - width, wide, width), colour)
        self.fill((x, y, width, high), colour)
        self.fill((x + wide - width, y, width, high), colour)

    def polygon(self, corners: Sequence[Place], colour: Colour, opacity: float = 1) -> None:
        """A convex one, or a band whose corners run out along one side and back along the other,
        as many each way. Its edges are not smoothed."""
        if opacity > 0 and len(corners) > 2:
            self.items.append(Polygon(corners, colour, _alpha(opacity)))

    def ring(
        self, middle: Place, radius: float, width: float, colour: Colour, opacity: float = 1
    ) -> None:
        """As wide as its radius, it is a disc."""
        x, y = middle
        outer = round(radius)
        if opacity > 0 and outer > 0:
            inward = min(max(1, round(width)), outer)
            self.items.append(Ring(int(x), int(y), outer, inward, colour, _alpha(opacity)))

    def line(self, points: Sequence[Place], colour: Colour, width: float = 1) -> None:
        """Smooth and opaque, through all the points."""
        self.items.append(Polyline(points, max(1, round(width)), colour))

    def tile_map(
        self,
        tiles: Sequence[Sequence[Surface]],
        first: tuple[int, int],
        corner: tuple[int, int],
        side: int,
        light: Surface,
    ) -> None:
        if tiles and tiles[0]:
            self.items.append(TileMap(tiles, *first, *corner, side, light))

    def include(
        self, other: "DrawList", corner: Place, opacity: float = 1, static: bool = False
    ) -> None:
        """Shows another list. A `static` one is finished, and is shown again in later frames."""
        if opacity > 0:
            alpha = OPAQUE if opacity >= 1 else int(OPAQUE * opacity)
            self.items.append(Group(other.items, Rect(corner, other.size), alpha, static))

    def images(self) -> Iterator[Surface]:
        return _images(self.items)

    def viewport(self, rect: Rect) -> "DrawList":
        """An empty list that shows in `rect`, at this point of the painting order."""
        inner = DrawList(rect.size, self.on_gpu)
        inner.changed, inner.upcoming = self.changed, self.upcoming
        self.include(inner, rect.topleft)
        return inner


def _images(items: Sequence[Item]) -> Iterator[Surface]:
    for item in items:
        if type(item) is Blit:
            yield item.image
        elif type(item) is Group:
            yield from _images(item.items)


def _alpha(opacity: float) -> int:
    return OPAQUE if opacity >= 1 else int(OPAQUE * opacity)
