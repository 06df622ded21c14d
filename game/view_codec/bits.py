"""An update as a stream of bits, most significant first, padded with zeros to a whole byte."""

from collections.abc import Sequence
from itertools import islice

from game.errors import LanestepError

_DIGITS_TO_BITS = bytes.maketrans(b"01", b"\0\1")


class MalformedUpdate(LanestepError):
    """The only error that decoding raises. The decoder is then as it was before."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"the server sent an update with {fault}")


class ViewBits:
    """What fields are coded relative to: the view's tick, and the ids of its units in order."""

    tick = 0
    unit_ids: Sequence[int] = ()


class BitWriter(ViewBits):
    """Collects strings of "0" and "1". In Python, joining those is faster than shifting."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self.put = self._parts.append

    def to_bytes(self) -> bytes:
        digits = "".join(self._parts)
        return (int(digits, 2) << -len(digits) % 8).to_bytes((len(digits) + 7) // 8, "big")


class BitReader(ViewBits):
    def __init__(self, data: bytes) -> None:
        digits = f"{int.from_bytes(data, 'big'):0{len(data) * 8}b}" if data else ""
        self.stream = iter(digits.encode().translate(_DIGITS_TO_BITS))

    def take(self, count: int) -> int:
        value, taken = 0, 0
        for bit in islice(self.stream, count):
            value, taken = value << 1 | bit, taken + 1
        if taken < count:
            raise MalformedUpdate("its end missing")
        return value

    def expect_end(self) -> None:
        padding = bytes(islice(self.stream, 8))
        if len(padding) == 8 or any(padding):
            raise MalformedUpdate("bytes after its end")
