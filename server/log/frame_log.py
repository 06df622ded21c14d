"""The relay's copy of the frame log, and the open frame that commands go into."""

from typing import NamedTuple

from game.protocol.log import Entry, LogReader, pack_frame
from game.protocol.wire import COMMANDS_PER_FRAME
from game.version import SEATS


class LogCounts(NamedTuple):
    """What the first `size` bytes of a log add up to."""

    size: int
    tick: int
    commands: list[int]  # by seat
    present: list[bool]


class FrameLog:
    """Every closed frame as one byte stream. It takes each command exactly once, by counting."""

    def __init__(self, present: list[bool]) -> None:
        self.present = present  # by seat: a person plays it, as far as the log says
        self.data = bytearray()
        self.tick = 0
        self.newest_offsets = 0, 0  # of the two newest frames
        self._open: list[Entry] = []
        self.taken = [0] * SEATS  # each seat's commands, the open frame's included
        self._taken_before = [0] * SEATS  # the same, when the open frame began

    def counts(self) -> LogCounts:
        """Between two frames."""
        return LogCounts(len(self.data), self.tick, self._taken_before, self.present)

    def reload(self, data: bytearray, counts: LogCounts | None = None) -> None:
        """Continue from a stored log. Only the frames after `counts` have to be read."""
        size, tick, self.taken, self.present = counts or self.counts()
        reader = LogReader(size, tick)
        while (frame := reader.read(data, len(data))) is not None:
            for seat, content in frame:
                if isinstance(content, bool):
                    self.present[seat] = content
                else:
                    self.taken[seat] += 1
        del data[reader.offset :]
        self.data, self.tick, self._taken_before = data, reader.tick, self.taken.copy()

    def take(self, seat: int, first: int, commands: list[bytes]) -> bool:
        """Accept the seat's next commands from a run that starts at its command number `first`.

        A repeat is skipped. What is over the cap or after a gap is left for the client to resend.
        True if any was accepted.
        """
        before = taken = self.taken[seat]
        cap = self._taken_before[seat] + COMMANDS_PER_FRAME
        for command in commands:
            if first == taken < cap:
                self._open.append((seat, command))
                self.taken[seat] = taken = taken + 1
            first += 1
        return taken > before

    def append(self, seat: int, command: bytes) -> None:
        """Accept a command that is known to be the seat's next."""
        self.take(seat, self.taken[seat], [command])

    def rewind_seat(self, seat: int) -> int:
        """Drop what the seat has in the open frame, and count its commands in the log."""
        self._open = [entry for entry in self._open if entry[0] != seat]
        self.taken[seat] = self._taken_before[seat]
        return self.taken[seat]

    def set_present(self, seat: int, present: bool) -> None:
        self.present[seat] = present
        self._open.insert(0, (seat, present))

    def open_frame(self) -> bytes:
        return pack_frame(self._open)

    def close_frame(self) -> bytes:
        frame = pack_frame(self._open)
        self._open.clear()
        self._taken_before = self.taken.copy()
        self.newest_offsets = self.newest_offsets[1], len(self.data)
        self.data += frame
        self.tick += 1
        return frame
