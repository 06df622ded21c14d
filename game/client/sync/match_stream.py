"""What the frame stream and the update stream share: acknowledgements and commands go up."""

from game.client.connection import Connection
from game.client.redundancy_control import REPEAT_S, command_sends
from game.client.sync.command_queue import CommandQueue
from game.protocol import wire
from game.protocol.messages import MatchStart
from game.version import TICK_S

HEARTBEAT_S = 0.35  # the relay goes on hearing that we are live, frames or not
STALL_S = 0.5  # of silence from the relay
RESENDS, RESENDS_AT_ONCE = 12, 3  # of a command that was lost
CONGESTION_WINDOW = 4  # commands in flight while the link has a queue; each INPUT has them all


class MatchStream:
    """One subscription to a match. It decides when an INPUT datagram is due."""

    def __init__(self, start: MatchStart, connection: Connection) -> None:
        self.start = start
        self.newest_tick = start.tick
        self.commands = CommandQueue(start.commands)
        self.live = False  # the client keeps up, so its player may have the hero
        self.wants_whole_log = False  # the client is about to leave, and its replay needs it
        self.match_number = start.number
        self.frame_at = self._input_at = connection.clock.now
        self._connection = connection
        self._stats, self._redundancy = connection.stats, connection.redundancy
        self._reported = False, 0  # `live` and the sends wanted, as the relay was last told
        self._sends_left = 0  # of the newest command
        self._copies = 1  # of the next INPUT, which leave together
        self._follow_up = False  # the next INPUT is followed by one more, a tick later

    def stalled(self, now: float) -> bool:
        return now - self.frame_at > STALL_S

    def release_commands(self, now: float) -> None:
        """In a stall or a queue new commands are held back, so that later ones can replace them."""
        commands, congested = self.commands, self._connection.congestion.congested
        queued = congested and len(commands.in_flight) >= CONGESTION_WINDOW
        if commands.held and not (queued or self.stalled(now)) and commands.release():
            prompt, self._input_at = self.prompt_acks(now), now
            sends = command_sends(self._redundancy.sends, prompt)
            self._sends_left = max(sends, self._sends_left)
            self._copies = min(sends, wire.SENDS_BEFORE_ACK) if prompt else sends
            self._follow_up = not prompt and self._stats.loss > wire.HEAVY_LOSS_PERCENT / 100

    def resend_commands(self, now: float) -> None:
        """All copies of one were lost, probably in a burst, so more are spread over this tick."""
        if self._redundancy.fast_resends(now):
            self._input_at, self._sends_left, self._copies = now, RESENDS, RESENDS_AT_ONCE

    def prompt_acks(self, now: float) -> bool:
        return True

    def input_due(self, now: float) -> bool:
        return now >= self._input_at or (self.live, self._redundancy.sends) != self._reported

    def _send_input(self, now: float, acked: int, rest: bytes) -> None:
        in_flight, copies = self.commands.in_flight, self._copies
        self._sends_left = max(self._sends_left - copies, 0) if in_flight else 0
        self._copies = min(max(self._sends_left, 1), RESENDS_AT_ONCE)
        if in_flight and not self._connection.congestion.congested:
            overdue_s = min(self._stats.rtt_ms / 1000 + TICK_S, HEARTBEAT_S)
            wait_s = REPEAT_S if self._sends_left else TICK_S if self._follow_up else overdue_s
            self._input_at, self._follow_up = now + wait_s, False
            if now - in_flight[0].at > overdue_s + TICK_S and not self.stalled(now):
                copies = max(copies, self._redundancy.sends)  # all its copies were lost
        else:
            self._input_at = now + HEARTBEAT_S
        self._reported = self.live, self._redundancy.sends
        flags = wire.LIVE * self.live | wire.PROMPT_ACKS * self.prompt_acks(now)
        flags |= wire.FAST_RESENDS * self._redundancy.fast_resends(now)
        head = self.match_number, acked, self._redundancy.sends, flags, self.commands.first
        for _ in range(copies):
            self._connection.send_datagram(wire.INPUT, wire.INPUT_BODY.pack(*head) + rest)
