"""The relay's copy of the frame log, and the open frame that commands go into."""

import operator
from typing import NamedTuple

from game.protocol.log import Frame, LogReader, pack_frame
from game.protocol.wire import COMMAND_WINDOW, COMMANDS_PER_FRAME, MAX_COMMAND, pack_commands
from game.version import SEATS


class LogCounts(NamedTuple):
    """What the first `size` bytes of a log add up to."""

    size: int
    tick: int
    commands: list[int]  # by seat
    present: list[bool]


class FrameLog:
    """Every closed frame as one byte stream. It takes each command exactly once, by counting."""

    __slots__ = ("_in_open", "_open", "data", "newest_offsets", "present", "taken", "tick")

    def __init__(self, present: list[bool]) -> None:
        self.present = present  # by seat: a person plays it, as far as the log says
        self.data = bytearray()
        self.tick = 0
        self.newest_offsets = 0, 0  # of the two newest frames
        self._open = bytearray(1)  # as it will be in the log
        self.taken = [0] * SEATS  # each seat's commands, the open frame's included
        self._in_open = bytearray(SEATS)  # each seat's commands in the open frame

    def counts(self) -> LogCounts:
        """Of the closed frames."""
        commands = list(map(operator.sub, self.taken, self._in_open))
        return LogCounts(len(self.data), self.tick, commands, self.present)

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
        self.data, self.tick = data, reader.tick

    def take(self, seat: int, first: int, packed: bytes, at: int = 0) -> bool:
        """Accept the seat's next commands from those at `at`, which start at its number `first`.

        A repeat is skipped. What is over the cap or after a gap is left for the client to resend.
        True if any was accepted. This unpacks as it goes, since it runs for most datagrams.
        """
        before = taken = self.taken[seat]
        end, last = len(packed), first + COMMAND_WINDOW
        while at < end and first < last:
            size = packed[at]
            at += 1 + size
            if not 0 < size <= MAX_COMMAND or at > end:
                break
            if first == taken and self._in_open[seat] < COMMANDS_PER_FRAME:
                self._in_open[seat] += 1
                frame = self._open
                frame[0] += 1
                frame.append(seat << 4 | size - 1)
                frame += packed[at - size : at]
                self.taken[seat] = taken = taken + 1
            first += 1
        return taken > before

    def append(self, seat: int, command: bytes) -> None:
        """Accept a command that is known to be the seat's next."""
        self.take(seat, self.taken[seat], pack_commands([command]))

    def rewind_seat(self, seat: int) -> int:
        """Drop what the seat has in the open frame, and count its commands in the log."""
        self._open[:] = pack_frame([entry for entry in self._open_entries() if entry[0] != seat])
        self.taken[seat] -= self._in_open[seat]
        self._in_open[seat] = 0
        return self.taken[seat]

    def set_present(self, seat: int, present: bool) -> None:
        self.present[seat] = present
        self._open[:] = pack_frame([(seat, present), *self._open_entries()])

    def open_frame(self) -> bytes:
        return bytes(self._open)

    def _open_entries(self) -> Frame:
        return LogReader().read(self._open, len(self._open)) or ()

    def close_frame(self) -> bytes:
        frame = bytes(self._open)
        self._open, self._in_open = bytearray(1), bytearray(SEATS)
        self.newest_offsets = self.newest_offsets[1], len(self.data)
        self.data += frame
        self.tick += 1
        return frame
