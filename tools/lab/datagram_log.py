"""A record of every datagram of the last seconds: what it carried, and what became of it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from game.protocol import updates, wire
from game.protocol.limits import SyncScheme
from game.protocol.log import LogReader
from game.protocol.turns import turn_messages as tm
from tools.simnet.network import Transmission

KEPT_S = 4.0
_SEGMENT_ACK_BYTES = 10  # a longer SEGMENT holds part of a message


class Payload(StrEnum):
    """What a datagram is for."""

    COMMANDS = "commands"
    FRAMES = "frames"
    UPDATES = "updates"  # of the team's view, under state sync
    TURNS = "turns"  # inputs, hashes and reveals of the turn-based schemes
    DOWNLOAD = "download"  # old frames or a keyframe, and the requests for them
    MESSAGE = "message"  # the reliable channel: state hashes, snapshots, the room
    CONTROL = "control"  # acknowledgements, pings and the handshake


@dataclass(slots=True)
class LoggedDatagram:
    """One datagram on one player's link."""

    player: int
    up: bool
    payload: Payload
    numbers: range  # of the commands or the ticks that it carries
    repeat: bool  # all that it carries has been sent before
    size: int
    sent_at: float
    arrives_at: float  # if it is lost: when it would have, with no jitter
    lost: bool
    copy: int = 0  # how many of its kind left on this link at the same moment, before it


class DatagramLog:
    """Reads each datagram as its sender wrote it."""

    def __init__(self, frame_log: Callable[[], bytes | bytearray], sync: SyncScheme) -> None:
        self._commands_at = wire.INPUT_BODY.size + updates.STATE_INPUT.size * (sync == "state")
        self.datagrams: deque[LoggedDatagram] = deque()  # oldest first
        self._longest_flight_s = 0.0
        self._sent_until: dict[tuple[int, int], int] = {}  # by player and kind
        self._turn_messages: list[set[tm.TurnMessage]] = [set(), set()]  # in the last datagram
        self._frame_log, self._reader = frame_log, LogReader()
        self._frame_ends = [0]  # in the relay's log, by tick

    def add(self, player: int, sent: Transmission, now_s: float) -> None:
        payload, numbers, repeat = self._read(player, sent.kind, sent.body)
        link = sent.node.up if sent.up else sent.node.down
        arrives_at = min(sent.arrivals, default=now_s + link.conditions.delay_ms / 1000)
        self._longest_flight_s = max(self._longest_flight_s, arrives_at - now_s)
        fate = sent.size, now_s, arrives_at, not sent.arrivals
        together = takewhile(lambda it: it.sent_at == now_s, reversed(self.datagrams))
        copy = sum((it.player, it.up, it.payload) == (player, sent.up, payload) for it in together)
        self.datagrams.append(
            LoggedDatagram(player, sent.up, payload, numbers, repeat, *fate, copy)
        )
        while self.datagrams[0].sent_at < now_s - KEPT_S:
            self.datagrams.popleft()

    def arriving_after(self, moment: float) -> list[LoggedDatagram]:
        """Oldest first. A lost one counts as arriving when it would have."""
        sent_after = moment - self._longest_flight_s
        recent = takewhile(lambda it: it.sent_at >= sent_after, reversed(self.datagrams))
        return [it for it in recent if it.arrives_at > moment][::-1]

    def _read(self, player: int, kind: int, body: bytes) -> tuple[Payload, range, bool]:
        if kind == wire.HELLO:  # a new connection's streams may count from 0 again
            self._sent_until = {key: it for key, it in self._sent_until.items() if key[0] != player}
        if not body:
            return Payload.CONTROL, range(0), False
        if kind == wire.INPUT and (commands := wire.unpack_commands(body, self._commands_at)):
            first = wire.INPUT_BODY.unpack_from(body)[4] + 1
            numbers = range(first, first + len(commands))
            return Payload.COMMANDS, numbers, self._sent_before(player, kind, numbers.stop)
        if kind == wire.FRAMES:
            _, newest, offset = wire.FRAMES_BODY.unpack_from(body)
            numbers = range(self._tick_at(offset), newest + 1)
            return Payload.FRAMES, numbers, self._sent_before(player, kind, newest)
        if kind == wire.OPEN_FRAME:  # others' commands, forwarded early for trailing states
            return Payload.COMMANDS, range(0), False
        if kind == wire.UPDATES:
            end = updates.UPDATES_BODY.unpack_from(body)[1] + len(body) - updates.UPDATES_BODY.size
            return Payload.UPDATES, range(0), self._sent_before(player, kind, end)
        if kind == wire.TURN_MESSAGES:
            messages = set(tm.unpack_turn_messages(body, wire.TURN_MESSAGES_BODY.size)[0])
            before, self._turn_messages[player] = self._turn_messages[player], messages
            if messages:
                return Payload.TURNS, range(0), messages <= before
        elif kind == wire.TURN_STREAM and (size := len(body) - wire.TURN_STREAM_BODY.size):
            end = wire.TURN_STREAM_BODY.unpack_from(body)[2] + size
            return Payload.TURNS, range(0), self._sent_before(player, kind, end)
        elif kind in (wire.FETCH, wire.FETCHED):
            return Payload.DOWNLOAD, range(0), False
        elif kind == wire.SEGMENT and len(body) > _SEGMENT_ACK_BYTES:
            return Payload.MESSAGE, range(0), False
        return Payload.CONTROL, range(0), False

    def _tick_at(self, offset: int) -> int:
        log = self._frame_log()
        while self._reader.read(log, len(log)) is not None:
            self._frame_ends.append(self._reader.offset)
        return bisect_right(self._frame_ends, offset)

    def _sent_before(self, player: int, kind: int, until: int) -> bool:
        before = self._sent_until.get((player, kind), -1)
        self._sent_until[player, kind] = max(before, until)
        return until <= before
