"""Delta coders for the values in a scene. Each writes a value, given the one that was expected.

`FieldCoders` makes them from the scene's type hints, so a new field is sent with no more code.
"""

from bisect import bisect_left
from collections.abc import Sequence
from enum import Enum
from itertools import compress, count
from operator import ne
from typing import Any, Protocol, get_args, get_origin, get_type_hints

from game.logic.model.scene import Point
from game.logic.rules import Rules
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate
from game.view_codec.huffman import CodeBook, HuffmanCode

MAX_LIST_LENGTH = 256  # of a hero's route or buffs; a real one has a few entries
_UNIT_ID_FIELDS = "source", "target"
_ABSOLUTE_FIELDS = "slot", "status", "seen_by", "team", "amount", "radius", "attack_range"


class FieldCoder(Protocol):
    blank: Any  # what is expected where nothing is known

    def write(self, out: BitWriter, expected: Any, value: Any) -> None: ...

    def read(self, bits: BitReader, expected: Any) -> Any: ...


class NumberCoder:
    """The difference from what was expected."""

    blank = 0

    def __init__(self, code: HuffmanCode) -> None:
        self._code = code

    def write(self, out: BitWriter, expected: int, value: int) -> None:
        out.put(self._code[value - expected])

    def read(self, bits: BitReader, expected: int) -> int:
        return expected + self._code.read(bits)


class AbsoluteCoder(NumberCoder):
    """The number itself, for one that has little to do with the last."""

    def write(self, out: BitWriter, expected: int, value: int) -> None:
        out.put(self._code[value])

    def read(self, bits: BitReader, expected: int) -> int:
        return self._code.read(bits)


class TickCoder(NumberCoder):
    """0 for none, or else the distance from the view's tick, with 1 for that tick itself."""

    def write(self, out: BitWriter, expected: int, value: int) -> None:
        out.put(self._code[value and value - out.tick + (value >= out.tick)])

    def read(self, bits: BitReader, expected: int) -> int:
        ahead = self._code.read(bits)
        return ahead and bits.tick + ahead - (ahead > 0)


class UnitIdCoder(NumberCoder):
    """0 for none, a place among the view's units from 1, or the negated id of any other unit."""

    def write(self, out: BitWriter, expected: int, value: int) -> None:
        ids = out.unit_ids
        place = bisect_left(ids, value)
        out.put(self._code[place + 1 if place < len(ids) and ids[place] == value else -value])

    def read(self, bits: BitReader, expected: int) -> int:
        place = self._code.read(bits)
        if place > len(bits.unit_ids):
            raise MalformedUpdate("a unit that is not in it")
        return bits.unit_ids[place - 1] if place > 0 else -place


class ChoiceCoder:
    """An index among fixed choices: an enum's members, or every name in the rules."""

    def __init__(self, code: HuffmanCode, choices: Sequence[Any]) -> None:
        self._code, self._choices, self.blank = code, choices, choices[0]
        self._indices = {choice: index for index, choice in enumerate(choices)}

    def write(self, out: BitWriter, expected: Any, value: Any) -> None:
        out.put(self._code[self._indices[value]])

    def read(self, bits: BitReader, expected: Any) -> Any:
        return self._choices[self._code.read_below(bits, len(self._choices))]


class PointCoder:
    """The difference along each axis."""

    blank = 0, 0

    def __init__(self, code: HuffmanCode) -> None:
        self._code = code

    def write(self, out: BitWriter, expected: Point, value: Point) -> None:
        out.put(self._code[value[0] - expected[0]] + self._code[value[1] - expected[1]])

    def read(self, bits: BitReader, expected: Point) -> Point:
        return expected[0] + self._code.read(bits), expected[1] + self._code.read(bits)


class BitmapCoder:
    """The length in bytes, and the places of the bits that differ."""

    blank = b""

    def __init__(self, lengths: HuffmanCode, gaps: HuffmanCode, max_bytes: int) -> None:
        self._lengths, self._gaps, self._max_bytes = lengths, gaps, max_bytes

    def write(self, out: BitWriter, expected: bytes, value: bytes) -> None:
        flips = int.from_bytes(expected[: len(value)], "little") ^ int.from_bytes(value, "little")
        out.put(self._lengths[len(value)])
        self._gaps.write_indices(out, compress(count(), map("1".__eq__, bin(flips)[::-1])))

    def read(self, bits: BitReader, expected: bytes) -> bytes:
        length = self._lengths.read_below(bits, self._max_bytes + 1)
        value = bytearray(expected[:length].ljust(length, b"\0"))
        for place in self._gaps.read_indices(bits, length * 8):
            value[place >> 3] ^= 1 << (place & 7)
        return bytes(value)


class ListCoder:
    """The change in length, which entries differ, and those entries.

    The two lists are lined up at their ends, since a route loses waypoints from its front.
    """

    blank = ()

    def __init__(self, growth: HuffmanCode, gaps: HuffmanCode, entry: FieldCoder) -> None:
        self._growth, self._gaps, self._entry = growth, gaps, entry

    def write(self, out: BitWriter, expected: tuple[Any, ...], value: tuple[Any, ...]) -> None:
        growth = len(value) - len(expected)
        out.put(self._growth[growth])
        if growth:
            expected = self._resized(expected, growth)
        changed = list(compress(count(), map(ne, expected, value)))
        self._gaps.write_indices(out, changed)
        for index in changed:
            self._entry.write(out, expected[index], value[index])

    def read(self, bits: BitReader, expected: tuple[Any, ...]) -> tuple[Any, ...]:
        growth = self._growth.read(bits)
        if not 0 <= len(expected) + growth <= MAX_LIST_LENGTH:
            raise MalformedUpdate("a list of an impossible length")
        value = list(self._resized(expected, growth))
        for index in self._gaps.read_indices(bits, len(value)):
            value[index] = self._entry.read(bits, value[index])
        return tuple(value)

    def _resized(self, entries: tuple[Any, ...], growth: int) -> tuple[Any, ...]:
        if growth <= 0:
            return entries[-growth:]
        return (entries[:1] or (self._entry.blank,)) * growth + entries


class RecordCoder:
    """A mask with a bit for each field that differs, and then those fields, last first.

    A field without a coder is left as expected: the caller sends it in another way.
    """

    def __init__(self, masks: HuffmanCode, kind: type, fields: Sequence[FieldCoder | None]) -> None:
        self._masks, self._kind = masks, kind
        self._fields = {1 << n: (n, field) for n, field in enumerate(fields) if field}
        self._bits = [1 << n if field else 0 for n, field in enumerate(fields)]
        self._unsent = ~sum(self._bits)
        self.blank: Any = tuple.__new__(kind, [field.blank if field else 0 for field in fields])

    def mask(self, expected: tuple[Any, ...], value: tuple[Any, ...]) -> int:
        return sum(compress(self._bits, map(ne, expected, value)))

    def write(self, out: BitWriter, expected: tuple[Any, ...], value: tuple[Any, ...]) -> None:
        mask = 0 if expected == value else self.mask(expected, value)
        out.put(self._masks[mask])
        if mask:
            self.write_fields(out, mask, expected, value)

    def write_fields(
        self, out: BitWriter, mask: int, expected: tuple[Any, ...], value: tuple[Any, ...]
    ) -> None:
        while mask:
            bit = 1 << mask.bit_length() - 1
            index, field = self._fields[bit]
            field.write(out, expected[index], value[index])
            mask ^= bit

    def read(self, bits: BitReader, expected: tuple[Any, ...]) -> Any:
        return self.read_fields(bits, self._masks.read(bits), expected)

    def read_fields(self, bits: BitReader, mask: int, expected: tuple[Any, ...]) -> Any:
        if mask & self._unsent:
            raise MalformedUpdate("an unknown field")
        value = list(expected)
        while mask:
            bit = 1 << mask.bit_length() - 1
            index, field = self._fields[bit]
            value[index] = field.read(bits, expected[index])
            mask ^= bit
        return tuple.__new__(self._kind, value)


class FieldCoders:
    """Makes the coders for one set of rules. A field's path names its Huffman codes."""

    def __init__(self, rules: Rules, codes: CodeBook) -> None:
        self.rules, self.codes = rules, codes
        # What every set of rules has comes first, so that the model suits changed rules too.
        creeps = [key for key in rules.unit_specs if key not in rules.monsters]
        others = {
            *rules.weapons,
            *rules.figures.values(),
            *rules.steps,
            *rules.items,
            *rules.blessings,
        }
        self._names = list(dict.fromkeys(["", "tower", *creeps, *sorted(others)]))

    def record(self, path: str, kind: Any, without: Sequence[str] = ()) -> RecordCoder:
        fields = [
            None if name in without else self.field(f"{path}.{name}", hint)
            for name, hint in get_type_hints(kind).items()
        ]
        return RecordCoder(self.codes(path), kind, fields)

    def field(self, path: str, hint: Any) -> FieldCoder:
        code, name = self.codes(path), path.rpartition(".")[2]
        if hint is int:
            if name.endswith("_tick"):
                return TickCoder(code)
            if name in _UNIT_ID_FIELDS:
                return UnitIdCoder(code)
            return AbsoluteCoder(code) if name in _ABSOLUTE_FIELDS else NumberCoder(code)
        if hint is str:
            return ChoiceCoder(code, self._names)
        if hint is bool:
            return ChoiceCoder(code, (False, True))
        if hint is bytes:
            vision_bytes = self.rules.terrain.vision_cells**2 // 8
            return BitmapCoder(code, self.codes(f"{path}.gap"), vision_bytes)
        if hint == Point:
            return PointCoder(code)
        if get_origin(hint) is not tuple:
            return (
                ChoiceCoder(code, list(hint)) if issubclass(hint, Enum) else self.record(path, hint)
            )
        parts = get_args(hint)
        if parts[-1] is ...:
            return ListCoder(code, self.codes(f"{path}.gap"), self.field(f"{path}.entry", parts[0]))
        return RecordCoder(
            code, tuple, [self.field(f"{path}.{n}", it) for n, it in enumerate(parts)]
        )
