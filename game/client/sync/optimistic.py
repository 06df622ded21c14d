"""The default scheme: commands are sent at once, and a frame runs as soon as it arrives."""

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.sync.frame_stream import FrameStream
from game.protocol.log import Frame
from game.protocol.messages import MatchStart


class OptimisticClient:
    """The `SyncClient` of the `optimistic` scheme, which waits for nobody and has no turns."""

    waiting_for: tuple[int, ...] = ()
    waited_for: frozenset[int] = frozenset()
    forfeited: tuple[int, ...] = ()
    next_command_tick = None

    def __init__(self, stream: FrameStream, connection: Connection) -> None:
        self._stream, self._commands = stream, stream.commands

    def resume(self, start: MatchStart, now: float) -> None:
        self._stream.resume(start, now)

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        self._stream.on_datagram(kind, body, now)

    def poll(self, now: float) -> None:
        self._stream.release_commands(now)
        if self._stream.input_due(now):
            self._stream.send_input(now, [command.data for command in self._commands.in_flight])
        self._stream.fetch(now)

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
