"""The frame log as it comes down from the relay, which is the same under every lockstep scheme."""

import math
from collections.abc import Iterator

from game.client.connection import Connection
from game.client.heard_commands import HeardCommands
from game.client.match_source import UnconfirmedCommand
from game.client.sync.download import Download
from game.client.sync.match_stream import MatchStream
from game.protocol import wire
from game.protocol.log import MAX_LOG_BYTES, Frame, LogReader
from game.protocol.messages import MatchStart

RARE_ACK_TICKS = 5  # between acknowledgements, unless they are prompt
MEASURING_TICKS = 45  # of a match's traffic, after which the link's loss is known well enough
OVERLAP_TICKS = 2  # frames in a first copy
BURST_TICKS = 3  # a longer step between two frames is neither jitter nor random loss
HOLE_WAIT_S = 0.05  # before a hole is fetched, since a copy that fills it may have been overtaken
FETCH_ROUND_S = 0.02
FETCH_WINDOW = 48  # ranges outstanding while the player waits: 200 kB/s at a 250 ms round trip
BACKGROUND_WINDOW = 1  # on a narrow link, and for old frames that only the replay needs


class FrameStream(MatchStream):
    """Receives and acknowledges frames, fetches missing ones, and finds our commands in them."""

    def __init__(self, start: MatchStart, connection: Connection) -> None:
        super().__init__(start, connection)
        self.log = Download(start.log_size)
        offer = start.keyframe
        self.keyframe = Download(offer.size) if offer else None
        # Where the next frame to run is, and how far our own commands have been looked for:
        self.reader = LogReader(offer.offset, offer.tick) if offer else LogReader()
        self.ack_reader = LogReader(start.log_size, start.tick)
        self.heard = HeardCommands()
        self.fetch_at = connection.clock.now
        self._last_restart = start.last_restart
        self._acked_tick = start.tick

    def continues_in(self, start: MatchStart) -> bool:
        """False for another match, or if a restarted relay has lost frames that we were sent."""
        intact = start.intact_size(self._last_restart) >= len(self.log.data)
        return intact and (start.header, start.seat) == (self.start.header, self.start.seat)

    def resume(self, start: MatchStart, now: float) -> None:
        self.match_number, self._last_restart = start.number, start.last_restart
        self._extend(start.tick, start.log_size, now)
        self._input_at = now

    def abandon_keyframe(self) -> None:
        self.keyframe, self.reader = None, LogReader()

    def start_before(self, tick: int) -> None:
        if self.keyframe and self.reader.tick >= tick:
            self.abandon_keyframe()

    def next_frame(self) -> Frame | None:
        frame = self.reader.read(self.log.data, self.log.whole_until(self.reader.offset))
        if frame is not None:
            self.heard.add_frame(self.reader.tick, frame)
        return frame

    def commands_yet_to_run(self) -> list[UnconfirmedCommand]:
        """Our own, in frames that have arrived but have not run."""
        return list(self._own_commands(LogReader(self.reader.offset, self.reader.tick)))

    # Receiving

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        if kind == wire.FRAMES:
            number, tick, offset = wire.FRAMES_BODY.unpack_from(body)
            data = body[wire.FRAMES_BODY.size :]
            if number == self.match_number and offset + len(data) <= MAX_LOG_BYTES:
                new = tick > self.newest_tick
                self._extend(tick, offset + len(data), now)
                self._put(offset, data)
                if new and (self.prompt_acks(now) or tick - self._acked_tick >= RARE_ACK_TICKS):
                    self._input_at = now
        elif kind == wire.FETCHED:
            number, source, offset = wire.FETCHED_BODY.unpack_from(body)
            if number == self.match_number:
                self._on_fetched(source, offset, body[wire.FETCHED_BODY.size :])

    def _on_fetched(self, source: int, offset: int, data: bytes) -> None:
        if source == wire.LOG_SOURCE:
            self._put(offset, data)
        elif self.keyframe and source == self.reader.tick:
            if data:
                self.keyframe.put(offset, data)
            else:
                self.abandon_keyframe()

    def _extend(self, tick: int, log_size: int, now: float) -> None:
        if tick > self.newest_tick:
            skipped = tick - self.newest_tick > BURST_TICKS
            # Fast resends shorten bursts, so a shorter one is enough to keep them on.
            fast = self._redundancy.fast_resends(now)
            shortened = fast and tick - self.newest_tick == BURST_TICKS
            if (skipped or shortened) and self.newest_tick > self.start.tick:
                self._redundancy.on_burst(now)
            self.fetch_at = min(self.fetch_at, now if skipped else now + HOLE_WAIT_S)
            self.newest_tick, self.frame_at = tick, now
            self.log.grow(log_size)

    def _put(self, offset: int, data: bytes) -> None:
        self.log.put(offset, data)
        for _ in self._own_commands(self.ack_reader):
            self.commands.confirm()
        if self.keyframe is None and self.log.complete:
            self.fetch_at = math.inf

    def _own_commands(self, reader: LogReader) -> Iterator[UnconfirmedCommand]:
        end, own_seat = self.log.whole_until(reader.offset), self.start.seat
        while (frame := reader.read(self.log.data, end)) is not None:
            for seat, content in frame:
                if seat == own_seat and isinstance(content, bytes):
                    yield UnconfirmedCommand(content, reader.tick)

    # Sending

    def prompt_acks(self, now: float) -> bool:
        """Also until the loss is known, and while a frame is missing that no later one brings."""
        starting = self.newest_tick - self.start.tick < MEASURING_TICKS and not self._stats.clean
        missing = self.live and self.newest_tick - self.ack_reader.tick > OVERLAP_TICKS
        wanted = (starting or missing) and not self._redundancy.backed_off
        return wanted or self._redundancy.prompt_acks(now)

    @property
    def due(self) -> float:
        return min(self._input_at, self.fetch_at)

    def send_input(self, now: float, commands: list[bytes]) -> None:
        """An INPUT datagram: the acknowledgement, then the commands."""
        self._acked_tick = self.newest_tick
        self._send_input(
            now, self.log.whole_until(self.ack_reader.offset), wire.pack_commands(commands)
        )

    def fetch(self, now: float) -> None:
        """Ask for what is missing: first what the player waits for, then older frames."""
        log, congested = self.log, self._connection.congestion.congested
        if now < self.fetch_at:
            return
        timeout_s = 0.08 + 1.3 * self._stats.rtt_ms / 1000
        window = 2 * BACKGROUND_WINDOW if self._redundancy.backed_off else FETCH_WINDOW
        wanted = {wire.LOG_SOURCE: log.ask(self.reader.offset, now, timeout_s, window)}
        if self.keyframe:
            wanted[self.reader.tick] = self.keyframe.ask(0, now, timeout_s, window)
        elif self.wants_whole_log and not wanted[wire.LOG_SOURCE]:
            wanted[wire.LOG_SOURCE] = log.ask(0, now, timeout_s, window)
        elif self.live and not congested and not wanted[wire.LOG_SOURCE]:
            wanted[wire.LOG_SOURCE] = log.ask(0, now, timeout_s, BACKGROUND_WINDOW)
        self.fetch_at = math.inf if log.complete and not self.keyframe else now + FETCH_ROUND_S
        for source, ranges in wanted.items():
            if ranges:
                head = wire.FETCH_BODY.pack(self.match_number, source)
                body = b"".join(wire.RANGE.pack(*span) for span in ranges)
                self._connection.send_datagram(wire.FETCH, head + body)
