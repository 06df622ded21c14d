"""A whole client without its socket or window, as a sans-I/O state machine.

`game.client.io.udp_client` drives it on a real network, and `tools.simnet` on a simulated one.
Both call `Client.pump`.
"""

import math
import struct
from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, auto

from msgspec.structs import replace

from game.client.autoplay import Autoplay
from game.client.connection import Connection
from game.client.lockstep.simulation import LockstepSimulation
from game.client.mod_exchange import ModExchange
from game.client.state.source import StateSource
from game.logic.model.commands import Command
from game.logic.rules import Rules
from game.protocol import messages as m
from game.protocol.limits import MAX_CHAT, plain_text
from game.protocol.log import CorruptLog
from game.protocol.wire import ECHO, UPDATES
from game.version import SEATS

LiveMatch = LockstepSimulation | StateSource
Notification = m.Said | m.Notice
# Logic gets this much of each pump, so that catching up starves neither window nor connection.
LOGIC_BUDGET_S = 0.03
QUIET_S = 1.6  # longer than between two pings
ENDING_TIMEOUT_S = 10.0  # for a resync that would still give this client the result
_ABOUT_A_MATCH = m.Pause | m.Remake | m.Rematch
_DESYNCS = m.NoticeKind.DESYNC, m.NoticeKind.UNSETTLED


class Phase(Enum):
    """What the player should be looking at."""

    CONNECTING = auto()
    LOBBY = auto()
    CATCHING_UP = auto()
    LIVE = auto()
    ENDED = auto()
    FAILED = auto()


class Client:
    """Joins a room over a `Connection`, and runs each of the room's matches."""

    def __init__(self, connection: Connection, rules: Rules) -> None:
        self.connection, self.stats = connection, connection.stats
        self.mods = ModExchange(connection, rules)
        self.room: m.RoomState | None = None
        self.match: LiveMatch | None = None  # the latest; it stays for the result screen
        self.names: tuple[str, ...] = ("",) * SEATS  # of that match, by seat; "" for a bot
        self.autoplay = False
        self.last_tick: int | None = None  # no frame after this one is run
        self.desyncs = 0  # that the relay has announced
        self.after_tick: list[Callable[[LiveMatch], None]] = []
        self.after_pump: list[Callable[[], None]] = []
        self._current: LiveMatch | None = None  # the match, until the room's next lobby
        self._subscribed: LiveMatch | None = None  # the same, once this connection has it
        self._early_updates: deque[bytes] = deque(maxlen=4)  # that overtook the match's start
        self._saw_lobby = False
        self._ended_at = math.inf  # when the room said that its match was over
        self._lines = 0  # of chat
        self._unacked: deque[tuple[int, m.ToRelay]] = deque()  # each with its last segment
        self._notifications: deque[Notification] = deque(maxlen=256)
        self._autoplay: Autoplay | None = None

    # For the screens

    @property
    def rules(self) -> Rules:
        """They change with the room's mod, between matches."""
        return self.mods.rules

    @property
    def phase(self) -> Phase:
        if self.connection.failure:
            return Phase.FAILED
        if (match := self._current) is None:
            return Phase.LOBBY if self._saw_lobby else Phase.CONNECTING
        if match.over:
            return Phase.ENDED
        return Phase.LIVE if match.stream.live else Phase.CATCHING_UP

    @property
    def simulation(self) -> LockstepSimulation:
        """The match, for a caller who knows that it has begun, and under a lockstep scheme."""
        assert isinstance(self.match, LockstepSimulation)
        return self.match

    @property
    def failure(self) -> str:
        return self.connection.failure

    @property
    def me(self) -> m.MemberInfo | None:
        members = self.room.members if self.room else ()
        return next((member for member in members if member.id == self.connection.member_id), None)

    @property
    def paused(self) -> bool:
        return self.room is not None and self.room.pause is not None

    @property
    def reconnecting(self) -> bool:
        now, match = self.connection.clock.now, self.match
        if self.phase is Phase.LIVE and not self.paused and match and match.seat is not None:
            return match.sync.stalled(now)
        return self.room is not None and now - self.connection.heard_at > QUIET_S

    @property
    def waiting_for(self) -> tuple[int, ...]:
        """The seats that stall a turn-based match, which may include our own."""
        waiting = self.phase is Phase.LIVE and not self.reconnecting
        return self.match.sync.waiting_for if self.match and waiting else ()

    @property
    def finished(self) -> bool:
        """The match has a winner, or has been run as far as `last_tick`."""
        if (match := self.match) is None:
            return False
        reached = self.last_tick is not None and match.tick >= self.last_tick
        return reached or match.over

    def take_notifications(self) -> list[Notification]:
        notifications = list(self._notifications)
        self._notifications.clear()
        return notifications

    def send(self, message: m.ToRelay) -> None:
        """What the player says or chooses. It arrives even if the connection has to be renewed."""
        if isinstance(message, m.Say):
            self._lines += 1
            message = m.Say(plain_text(message.text)[:MAX_CHAT], message.team_only, self._lines)
        elif isinstance(message, m.Pick) and self.room:
            message = replace(message, revision=self.room.revision)
        self._send_until_acked(message)

    def issue(self, command: Command, now: float | None = None) -> bool:
        """False if it is discarded, as it is while catching up, in a pause, or after a forfeit."""
        if now is not None:
            self.connection.clock.advance(now)
        live = self.phase is Phase.LIVE and not self.paused
        return live and self.match is not None and self.match.issue(command)

    # For whoever has the socket

    def pump(
        self,
        now: float,
        received: Iterable[bytes],
        send: Callable[[list[bytes]], None],
        spent_s: Callable[[int], float],
        budget_s: float = LOGIC_BUDGET_S,
    ) -> float:
        """Receive, run the frames that have come, and send. Returns the time that the logic took.

        `spent_s` says how long this call has taken, given how many frames it has run.
        """
        self.connection.clock.advance(now)
        for data in received:
            self.receive(data)
        if self.match and self.match.stream.commands.held:
            send(self.poll())  # a click leaves before any logic runs
        frames, logic_s = 0, 0.0
        while logic_s < budget_s and self.run_frame():
            frames += 1
            logic_s = spent_s(frames)
        if self.room and self.room.phase is m.RoomPhase.ENDED and self._subscribed:
            self._check_ending(self.room, self._subscribed)
        send(self.poll())
        for observer in self.after_pump:
            observer()
        return logic_s

    @property
    def due(self) -> float:
        """When `pump` next has something to send, on the caller's clock."""
        due = self.connection.due
        if self._subscribed and self.connection.open:
            due = min(due, self._subscribed.sync.due)
        return self.connection.clock.to_caller_time(due)

    def receive(self, data: bytes) -> None:
        connection = self.connection
        channel, member_id = connection.channel, connection.member_id
        try:
            datagram = connection.receive(data)
            if datagram and datagram[0] == ECHO:
                connection.send_datagram(*datagram)
            elif datagram and self._subscribed:
                self._subscribed.sync.on_datagram(*datagram, connection.clock.now)
            elif datagram and datagram[0] == UPDATES:
                self._early_updates.append(datagram[1])
        except struct.error:
            return  # too short for its kind
        except CorruptLog as error:
            self._fail(error)
        while self._unacked and channel.delivered(self._unacked[0][0]):
            self._unacked.popleft()
        if connection.channel is not channel:
            for _ in range(len(self._unacked)):
                message = self._unacked.popleft()[1]
                # A room that has forgotten us has moved on to another match.
                if connection.member_id == member_id or not isinstance(message, _ABOUT_A_MATCH):
                    self._send_until_acked(message)
            self._subscribed = None
            self._early_updates.clear()
            self.mods.on_new_connection()
        while connection.inbox:
            self._on_message(connection.inbox.pop(0))
        while connection.early and not connection.handshake:
            self.receive(connection.early.popleft())

    def poll(self) -> list[bytes]:
        if self._subscribed and self.connection.open:
            self._subscribed.sync.poll(self.connection.clock.now)
        return self.connection.poll()

    def run_frame(self) -> bool:
        match = self.match
        if match is None or self.connection.failure or self.finished:
            return False
        if self.last_tick is not None and isinstance(match, LockstepSimulation):
            match.stream.start_before(self.last_tick)
        try:
            if not match.run_frame():
                return False
        except CorruptLog as error:
            self._fail(error)
            return False
        for observer in self.after_tick:
            observer(match)
        if self.autoplay and match.seat is not None and match.stream.live and not self.finished:
            self._autoplay = self._autoplay or Autoplay(match, match.seat)
            for command in self._autoplay.commands():
                self.issue(command)
        return True

    def _send_until_acked(self, message: m.ToRelay) -> None:
        self.connection.send(message)
        self._unacked.append((self.connection.channel.last_segment, message))

    def _check_ending(self, room: m.RoomState, match: LiveMatch) -> None:
        """The room's match is over. If ours has no winner after the last frame, it never will."""
        connection = self.connection
        if match.over or match.behind or connection.failure:
            return
        if room.log_full:
            connection.failure = "the match was stopped, because its log reached the limit"
        elif isinstance(match, StateSource):
            if connection.answered_s(self._ended_at) > ENDING_TIMEOUT_S and not match.sync.record:
                connection.failure = "the match was stopped, because the server could not run it"
        elif connection.answered_s(max(self._ended_at, match.stream.frame_at)) > ENDING_TIMEOUT_S:
            connection.failure = "the match has ended, but not on this machine: it desynced"

    def _on_message(self, message: m.ToClient) -> None:
        if isinstance(message, m.MatchStart):
            if self._current and self._current.stream.continues_in(message):
                self._current.sync.resume(message, self.connection.clock.now)
                if isinstance(self._current, LockstepSimulation):
                    self._current.report_result()  # it may have been lost with the last connection
            else:
                source = StateSource if message.header.sync == "state" else LockstepSimulation
                self._current, self._autoplay = source(message, self.connection, self.rules), None
            self.match = self._subscribed = self._current
            while self._early_updates:
                body = self._early_updates.popleft()
                self._current.sync.on_datagram(UPDATES, body, self.connection.clock.now)
        elif isinstance(message, m.RoomState):
            self.room, self.connection.room_phase = message, message.phase
            self.names = message.names if len(message.names) == SEATS else self.names
            ended = message.phase is m.RoomPhase.ENDED
            self._ended_at = min(self._ended_at, self.connection.clock.now) if ended else math.inf
            if message.phase is m.RoomPhase.LOBBY:
                self._current, self._subscribed, self._saw_lobby = None, None, True
            self.mods.on_room(message)
            if self.mods.missing:  # so any match that we have is older than the room's
                self._current = self._subscribed = None
        elif isinstance(message, m.ModTransfer):
            self.mods.on_message(message)
        elif isinstance(message, Notification):
            self.desyncs += isinstance(message, m.Notice) and message.kind in _DESYNCS
            self._notifications.append(message)
        elif isinstance(message, m.MatchRecord):
            if isinstance(self.match, StateSource):
                self.match.on_record(message)
        elif isinstance(self.match, LockstepSimulation):
            self.match.on_request(message)

    def _fail(self, error: CorruptLog) -> None:
        self.connection.failure = f"{self.connection.relay} sent a broken match: {error}"
