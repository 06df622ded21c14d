"""A column of integers that mostly repeat or change steadily, in few bytes."""

import zlib

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from game.errors import LanestepError
from game.protocol.compression import inflate

Integers = NDArray[np.int64]
_LEVEL = 5  # of zlib: 8 takes four times as long, to save a twentieth


class Column(Struct, frozen=True, array_like=True):
    """One column, as it is stored."""

    deltas: bool  # each value is stored as its difference from the one before
    width: int  # bytes for each, zigzag-coded and little-endian; 0 if all are zero
    planar: bool  # all the lowest bytes come first, then all the next
    packed: bytes


def pack_column(values: Integers) -> Column:
    if not values.any():
        return Column(False, 0, False, b"")
    deltas = values.copy()
    deltas[1:] -= values[:-1]
    differenced = _rough_bits(deltas) < _rough_bits(values)
    stored = deltas if differenced else values
    zigzag = (stored << 1 ^ stored >> 63).view(np.uint64).astype("<u8", copy=False)
    width = (int(zigzag.max()).bit_length() + 7) // 8
    narrow = zigzag.view(np.uint8).reshape(-1, 8)[:, :width]
    layouts = [zlib.compress(it.tobytes(), _LEVEL) for it in (narrow, narrow.T)[:width]]
    packed = min(layouts, key=len)
    return Column(differenced, width, packed is not layouts[0], packed)


def unpack_column(column: Column, count: int) -> Integers:
    if not 0 <= column.width <= 8:
        raise LanestepError("a column is wider than 64 bits")
    if not column.width:
        return np.zeros(count, np.int64)
    data = inflate(column.packed, count * column.width, "a column")
    if len(data) != count * column.width:
        raise LanestepError("a column is too short")
    wide = np.zeros((count, 8), np.uint8)
    narrow = np.frombuffer(data, np.uint8)
    wide[:, : column.width] = narrow.reshape(
        count, column.width, order="F" if column.planar else "C"
    )
    zigzag = wide.view("<u8").ravel()
    stored: Integers = (zigzag >> 1).astype(np.int64) ^ -(zigzag & 1).astype(np.int64)
    return stored.cumsum() if column.deltas else stored


def _rough_bits(values: Integers) -> float:
    sizes = np.abs(values[values != 0].astype(np.float32))
    return float(np.log2(sizes).sum()) + 4 * len(sizes)
