"""The default scheme: commands are sent at once, and a frame runs as soon as it arrives."""

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.sync.frame_stream import FrameStream
from game.protocol import wire
from game.protocol.log import Frame, LogReader
from game.protocol.loss_detection import is_recent_loss
from game.protocol.messages import MatchStart
from game.version import TICK_MS

ASKS_PER_LEASE = 4  # so that a few may be lost


class OptimisticClient:
    """The `SyncClient` of the `optimistic` scheme, which waits for nobody and has no turns."""

    waiting_for: tuple[int, ...] = ()
    waited_for: frozenset[int] = frozenset()
    forfeited: tuple[int, ...] = ()
    next_command_tick = None

    def __init__(self, stream: FrameStream, connection: Connection) -> None:
        self._stream, self._commands = stream, stream.commands
        self._connection, self._ask_at = connection, 0.0

    def resume(self, start: MatchStart, now: float) -> None:
        self._stream.resume(start, now)

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        if kind != wire.OPEN_FRAME:
            self._on_frames(kind, body, now)
            return
        number, tick = wire.OPEN_FRAME_BODY.unpack_from(body)
        if number == self._stream.match_number:
            frame = LogReader(wire.OPEN_FRAME_BODY.size).read(body, len(body))
            self._stream.heard.add_early(tick, frame or ())

    def _on_frames(self, kind: int, body: bytes, now: float) -> None:
        """Times the commands that have come back, and resends those that should have."""
        stream, commands, stats = self._stream, self._commands, self._connection.stats
        waiting, first, tick = list(commands.in_flight), commands.first, stream.ack_reader.tick
        stream.on_datagram(kind, body, now)
        for command in waiting[: commands.first - first]:
            stats.add_command_trip(1000 * (now - command.at) - TICK_MS / 2)
        has_new_frame = tick < stream.ack_reader.tick == stream.newest_tick
        oldest = commands.in_flight[0] if commands.in_flight else None
        if has_new_frame and oldest and is_recent_loss(now - oldest.at, stats.rtt_ms):
            stream.resend_commands(now)

    def poll(self, now: float) -> None:
        self._stream.release_commands(now)
        if self._stream.input_due(now):
            self._stream.send_input(now, [command.data for command in self._commands.in_flight])
        self._stream.fetch(now)
        if self._stream.heard.wanted and now >= self._ask_at:
            self._ask_at = now + wire.FORWARDING_LEASE_S / ASKS_PER_LEASE
            self._connection.send_datagram(wire.OPEN_FRAME, b"")

    @property
    def due(self) -> float:
        return self._stream.due

    def next_frame(self) -> Frame | None:
        return self._stream.next_frame()

    def stalled(self, now: float) -> bool:
        return self._stream.stalled(now)

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        queued = (*self._commands.in_flight, *self._commands.held)
        return [UnconfirmedCommand(command.data, None, command.at) for command in queued]
