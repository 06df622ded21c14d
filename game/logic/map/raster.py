"""Square grids of one byte a cell, row by row, and how the map's strokes are painted on them."""

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import Final

from game.logic.map.spec import Stroke
from game.logic.model.geometry import Point, distance

_TO_DIGITS: Final = bytes.maketrans(b"\0\1", b"01")
_FROM_DIGITS: Final = bytes.maketrans(b"01", b"\0\1")

Span = tuple[int, int, int]  # a row, and from where to where on it in millimetres


def paint(grid: bytearray, cell_mm: int, stroke: Stroke, grow_mm: int = 0, value: int = 1) -> None:
    """Set the cells whose centres lie within `grow_mm` of the stroke."""
    side = isqrt(len(grid))
    ink = bytes([value])
    for row, left_mm, right_mm in _stroke_spans(stroke, stroke.radius_mm + grow_mm, cell_mm):
        columns = _centres_between(left_mm, right_mm, cell_mm)
        first, end = max(columns.start, 0), min(columns.stop, side)
        if 0 <= row < side and first < end:
            grid[row * side + first : row * side + end] = ink * (end - first)


def transposed(grid: bytes | bytearray) -> bytes:
    side = isqrt(len(grid))
    return b"".join(grid[column::side] for column in range(side))


def to_bits(grid: bytes | bytearray) -> int:
    """A grid of zeros and ones as one integer, so that a shift moves every cell at once."""
    return int(grid.translate(_TO_DIGITS)[::-1], 2)


def from_bits(bits: int, cells: int) -> bytes:
    return f"{bits & ((1 << cells) - 1):0{cells}b}".encode()[::-1].translate(_FROM_DIGITS)


def spread(bits: int, side: int) -> int:
    """The set cells and their eight neighbours. Rows wrap, which a solid border makes harmless."""
    bits |= bits << 1 | bits >> 1
    return bits | bits << side | bits >> side


def flood(start: int, passable: int, side: int) -> int:
    """The passable cells that steps across cell edges can reach from the cells in `start`."""
    reached, grown = 0, start & passable
    while grown != reached:
        reached = grown
        grown = (grown | grown << 1 | grown >> 1 | grown << side | grown >> side) & passable
    return reached


def _centres_between(low_mm: int, high_mm: int, cell_mm: int) -> range:
    half = cell_mm // 2
    return range((low_mm + half - 1) // cell_mm, (high_mm - half) // cell_mm + 1)


def _stroke_spans(stroke: Stroke, radius_mm: int, cell_mm: int) -> Iterator[Span]:
    for x, y in stroke.points:
        for row in _centres_between(y - radius_mm, y + radius_mm, cell_mm):
            reach = isqrt(radius_mm**2 - (row * cell_mm + cell_mm // 2 - y) ** 2)
            yield row, x - reach, x + reach
    for (ax, ay), (bx, by) in stroke.segments():
        if length := distance((ax, ay), (bx, by)):
            nx, ny = (ay - by) * radius_mm // length, (bx - ax) * radius_mm // length
            band = (ax + nx, ay + ny), (bx + nx, by + ny), (bx - nx, by - ny), (ax - nx, ay - ny)
            yield from _polygon_spans(band, cell_mm)
    if stroke.filled:
        yield from _polygon_spans(stroke.points, cell_mm)


def _polygon_spans(corners: Sequence[Point], cell_mm: int) -> Iterator[Span]:
    crossings: dict[int, list[int]] = {}
    for index, (bx, by) in enumerate(corners):
        ax, ay = corners[index - 1]
        for row in _centres_between(min(ay, by), max(ay, by) - 1, cell_mm):
            y = row * cell_mm + cell_mm // 2
            crossings.setdefault(row, []).append(ax + (bx - ax) * (y - ay) // (by - ay))
    for row, xs in crossings.items():
        xs.sort()
        for left, right in zip(xs[::2], xs[1::2], strict=True):
            yield row, left, right
