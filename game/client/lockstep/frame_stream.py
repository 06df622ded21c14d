"""One match's traffic at the client: its log coming down, and the own commands going up."""

from game.client.link_stats import LinkStats
from game.client.lockstep.command_queue import CommandQueue, IssuedCommand
from game.client.lockstep.download import Download
from game.protocol import wire
from game.protocol.log import MAX_LOG_BYTES, Frame, LogReader
from game.protocol.messages import MatchStart
from game.version import TICK_S

REPEAT_S = 0.012  # between the sends of a new command
CALM_ACK_TICKS = 5  # on a calm link, fewer acknowledgements save the relay more than they cost
HEARTBEAT_S = 0.35  # the relay goes on hearing that we are live, frames or not
STALL_S = 0.5  # without a frame: new commands are held back, where later ones can replace them
FETCH_ROUND_S = 0.02
FETCH_WINDOW = 48  # pieces outstanding while the player waits: 200 kB/s at a 250 ms round trip
TRICKLE_WINDOW = 1  # on a narrow link, and for history that only the replay needs


class FrameStream:
    """Under the optimistic scheme. `TurnFeed` adds what the others need."""

    def __init__(self, begin: MatchStart, meter: LinkStats, now: float) -> None:
        self.begin = begin
        self.log = Download(begin.log_size)
        self.newest_tick = begin.tick
        self.pending = CommandQueue(begin.commands)
        self.keyframe = Download(begin.keyframe.size) if begin.keyframe else None
        self.reader = LogReader()  # at the next frame to run
        if begin.keyframe:
            self.reader = LogReader(begin.keyframe.offset, begin.keyframe.tick)
        self.live = False  # the client keeps up, so its player may have the hero
        self.hurry = False  # the client is about to go, and its replay wants the whole history
        self.longest_wait_s = 0.0  # between two new frames
        # These change only where frames wait for every player:
        self.waiting_for: tuple[int, ...] = ()  # seats
        self.forfeited: tuple[int, ...] = ()
        self._meter = meter
        self._number = begin.number
        self._restarts = len(begin.resumed_sizes)
        self._scout = LogReader(begin.log_size, begin.tick)  # looks for own commands, on arrival
        self._frame_at = self._fetch_at = self._input_at = now
        self._acked_tick = begin.tick
        self._told_live = False
        self._repeats_left = 0

    def continues_in(self, begin: MatchStart) -> bool:
        """False for another match, or if a restarted relay has lost frames that we were sent."""
        found = begin.resumed_sizes[self._restarts :]
        intact = all(size >= len(self.log.data) for size in found)
        return intact and (begin.header, begin.seat) == (self.begin.header, self.begin.seat)

    def carry_on(self, begin: MatchStart, now: float) -> None:
        self._number, self._restarts = begin.number, len(begin.resumed_sizes)
        self._learn(begin.tick, begin.log_size, now)
        self._input_at = now

    def abandon_keyframe(self) -> None:
        self.keyframe, self.reader = None, LogReader()

    def next_frame(self) -> Frame | None:
        return self.reader.read(self.log.data, self.log.whole_until(self.reader.offset))

    def issue(self, data: bytes, replaceable: bool, now: float) -> None:
        self.pending.add(IssuedCommand(data, now, replaceable))

    def stalled(self, now: float) -> bool:
        return now - self._frame_at > STALL_S

    @property
    def next_turn(self) -> int | None:
        """The tick that a command given now will run on, if the scheme settles that in advance."""
        return None

    def scheduled_turns(self) -> list[int]:
        """The same for each pending command: those in flight, then those held."""
        return []

    # Down

    def receive_frames(self, data: bytes, now: float) -> None:
        _, _, _, number, tick, offset = wire.FRAMES_HEAD.unpack_from(data)
        piece = data[wire.FRAMES_HEAD.size :]
        if number == self._number and offset + len(piece) <= MAX_LOG_BYTES:
            self._learn(tick, offset + len(piece), now)
            self._put(offset, piece, now)

    def receive_piece(self, body: bytes, now: float) -> None:
        number, source, offset = wire.FETCHED_BODY.unpack_from(body)
        piece = body[wire.FETCHED_BODY.size :]
        if number != self._number:
            return
        if source == wire.LOG_SOURCE:
            self._put(offset, piece, now)
        elif self.keyframe and source == self.reader.tick:
            if piece:
                self.keyframe.put(offset, piece)
            else:
                self.abandon_keyframe()

    def _learn(self, tick: int, log_size: int, now: float) -> None:
        if tick > self.newest_tick:
            if self.newest_tick > self.begin.tick:
                self.longest_wait_s = max(self.longest_wait_s, now - self._frame_at)
            self.newest_tick, self._frame_at = tick, now
            self.log.grow(log_size)
            eager = not self._meter.calm and self._meter.sends != wire.CONGESTED
            if eager or tick - self._acked_tick >= CALM_ACK_TICKS:
                self._input_at = now

    def _put(self, offset: int, piece: bytes, now: float) -> None:
        self.log.put(offset, piece)
        end = self.log.whole_until(self._scout.offset)
        while (frame := self._scout.read(self.log.data, end)) is not None:
            for seat, content in frame:
                if seat == self.begin.seat and isinstance(content, bytes):
                    self.pending.confirm(now)

    # Up

    @property
    def due(self) -> float:
        return min(self._input_at, self._fetch_at)

    def input_fields(self, now: float) -> tuple[int, int, int, bool, int] | None:
        """What an INPUT datagram says ahead of its commands, if one is due."""
        sends = self._meter.sends
        if self.pending.held and self._release(now):
            self._repeats_left = sends
        elif now < self._input_at and self.live == self._told_live:
            return None
        self._repeats_left = max(self._repeats_left - 1, 0)
        if not self.pending.in_flight:
            self._input_at = now + HEARTBEAT_S
        else:
            self._input_at = now + (REPEAT_S if self._repeats_left else 1.5 * TICK_S)
        self._acked_tick, self._told_live = self.newest_tick, self.live
        return self._number, len(self.log.data), sends, self.live, self.pending.first

    def commands_to_send(self) -> list[bytes]:
        return [issued.data for issued in self.pending.in_flight]

    def _release(self, now: float) -> bool:
        return not self.stalled(now) and self.pending.release()

    def fetches(self, now: float) -> list[bytes]:
        """The bodies of FETCH datagrams: first what the player waits for, then older history."""
        if now < self._fetch_at and self.log.whole_until(self.reader.offset) == len(self.log.data):
            return []
        patience_s = 0.08 + 1.3 * self._meter.rtt_ms / 1000
        window = 2 * TRICKLE_WINDOW if self._meter.congested else FETCH_WINDOW
        wanted = {wire.LOG_SOURCE: self.log.ask(self.reader.offset, now, patience_s, window)}
        if self.keyframe:
            wanted[self.reader.tick] = self.keyframe.ask(0, now, patience_s, window)
        elif self.hurry and not wanted[wire.LOG_SOURCE]:
            wanted[wire.LOG_SOURCE] = self.log.ask(0, now, patience_s, window)
        elif self.live and not self._meter.congested and not wanted[wire.LOG_SOURCE]:
            wanted[wire.LOG_SOURCE] = self.log.ask(0, now, patience_s, TRICKLE_WINDOW)
        whole = not self.keyframe and self.log.whole_until(0) == len(self.log.data)
        self._fetch_at = float("inf") if whole else now + FETCH_ROUND_S
        return [
            wire.FETCH_BODY.pack(self._number, source)
            + b"".join(wire.RANGE.pack(*r) for r in spans)
            for source, spans in wanted.items()
            if spans
        ]
