"""Thousands of players who speak the whole protocol but run no logic, cheaply enough for one core.

Each sends what a real client sends on a calm link: five commands a second, acknowledgements,
pings, a hash a second and keyframes. Like the real one it has no socket of its own.
"""

import heapq
import random
from collections import Counter, deque
from collections.abc import Callable

from game.client.client import join_message
from game.client.join_request import JoinRequest
from game.client.lockstep.frame_stream import CALM_ACK_TICKS
from game.logic.model.commands import encode as encode_command
from game.logic.rules import load_rules
from game.protocol import wire
from game.protocol.codec import Decoder, encode
from game.protocol.log import LogReader
from game.protocol.messages import (
    HASH_TICKS,
    Keyframe,
    KeyframeWanted,
    MatchStart,
    StateHash,
    ToClient,
)
from game.protocol.reliable_channel import ReliableChannel
from game.version import PROTOCOL_VERSION, SEATS, TICK_S
from tools.simnet.traffic import COMMANDS_PER_S, typical_command

KEYFRAME_BYTES = 6000  # more than a real one late in a match
RETRY_S = 0.25

Send = Callable[[bytes], object]
_decode: Decoder[ToClient] = Decoder(ToClient)


class SyntheticRoom:
    """A room's ten players. They get the same frames, so those are parsed once for all."""

    def __init__(self, load: "LoadGenerator", name: str, send: Send) -> None:
        self.name, self.send, self.load = name, send, load
        self.ends: list[deque[tuple[int, bytes]]] = [deque() for _ in range(SEATS)]
        self.parsed = 0
        self._origin = float("inf")  # when tick 0 would have come, going by the quickest frame
        self.players = [SyntheticPlayer(self, f"player {number}") for number in range(SEATS)]

    def parse(self, piece: bytes, tick: int, now: float) -> None:
        """Note where in the log each seat's commands end."""
        reader = LogReader()
        while (frame := reader.read(piece, len(piece))) is not None:
            for seat, content in frame:
                if isinstance(content, bytes):
                    self.ends[seat].append((self.parsed + reader.offset, content))
        self.parsed += reader.offset
        self._origin = min(self._origin, now - tick * TICK_S)
        self.load.late_ms[int((now - tick * TICK_S - self._origin) * 1000) + 1] += 1


class SyntheticPlayer:
    def __init__(self, table: SyntheticRoom, name: str) -> None:
        self.table, self.send = table, table.send
        self.request = JoinRequest(name, table.name, players=SEATS)
        self.secret = table.load.chance.randbytes(16)
        self.token = b""
        self.in_flight: deque[bytes] = deque()
        self.connect()

    def connect(self) -> None:
        """From nothing, as a client that has just been started."""
        load = self.table.load
        load.players.pop(self.token, None)
        load.commands_sent -= len(self.in_flight)  # they die with the process
        self.token = load.chance.randbytes(wire.TOKEN_SIZE)
        load.players[self.token] = self
        self.in_flight.clear()
        self.channel = ReliableChannel()
        self.open, self.seat = False, -1
        self.sent = self.match = self.seen = self.first = self.joined_at = 0
        self.acked_tick = self.hashed_tick = self.keyframe_tick = 0
        self.history: set[int] = set()  # offsets of the pieces that it has yet to get

    def receive(self, data: bytes, now: float) -> None:
        kind = data[0]
        if kind == wire.FRAMES:
            if self.seat >= 0:
                self._frames(data, now)
        elif kind == wire.SEGMENT:
            for packed in self.channel.receive(data[wire.NUMBERED.size :]):
                self._hear(_decode(packed))
            self._serve_channel(now)
        elif kind == wire.FETCHED:
            self.history.discard(wire.FETCHED_BODY.unpack_from(data, wire.NUMBERED.size)[2])
        elif kind == wire.COOKIE:
            join = join_message(self.request, load_rules(), self.secret, self.token * 2)
            self.send(bytes([wire.JOIN]) + data[1 : wire.COOKIE_LAYOUT.size] + encode(join))
        elif kind == wire.ANSWER:
            self.open = True

    def act(self, command: bytes | None, now: float) -> None:
        if not self.open:
            self.send(wire.HELLO_LAYOUT.pack(wire.HELLO, self.token, wire.MAGIC, PROTOCOL_VERSION))
        elif self.seat >= 0:
            if self.history:
                spans = (wire.RANGE.pack(at, wire.MAX_PAYLOAD) for at in sorted(self.history)[:48])
                head = wire.FETCH_BODY.pack(self.match, wire.LOG_SOURCE)
                self._post(wire.FETCH, head + b"".join(spans))
            if command and len(self.in_flight) < wire.COMMAND_WINDOW:
                self.in_flight.append(command)
                self.table.load.commands_sent += 1
            self._input()
            if not self.channel.idle:
                self._serve_channel(now)

    def _hear(self, message: ToClient | None) -> None:
        if isinstance(message, MatchStart) and message.seat is not None:
            self.seat, self.match, self.first = message.seat, message.number, message.commands
            self.seen, self.hashed_tick = message.log_size, message.tick - message.tick % HASH_TICKS
            self.history = set(range(0, message.log_size, wire.MAX_PAYLOAD))
            self.joined_at = message.log_size
            self._input()
        elif isinstance(message, KeyframeWanted):
            self.keyframe_tick = message.tick

    def _frames(self, data: bytes, now: float) -> None:
        _, _, _, _, tick, offset = wire.FRAMES_HEAD.unpack_from(data)
        end, table = offset + len(data) - wire.FRAMES_HEAD.size, self.table
        if offset <= table.parsed < end:
            table.parse(data[table.parsed - end :], tick, now)
        self.seen = end
        ends = table.ends[self.seat]
        while ends and ends[0][0] <= end:
            at, command = ends.popleft()
            if at > self.joined_at:
                self.first += 1
                table.load.commands_applied += command == self.in_flight.popleft()
        if tick - self.acked_tick >= CALM_ACK_TICKS:
            self._input()
        if tick - self.hashed_tick >= HASH_TICKS:
            self._each_second(now)
        table.load.newest_ticks[table.name] = tick

    def _each_second(self, now: float) -> None:
        self.hashed_tick = tick = self.hashed_tick + HASH_TICKS
        self.channel.send(encode(StateHash(tick, tick.to_bytes(16))))
        if tick == self.keyframe_tick:
            self.channel.send(encode(Keyframe(tick, bytes(KEYFRAME_BYTES))))
        self._serve_channel(now)
        self._post(wire.PING, wire.PING_BODY.pack(int(now * 1000) & 0xFFFFFFFF, 1, 0))

    def _input(self) -> None:
        self.sent += 1
        self.acked_tick = self.table.load.newest_ticks[self.table.name]
        head = wire.INPUT_HEAD.pack(
            wire.INPUT, self.token, self.sent, self.match, self.seen, 1, True, self.first
        )
        self.send(head + wire.pack_commands(list(self.in_flight)) if self.in_flight else head)

    def _serve_channel(self, now: float) -> None:
        while (body := self.channel.poll(now, RETRY_S)) is not None:
            self._post(wire.SEGMENT, body)

    def _post(self, kind: int, body: bytes) -> None:
        self.sent += 1
        self.send(wire.NUMBERED.pack(kind, self.token, self.sent) + body)


class LoadGenerator:
    def __init__(self, seed: int = 1) -> None:
        self.chance = random.Random(seed)
        self.players: dict[bytes, SyntheticPlayer] = {}  # by token
        self.tables: list[SyntheticRoom] = []
        self.commanding = True
        self.commands_sent = self.commands_applied = 0
        self.newest_ticks: Counter[str] = Counter()  # by room
        self.late_ms: Counter[int] = Counter()  # how many frames arrived that late, rounded up
        self._commands = [encode_command(typical_command(self.chance), n) for n in range(997)]
        self._turns: list[tuple[float, int, SyntheticPlayer]] = []

    @property
    def seated(self) -> bool:
        return all(player.seat >= 0 and not player.history for player in self.players.values())

    def add_room(self, send: Send, now: float) -> None:
        self.tables.append(SyntheticRoom(self, f"room {len(self.tables)}", send))
        for player in self.tables[-1].players:
            heapq.heappush(self._turns, (now + self.chance.random() / 4, len(self._turns), player))

    def receive(self, data: bytes, now: float) -> None:
        if player := self.players.get(data[1 : wire.OPENING.size]):
            player.receive(data, now)

    def act(self, now: float) -> None:
        """Every player whose moment has come gives a command."""
        turns, wait = self._turns, self.chance.expovariate
        while turns and turns[0][0] <= now:
            at, order, player = turns[0]
            heapq.heapreplace(turns, (at + wait(COMMANDS_PER_S), order, player))
            command = self._commands[self.commands_sent % len(self._commands)]
            player.act(command if self.commanding else None, now)
