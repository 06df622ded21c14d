"""Limits the time that a cleaned SVG takes to rasterise, which its size in bytes does not.

That time follows the area painted and the length of the outlines. Both are bounded from above by
each shape's control points, and measured against the `viewBox`.
"""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from game.errors import LanestepError
from game.svg_subset import largest_scale, numbers_in, path_segments

MAX_LAYERS = 12  # times over that the shapes may cover the viewBox
MAX_OUTLINE = 120  # the length of all outlines, in lengths of the viewBox's shorter side

Point = tuple[float, float]


def check_drawing_cost(root: Element, where: str) -> None:
    layers, outline = drawing_cost(root)
    if layers > MAX_LAYERS:
        expected = f"shapes that cover its viewBox at most {MAX_LAYERS} times, not {layers:.0f}"
        raise LanestepError(f"{where}: expected {expected}")
    if outline > MAX_OUTLINE:
        expected = f"outlines at most {MAX_OUTLINE} times as long as its viewBox, not {outline:.0f}"
        raise LanestepError(f"{where}: expected {expected}")


def drawing_cost(root: Element) -> tuple[float, float]:
    width, height = numbers_in(root.attrib["viewBox"])[2:]
    layers = outline = 0.0
    for points, scale, stroke in _shapes(root, 1.0, 1.0):
        xs, ys = zip(*points, strict=True)
        area = (max(xs) - min(xs) + stroke) * (max(ys) - min(ys) + stroke) * scale**2
        layers += min(area / (width * height), 1)
        length = sum(map(math.dist, points, [*points[1:], points[0]])) + stroke * len(points)
        outline += length * scale / min(width, height)
    return layers, outline


def _shapes(
    element: Element, scale: float, stroke: float
) -> Iterator[tuple[list[Point], float, float]]:
    """Each shape's control points, its scale and the width of its stroke."""
    scale *= largest_scale(element.get("transform", ""))
    stroke = float(element.get("stroke-width", stroke))
    if element.tag in ("svg", "g"):
        for child in element:
            yield from _shapes(child, scale, stroke)
    elif points := _control_points(element):
        yield points, scale, stroke


def _control_points(shape: Element) -> list[Point]:
    def size(*names: str) -> float:
        return max(float(shape.get(name, "0")) for name in names)

    if shape.tag == "path":
        return list(_path_points(shape.get("d", "")))
    if shape.tag in ("polygon", "polyline"):
        numbers = numbers_in(shape.get("points", ""))
        return list(zip(numbers[::2], numbers[1::2], strict=True))
    if shape.tag == "line":
        return [(size("x1"), size("y1")), (size("x2"), size("y2"))]
    if shape.tag == "rect":
        return _box(0, 0, size("width") / 2, size("height") / 2)
    if shape.tag in ("circle", "ellipse"):
        return _box(0, 0, size("r", "rx"), size("r", "ry"))
    return []


def _box(x: float, y: float, rx: float, ry: float) -> list[Point]:
    return [(x - rx, y - ry), (x + rx, y - ry), (x + rx, y + ry), (x - rx, y + ry)]


def _path_points(path: str) -> Iterator[Point]:
    here = start = control = (0.0, 0.0)
    for command, numbers in path_segments(path):
        kind, (x, y) = command.lower(), here if command.islower() else (0.0, 0.0)
        if kind == "z":
            points = [start]
        elif kind in "hv":
            points = [(x + numbers[0], here[1]) if kind == "h" else (here[0], y + numbers[0])]
        else:
            pairs = numbers[5:] if kind == "a" else numbers
            points = [(x + dx, y + dy) for dx, dy in zip(pairs[::2], pairs[1::2], strict=True)]
        if kind in "st":  # the first control point is the last one's mirror image
            points.insert(0, (2 * here[0] - control[0], 2 * here[1] - control[1]))
        elif kind == "a":
            rx, ry = (max(abs(radius), 0.001) for radius in numbers[:2])
            reach = math.dist(here, points[0]) / 2 * max(rx, ry) / min(rx, ry)
            reach = max(reach, rx, ry) if numbers[3] else reach
            yield from _box(*here, reach, reach)
        yield from points
        here, control = points[-1], points[-2] if len(points) > 1 else points[-1]
        start = here if kind == "m" else start
