"""The mapping between the map's millimetres and the window's pixels."""

from game.logic.model.scene import Point

Pixel = tuple[int, int]

# Zoomed out, every 16:9 window shows the same 46 m by 26 m, so a bigger display gives no advantage.
# The HUD leaves over 20 m of that height free: the longest basic ability's range, up and down.
VIEW_HEIGHT_M = 1080 / 42  # a whole number of pixels to the metre at every common height
WIDEST_VIEW_M = 61
ZOOMS = (1.0, 1.1, 1.2, 1.33, 1.5)  # one for each notch of the wheel
MAP_MM = 128_000


def pixels_per_metre(size: Pixel) -> int:
    """When zoomed out. A whole number, so that ground tiles meet without seams."""
    return max(8, round(max(size[1] / VIEW_HEIGHT_M, size[0] / WIDEST_VIEW_M)))


class Camera:
    """Looks straight down on (x, y), which stays on the map.

    Images are rasterised at `art_px_per_m` and shown at `px_per_m`, which the zoom makes larger.
    """

    def __init__(self, size: Pixel, map_mm: int = MAP_MM, px_per_m: int | None = None) -> None:
        self.map_mm = map_mm
        self.x = self.y = map_mm / 2
        self._notch = 0
        self.shake = (0, 0)
        self.resize(size, px_per_m)

    def resize(self, size: Pixel, px_per_m: int | None = None) -> None:
        """`px_per_m` replaces the scale that this size would get, for a part of a window."""
        self.size = size
        self.art_px_per_m = px_per_m or pixels_per_metre(size)
        self.zoom_by(0)

    def zoom_by(self, notches: int) -> None:
        """Inward if positive."""
        self._notch = min(max(self._notch + notches, 0), len(ZOOMS) - 1)
        self.px_per_m = round(self.art_px_per_m * ZOOMS[self._notch])
        self.px_per_mm = self.px_per_m / 1000
        self.zoom = self.px_per_m / self.art_px_per_m
        self.look_at(self.x, self.y)

    def shake_to(self, right_px: int, down_px: int) -> None:
        """Moves the picture, but not the place that a pixel points at."""
        self.shake = right_px, down_px
        self.look_at(self.x, self.y)

    def look_at(self, x_mm: float, y_mm: float) -> None:
        self.x = min(max(x_mm, 0), self.map_mm)
        self.y = min(max(y_mm, 0), self.map_mm)
        # The window's corner sits on a whole pixel of the map, so nothing shimmers in a pan.
        self.left_px = round(self.x * self.px_per_mm) - self.size[0] // 2 - self.shake[0]
        self.top_px = round(self.y * self.px_per_mm) - self.size[1] // 2 - self.shake[1]
        self._half_mm = self.size[0] / 2 / self.px_per_mm, self.size[1] / 2 / self.px_per_mm

    def pan(self, right_mm: float, down_mm: float) -> None:
        self.look_at(self.x + right_mm, self.y + down_mm)

    def to_screen(self, x_mm: float, y_mm: float) -> Pixel:
        scale = self.px_per_mm
        return round(x_mm * scale) - self.left_px, round(y_mm * scale) - self.top_px

    def to_world(self, x_px: float, y_px: float) -> Point:
        """The place under a pixel, which near an edge may lie off the map."""
        left, top = self.left_px + self.shake[0], self.top_px + self.shake[1]
        return round((x_px + left) / self.px_per_mm), round((y_px + top) / self.px_per_mm)

    def to_px(self, length_mm: float) -> int:
        return round(length_mm * self.px_per_mm)

    def bounds(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of the window, in millimetres."""
        return (*self.to_world(0, 0), *self.to_world(*self.size))

    def shows(self, x_mm: float, y_mm: float, margin_mm: float = 0) -> bool:
        across, down = self._half_mm
        return abs(x_mm - self.x) <= across + margin_mm and abs(y_mm - self.y) <= down + margin_mm
