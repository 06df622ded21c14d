"""Reassembly of a log or a keyframe, whose ranges arrive in any order."""

from collections.abc import Iterator

from game.protocol.wire import MAX_PAYLOAD


class Download:
    """The bytes that have come, and the holes that are still to be fetched."""

    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self._have = bytearray(size)  # 1 for each byte that has come
        self._first_hole = 0  # or an earlier offset
        self._asked_at: dict[int, float] = {}  # by the number of the datagram-sized block

    def grow(self, size: int) -> None:
        if (more := size - len(self.data)) > 0:
            self.data += bytes(more)
            self._have += bytes(more)

    def put(self, offset: int, piece: bytes) -> None:
        end = offset + len(piece)
        if end <= len(self.data):
            self.data[offset:end] = piece
            self._have[offset:end] = b"\1" * len(piece)

    @property
    def complete(self) -> bool:
        self._first_hole = self.whole_until(self._first_hole)
        return self._first_hole == len(self.data)

    def whole_until(self, start: int) -> int:
        """Where the first hole at or after `start` is, or the size if there is none."""
        hole = self._have.find(0, start)
        return len(self.data) if hole < 0 else hole

    def ask(self, start: int, now: float, timeout_s: float, window: int) -> list[tuple[int, int]]:
        """The (offset, size) ranges to request, keeping at most `window` of them outstanding."""
        ranges = []
        for _, (offset, size) in zip(range(window), self._holes(start), strict=False):
            asked_at = self._asked_at.get(offset // MAX_PAYLOAD)
            if asked_at is None or now - asked_at >= timeout_s:
                self._asked_at[offset // MAX_PAYLOAD] = now
                ranges.append((offset, size))
        return ranges

    def _holes(self, start: int) -> Iterator[tuple[int, int]]:
        while (offset := self._have.find(0, start)) >= 0:
            start = offset - offset % MAX_PAYLOAD + MAX_PAYLOAD
            yield offset, self._have.rfind(0, offset, start) + 1 - offset
