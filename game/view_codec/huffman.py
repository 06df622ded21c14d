"""Static Huffman codes for integers, one for each context in which the format writes a number.

A common value has a code word of its own. Any other is written as the code word of its size (its
bit length after zigzag coding) and then its bits below the top one. A size that training never saw
follows an escape. So every value can be written, and the model only decides how briefly.
"""

import heapq
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import msgspec

from assets import ASSETS
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate

MODEL_PATH = ASSETS / "view_codec_model.json"  # written by tools/train_view_codec.py
_SIZE_BITS = 6  # so a magnitude is below 2**62
_KEPT_MAGNITUDES = 1024  # the bits of smaller numbers are worked out only once
_VALUE, _SIZE, _ESCAPE = range(3)


class SymbolCounts(msgspec.Struct, frozen=True, array_like=True):
    """How often training saw each common value in one context, and each size of the others."""

    values: dict[int, int] = {}
    sizes: dict[int, int] = {}


def zigzag(value: int) -> int:
    return value << 1 if value >= 0 else ~(value << 1)


class HuffmanCode(dict[int, str]):
    """`code[value]` is the value's bits, and `code.read` reads them back."""

    def __init__(self, counts: SymbolCounts) -> None:
        leaves = [(count, (_VALUE, value)) for value, count in counts.values.items()]
        leaves += [(count, (_SIZE, size)) for size, count in counts.sizes.items()]
        # A node is a list of two branches, or a leaf. Equal counts are taken in order of making.
        heap: list[tuple[int, int, Any]] = sorted(
            (count, order, leaf) for order, (count, leaf) in enumerate([*leaves, (0, (_ESCAPE, 0))])
        )
        for order in range(len(heap), 2 * len(heap) - 1):
            first, second = heapq.heappop(heap), heapq.heappop(heap)
            heapq.heappush(heap, (first[0] + second[0], order, [first[2], second[2]]))
        self._tree = heap[0][2]
        words = dict(_code_words(self._tree, ""))
        self._size_words = [
            words.get((_SIZE, size)) or f"{words[_ESCAPE, 0]}{size:0{_SIZE_BITS}b}"
            for size in range(1 << _SIZE_BITS)
        ]
        super().__init__({value: words[_VALUE, value] for value in counts.values})

    def __missing__(self, value: int) -> str:
        magnitude = zigzag(value)
        digits = self._size_words[magnitude.bit_length()] + bin(magnitude)[3:]
        if magnitude < _KEPT_MAGNITUDES:
            self[value] = digits
        return digits

    def read(self, bits: BitReader) -> int:
        node = self._tree
        if type(node) is list:
            for bit in bits.stream:
                node = node[bit]
                if type(node) is tuple:
                    break
            else:
                raise MalformedUpdate("its end missing")
        kind: int = node[0]
        number: int = node[1]
        if kind == _VALUE:
            return number
        size = number if kind == _SIZE else bits.take(_SIZE_BITS)
        magnitude = 1 << size - 1 | bits.take(size - 1) if size else 0
        return ~(magnitude >> 1) if magnitude & 1 else magnitude >> 1

    def read_below(self, bits: BitReader, limit: int) -> int:
        """A count or an index."""
        value = self.read(bits)
        if not 0 <= value < limit:
            raise MalformedUpdate("a count or an index out of range")
        return value

    def write_indices(self, out: BitWriter, rising: Iterable[int]) -> None:
        """Each as its distance from the one before, and then a 0."""
        last = -1
        for index in rising:
            out.put(self[index - last])
            last = index
        out.put(self[0])

    def read_indices(self, bits: BitReader, limit: int) -> list[int]:
        indices, last = [], -1
        while gap := self.read_below(bits, limit - last):
            last += gap
            indices.append(last)
        return indices


CodeBook = Callable[[str], HuffmanCode]  # by the name of a context


@cache
def trained_code(context: str) -> HuffmanCode:
    return HuffmanCode(_model().get(context, SymbolCounts()))


@cache
def _model() -> dict[str, SymbolCounts]:
    return msgspec.json.decode(MODEL_PATH.read_bytes(), type=dict[str, SymbolCounts])


def _code_words(node: Any, prefix: str) -> Iterable[tuple[tuple[int, int], str]]:
    if type(node) is tuple:
        return [(node, prefix)]
    return [*_code_words(node[0], prefix + "0"), *_code_words(node[1], prefix + "1")]
