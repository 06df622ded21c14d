"""The mapping between the map's millimetres and the window's pixels."""

from game.logic.model.scene import Point

Pixel = tuple[int, int]

# Every 16:9 window shows the same 30 m by 17 m, so a bigger display gives no advantage.
VIEW_HEIGHT_M = 16.875
WIDEST_VIEW_M = 40
MAP_MM = 128_000


def pixels_per_metre(size: Pixel) -> int:
    """A whole number, so that ground tiles meet without seams."""
    return max(8, round(max(size[1] / VIEW_HEIGHT_M, size[0] / WIDEST_VIEW_M)))


class Camera:
    """Looks straight down on (x, y), which stays on the map."""

    def __init__(self, size: Pixel, map_mm: int = MAP_MM) -> None:
        self.map_mm = map_mm
        self.x = self.y = map_mm / 2
        self.resize(size)

    def resize(self, size: Pixel) -> None:
        self.size = size
        self.px_per_m = pixels_per_metre(size)
        self.px_per_mm = self.px_per_m / 1000
        self.look_at(self.x, self.y)

    def look_at(self, x_mm: float, y_mm: float) -> None:
        self.x = min(max(x_mm, 0), self.map_mm)
        self.y = min(max(y_mm, 0), self.map_mm)
        # The window's corner sits on a whole pixel of the map, so nothing shimmers in a pan.
        self.left_px = round(self.x * self.px_per_mm) - self.size[0] // 2
        self.top_px = round(self.y * self.px_per_mm) - self.size[1] // 2

    def pan(self, right_mm: float, down_mm: float) -> None:
        self.look_at(self.x + right_mm, self.y + down_mm)

    def to_screen(self, x_mm: float, y_mm: float) -> Pixel:
        scale = self.px_per_mm
        return round(x_mm * scale) - self.left_px, round(y_mm * scale) - self.top_px

    def to_world(self, x_px: float, y_px: float) -> Point:
        """The place under a pixel, which near an edge may lie off the map."""
        scale = self.px_per_mm
        return round((x_px + self.left_px) / scale), round((y_px + self.top_px) / scale)

    def to_px(self, length_mm: float) -> int:
        return round(length_mm * self.px_per_mm)

    def bounds(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of the window, in millimetres."""
        return (*self.to_world(0, 0), *self.to_world(*self.size))

    def shows(self, x_mm: float, y_mm: float, margin_mm: float = 0) -> bool:
        reach = 0.5 / self.px_per_mm
        return (
            abs(x_mm - self.x) <= self.size[0] * reach + margin_mm
            and abs(y_mm - self.y) <= self.size[1] * reach + margin_mm
        )
