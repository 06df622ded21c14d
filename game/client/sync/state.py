"""State sync: commands go up stamped with a tick, and updates of the team's view come down."""

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.sync.frame_stream import FrameStream
from game.client.sync.update_stream import UpdateStream
from game.protocol import wire
from game.protocol.messages import MatchRecord, MatchStart


class StateClient:
    """The client's side of the `state` scheme. It gets frames only once the match is over."""

    waiting_for: tuple[int, ...] = ()
    forfeited: tuple[int, ...] = ()

    def __init__(self, stream: UpdateStream, connection: Connection) -> None:
        self.record: MatchRecord | None = None
        self.whole_log: bytes | None = None  # once all of the record's has been fetched
        self._stream, self._connection = stream, connection
        self._frames: FrameStream | None = None  # of the record

    def resume(self, start: MatchStart, now: float) -> None:
        self._stream.resume(start, now)

    def on_record(self, record: MatchRecord) -> None:
        if self.record is None:
            self.record, self._frames = record, FrameStream(record.start, self._connection)
        self._report_result()

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        if kind == wire.UPDATES:
            self._stream.on_updates(body, now)
        elif kind == wire.FETCHED and self._frames and self.whole_log is None:
            self._frames.on_datagram(kind, body, now)
            log = self._frames.log
            if log.complete:
                self.whole_log = bytes(log.data)
                self._report_result()

    def poll(self, now: float) -> None:
        self._stream.release_commands(now)
        if self._stream.input_due(now):
            self._stream.send_input(now)
        if self._frames:
            self._frames.match_number = self._stream.match_number
            self._frames.fetch(now)

    @property
    def due(self) -> float:
        return min(self._stream.due, self._frames.fetch_at) if self._frames else self._stream.due

    def stalled(self, now: float) -> bool:
        return self._stream.stalled(now)

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        """All that no decoded update holds, each with the tick that it is stamped for."""
        stream = self._stream
        received = [command for update in stream.received for command in update.commands]
        queued = *received, *stream.commands.in_flight, *stream.commands.held
        return [UnconfirmedCommand(command.data, command.tick, command.at) for command in queued]

    def _report_result(self) -> None:
        """A rematch waits for this, so that it takes the log away from nobody."""
        if self.record and self.whole_log is not None:
            self._connection.send(self.record.result)
