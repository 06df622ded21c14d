"""State sync's stream of updates as it comes down from the relay."""

from collections import deque
from typing import NamedTuple

from game.client.connection import Connection
from game.client.sync.command_clock import CommandClock
from game.client.sync.command_queue import IssuedCommand
from game.client.sync.match_stream import MatchStream
from game.protocol import updates, wire
from game.protocol.messages import MatchStart

MAX_PIECES = 64  # that are kept for after a gap


class ReceivedUpdate(NamedTuple):
    """One tick's update, still encoded, and our commands that ran on that tick."""

    data: bytes
    commands: list[IssuedCommand]


class UpdateStream(MatchStream):
    """Puts the updates in order, acknowledges them, and finds our commands in them."""

    def __init__(self, start: MatchStart, connection: Connection) -> None:
        super().__init__(start, connection)
        self.received: deque[ReceivedUpdate] = deque()
        self.clock = CommandClock()
        self.resume(start, connection.clock.now)

    def continues_in(self, start: MatchStart) -> bool:
        """False for another match or view, or if a restarted relay has lost what we were sent."""
        old, commands = self.start, self.commands
        intact = start.tick >= self.newest_tick
        intact &= 0 <= start.commands - commands.first <= len(commands.in_flight)
        return intact and (start.header, start.seat, start.team) == (old.header, old.seat, old.team)

    def resume(self, start: MatchStart, now: float) -> None:
        """Each connection has a stream of its own, which starts with a full view."""
        self.match_number, self._input_at = start.number, now
        self._offset = 0  # all before it has come
        self._partial = bytearray()  # the start of a record
        self._pieces: dict[int, bytes] = {}  # by offset

    def on_updates(self, body: bytes, now: float) -> None:
        if len(body) < updates.UPDATES_BODY.size:
            return
        number, offset, afresh, input_number, slack = updates.UPDATES_BODY.unpack_from(body)
        if number != self.match_number:
            return
        self.clock.on_slack(input_number, slack, now)
        piece = body[updates.UPDATES_BODY.size :]
        if afresh and offset > self._offset:
            self._offset, self._partial = offset, bytearray()
        if len(piece) > len(self._pieces.get(offset, b"")):
            self._pieces[offset] = piece
        if len(self._pieces) > MAX_PIECES:
            del self._pieces[max(self._pieces)]
        before = self._offset
        while self._pieces and (first := min(self._pieces)) <= self._offset:
            new = self._pieces.pop(first)[self._offset - first :]
            self._partial += new
            self._offset = min(self._offset + len(new), updates.MAX_OFFSET)
        if self._offset > before:
            self._input_at = now  # the sooner it is acknowledged, the less is repeated
        for count, data in updates.take_records(self._partial):
            self.received.append(ReceivedUpdate(data, self._confirm(count)))
            self.frame_at = now

    def _confirm(self, count: int) -> list[IssuedCommand]:
        """A full view may be older than the count that the subscription began with."""
        commands, newly = self.commands, (count - self.commands.first) % 256
        confirmed = list(commands.in_flight)[:newly] if newly <= len(commands.in_flight) else []
        for _ in confirmed:
            commands.confirm()
        return confirmed

    @property
    def due(self) -> float:
        return self._input_at

    def send_input(self, now: float) -> None:
        stamped = [updates.STAMP.pack(it.tick & 0xFFFF) + it.data for it in self.commands.in_flight]
        reading = updates.STATE_INPUT.pack(*self.clock.next_input(now))
        self._send_input(now, self._offset, reading + wire.pack_commands(stamped))
