"""The default scheme: commands are sent at once, and a frame runs as soon as it arrives."""

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.sync.frame_stream import STALL_S, FrameStream
from game.protocol.log import Frame
from game.protocol.messages import MatchStart

CONGESTION_WINDOW = 4  # commands in flight while the link has a queue; each INPUT has them all


class OptimisticClient:
    """The `SyncClient` of the `optimistic` scheme, which waits for nobody and has no turns."""

    waiting_for: tuple[int, ...] = ()
    waited_for: frozenset[int] = frozenset()
    forfeited: tuple[int, ...] = ()
    next_command_tick = None

    def __init__(self, stream: FrameStream, connection: Connection) -> None:
        self._stream, self._commands = stream, stream.commands
        self._redundancy, self._congestion = connection.redundancy, connection.congestion
        self._sends_left = 0  # of the newest command, in quick succession

    def resume(self, start: MatchStart, now: float) -> None:
        self._stream.resume(start, now)

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        self._stream.on_datagram(kind, body, now)

    def poll(self, now: float) -> None:
        """In a stall or a queue new commands are held back, so that later ones can replace them."""
        queued = self._congestion.congested and len(self._commands.in_flight) >= CONGESTION_WINDOW
        may_send = self._commands.held and not (queued or self.stalled(now))
        if fresh := may_send and self._commands.release():
            self._sends_left = self._redundancy.sends
        if fresh or self._stream.input_due(now):
            self._sends_left = max(self._sends_left - 1, 0)
            in_flight = [command.data for command in self._commands.in_flight]
            self._stream.send_input(now, in_flight, repeat=self._sends_left > 0)
        self._stream.fetch(now)

    @property
    def due(self) -> float:
        return self._stream.due

    def next_frame(self) -> Frame | None:
        return self._stream.next_frame()

    def stalled(self, now: float) -> bool:
        return now - self._stream.frame_at > STALL_S

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        queued = (*self._commands.in_flight, *self._commands.held)
        return [UnconfirmedCommand(command.data, None, command.at) for command in queued]
