"""The heart of the relay: commands go into the open frame, and closed frames go to everyone."""

from game.protocol import wire
from game.protocol.log import Entry, LogReader, pack_frame
from game.protocol.wire import COMMANDS_PER_FRAME
from game.version import SEATS
from server.session.peer import Peer

TAIL_BYTES = 400  # about a second of a busy match; a client further behind fetches the rest
SILENT_S = 3.0  # a peer unheard for this long is sent no frames until it speaks again


class FrameLog:
    __slots__ = ("_open", "_starts", "_taken", "_taken_before", "data", "number", "present", "tick")
    _tail_bytes = TAIL_BYTES

    def __init__(self, number: int, present: list[bool]) -> None:
        self.number = number
        self.present = present  # by seat: a person plays it, as far as the log says
        self.data = bytearray()
        self.tick = 0
        self._starts = 0, 0  # of the two newest frames
        self._open: list[Entry] = []
        self._taken = [0] * SEATS  # each seat's commands, the open frame's included
        self._taken_before = [0] * SEATS  # the same, when the open frame began

    def reload(self, data: bytes) -> None:
        """Carry on from a journal."""
        reader = LogReader()
        while (frame := reader.read(data, len(data))) is not None:
            for seat, content in frame:
                if isinstance(content, bool):
                    self.present[seat] = content
                else:
                    self._taken[seat] += 1
        self.data, self.tick = bytearray(data[: reader.offset]), reader.tick
        self._taken_before = self._taken.copy()

    def take(self, seat: int, first: int, commands: list[bytes]) -> None:
        """Accept the seat's next commands from a run that starts at its command number `first`.

        Counting is what makes delivery exactly once and in order: a repeat is skipped, and
        whatever is over the cap or past a gap is left for the client to send again.
        """
        taken = self._taken[seat]
        if first <= taken:
            cap = self._taken_before[seat] + COMMANDS_PER_FRAME
            for command in commands[taken - first : max(cap - first, 0)]:
                self._open.append((seat, command))
                taken += 1
            self._taken[seat] = taken

    def rewind_seat(self, seat: int) -> int:
        """Forget what the seat has in the open frame, and count its commands in the log."""
        self._open = [entry for entry in self._open if entry[0] != seat]
        self._taken[seat] = self._taken_before[seat]
        return self._taken[seat]

    def set_present(self, seat: int, present: bool) -> None:
        self.present[seat] = present
        self._open.insert(0, (seat, present))

    def close_frame(self) -> bytes:
        frame = pack_frame(self._open)
        self._open.clear()
        self._taken_before = self._taken.copy()
        self._starts = self._starts[1], len(self.data)
        self.data += frame
        self.tick += 1
        return frame

    def send(self, peers: list[Peer], now: float, repeat: int) -> bool:
        """Send each peer all that it has not acknowledged. True if any wants that once more."""
        size = len(self.data)
        floor = max(size - self._tail_bytes, 0)
        tail = bytes(self.data[floor:])
        pack, kind, number, tick = wire.FRAMES_HEAD.pack, wire.FRAMES, self.number, self.tick
        again, heard_since = False, now - SILENT_S
        for peer in peers:
            start = peer.seen
            sends = peer.sends_per_frame
            if start >= size or (repeat and repeat >= sends) or peer.heard_at < heard_since:
                continue
            if start < floor or sends == wire.CONGESTED:
                # It is in trouble, which more traffic would only add to. It will fetch the rest.
                start = max(start, floor, self._starts[0])
            elif sends > repeat + 1:
                again = True
            peer.sent = sent = peer.sent + 1
            head = pack(kind, peer.token, sent, number, tick, start)
            peer.post.outbox.append((head + tail[start - floor :], peer.address))
        return again
