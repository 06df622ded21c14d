"""Thousands of players who speak the whole protocol but run no logic, cheaply enough for one core.

Each sends what a real client sends on the given link: five commands a second with their copies,
acknowledgements, pings, a hash a second and keyframes. The link loses datagrams both ways, and its
whole round trip is spent on the way up. Like the real client it has no socket of its own.
"""

import heapq
import random
from collections import Counter, deque
from collections.abc import Callable

from game.client.connection import CLEAN_PING_S, PING_S
from game.client.handshake import ClientHandshake, Credentials
from game.client.join_request import JoinRequest, join_message
from game.client.link_model import PROFILES, Conditions
from game.client.link_stats import LinkStats
from game.client.redundancy_control import RedundancyControl, command_sends
from game.client.sync.frame_stream import RARE_ACK_TICKS
from game.logic.model.commands import encode as encode_command
from game.logic.rules import load_rules
from game.protocol import datagram, wire
from game.protocol.codec import Decoder, encode
from game.protocol.handshake import Welcome
from game.protocol.key_exchange import KEY_SIZE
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
from game.version import SEATS, TICK_S
from tools.simnet.traffic import COMMANDS_PER_S, typical_command

KEYFRAME_BYTES = 6000  # more than a real one late in a match
SLACK_MS = 125  # added to the round trip, so that a busy machine causes no resends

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

    def parse(self, piece: bytes) -> None:
        """Note where in the log each seat's commands end. The piece starts at `parsed`."""
        reader = LogReader()
        while (frame := reader.read(piece, len(piece))) is not None:
            for seat, content in frame:
                if isinstance(content, bytes):
                    self.ends[seat].append((self.parsed + reader.offset, content))
        self.parsed += reader.offset

    def time_arrival(self, tick: int, now: float) -> None:
        self._origin = min(self._origin, now - tick * TICK_S)
        self.load.late_ms[int((now - tick * TICK_S - self._origin) * 1000) + 1] += 1


class SyntheticPlayer:
    def __init__(self, room: SyntheticRoom, name: str) -> None:
        self.room, self.send = room, room.send
        self.request = JoinRequest(name, room.name, players=SEATS)
        self.seat_id = room.load.rng.randbytes(16)
        self.credentials = Credentials(room.load.rng.randbytes(KEY_SIZE))
        self.token = b""
        self.in_flight: deque[bytes] = deque()
        self.connect()

    def connect(self) -> None:
        """From nothing, as a client that has just been started."""
        load = self.room.load
        load.players.pop(self.token, None)
        load.commands_sent -= len(self.in_flight)  # they die with the process
        join = join_message(self.request, load_rules(), self.seat_id, load.rng.randbytes(16))
        self.handshake: ClientHandshake | None = ClientHandshake(
            join, self.credentials, load.rng.randbytes, 0
        )
        self.token = self.handshake.token
        load.players[self.token] = self
        self.in_flight.clear()
        self.channel = ReliableChannel()
        self.seat = -1
        self.match = self.seen = self.first = self.joined_at = 0
        self.tick = self.acked_tick = self.hashed_tick = self.keyframe_tick = 0
        self.ping_at = 0.0
        self.history: set[int] = set()  # offsets of the pieces that it has yet to get

    @property
    def seated(self) -> bool:
        """And it has the log from before it joined."""
        return self.seat >= 0 and all(offset >= self.joined_at for offset in self.history)

    def receive(self, kind: int, data: bytes, now: float) -> None:
        if handshake := self.handshake:
            handshake.receive(kind, data, now)
            if handshake.codec and isinstance(handshake.answer, Welcome):
                self.codec: datagram.DatagramCodec = handshake.codec
                self.handshake = None
            else:
                self.act(None, now)
        elif (body := self.codec.open(data)) is None:
            return
        elif kind == wire.FRAMES and self.seat >= 0:
            self._frames(body, now)
        elif kind == wire.SEGMENT:
            for packed in self.channel.receive(body):
                self._on_message(_decode(packed))
            self._serve_channel(now)
        elif kind == wire.FETCHED:
            self.history.discard(offset := wire.FETCHED_BODY.unpack_from(body)[2])
            if offset == self.room.parsed:
                self.room.parse(body[wire.FETCHED_BODY.size :])

    def act(self, command: bytes | None, now: float) -> None:
        if self.handshake:
            for data in self.handshake.poll(now):
                self.send(data)
        elif self.seat >= 0:
            if self.history:
                spans = (wire.RANGE.pack(at, wire.MAX_PAYLOAD) for at in sorted(self.history)[:48])
                head = wire.FETCH_BODY.pack(self.match, wire.LOG_SOURCE)
                self._send_sealed(wire.FETCH, head + b"".join(spans))
            if command and len(self.in_flight) < wire.COMMAND_WINDOW:
                self.in_flight.append(command)
                self.room.load.commands_sent += 1
            for _ in range(self.room.load.command_sends if command else 1):
                self._input()
            if not self.channel.idle:
                self._serve_channel(now)

    def _on_message(self, message: ToClient | None) -> None:
        if isinstance(message, MatchStart) and message.seat is not None:
            self.seat, self.match, self.first = message.seat, message.number, message.commands
            self.seen, self.hashed_tick = message.log_size, message.tick - message.tick % HASH_TICKS
            self.history = set(range(0, message.log_size, wire.MAX_PAYLOAD))
            self.joined_at = message.log_size
            self._input()
        elif isinstance(message, KeyframeWanted):
            self.keyframe_tick = message.tick

    def _frames(self, data: bytes, now: float) -> None:
        _, tick, offset = wire.FRAMES_BODY.unpack_from(data)
        if tick <= self.tick:
            return
        end, room, self.tick = offset + len(data) - wire.FRAMES_BODY.size, self.room, tick
        if offset > self.seen:
            self.history.add(self.seen)
        if offset > room.parsed:  # all ten missed it, as they do when their socket's buffer is full
            self.history.add(room.parsed)
        elif room.parsed < end:
            room.parse(data[room.parsed - end :])
            room.time_arrival(tick, now)
        self.seen = end
        ends = room.ends[self.seat]
        while ends and ends[0][0] <= end:
            at, command = ends.popleft()
            if at > self.joined_at:
                self.first += 1
                room.load.commands_applied += command == self.in_flight.popleft()
        if room.load.prompt_acks or tick - self.acked_tick >= RARE_ACK_TICKS:
            self._input()
        if tick - self.hashed_tick >= HASH_TICKS:
            self._each_second(now)
        if now >= self.ping_at:
            self.ping_at = max(self.ping_at, now - TICK_S) + room.load.ping_s
            self._send_sealed(wire.PING, room.load.ping)

    def _each_second(self, now: float) -> None:
        self.hashed_tick = tick = self.hashed_tick + HASH_TICKS
        self.channel.send(encode(StateHash(tick, tick.to_bytes(16))))
        if tick == self.keyframe_tick:
            self.channel.send(encode(Keyframe(tick, bytes(KEYFRAME_BYTES))))
        self._serve_channel(now)

    def _input(self) -> None:
        load, self.acked_tick = self.room.load, self.tick
        flags = wire.LIVE | wire.PROMPT_ACKS * load.prompt_acks
        head = wire.INPUT_BODY.pack(self.match, self.seen, load.sends, flags, self.first)
        self._send_sealed(wire.INPUT, head + wire.pack_commands(list(self.in_flight)))

    def _serve_channel(self, now: float) -> None:
        for body in self.channel.poll(now, self.room.load.stats.rtt_ms + SLACK_MS):
            self._send_sealed(wire.SEGMENT, body)

    def _send_sealed(self, kind: int, body: bytes) -> None:
        self.room.load.send_up(self.send, self.codec.seal(kind, body))


class LoadGenerator:
    def __init__(self, link: Conditions = PROFILES["lan"], seed: int = 1) -> None:
        self.rng = random.Random(seed)
        self.stats = stats = LinkStats()  # as a real client would have measured them
        stats.rtt_ms, stats.loss = 2 * link.delay_ms, link.loss_percent / 100
        redundancy = RedundancyControl(stats)
        self.sends, self.prompt_acks = redundancy.sends, redundancy.prompt_acks(0)
        self.command_sends = command_sends(self.sends, self.prompt_acks)
        self.ping_s = CLEAN_PING_S if stats.clean else PING_S
        report = round(stats.rtt_ms), 0, round(link.loss_percent), wire.MAX_SEND_RATE
        self.ping = wire.PING_BODY.pack(0, *report)
        self._now = 0.0
        self._on_the_way: deque[tuple[float, Send, bytes]] = deque()
        self.players: dict[bytes, SyntheticPlayer] = {}  # by token
        self.rooms: list[SyntheticRoom] = []
        self.commanding = True
        self.commands_sent = self.commands_applied = 0
        self.late_ms: Counter[int] = Counter()  # how many frames arrived that late, rounded up
        self._commands = [encode_command(typical_command(self.rng), n) for n in range(997)]
        self._turns: list[tuple[float, int, SyntheticPlayer]] = []

    @property
    def seated(self) -> bool:
        return all(player.seated for player in self.players.values())

    def add_room(self, send: Send, now: float) -> None:
        self.rooms.append(SyntheticRoom(self, f"room {len(self.rooms)}", send))
        for player in self.rooms[-1].players:
            heapq.heappush(self._turns, (now + self.rng.random() / 4, len(self._turns), player))

    def receive(self, data: bytes, now: float) -> None:
        kind, token = datagram.kind_and_token(data)
        if (player := self.players.get(token)) and (player.seat < 0 or not self._loses()):
            player.receive(kind, data, now)

    def send_up(self, send: Send, data: bytes) -> None:
        if not self._loses():
            self._on_the_way.append((self._now + self.stats.rtt_ms / 1000, send, data))

    def _loses(self) -> bool:
        return self.rng.random() < self.stats.loss

    def act(self, now: float) -> None:
        """Every player whose moment has come gives a command."""
        turns, wait, self._now = self._turns, self.rng.expovariate, now
        while turns and turns[0][0] <= now:
            at, order, player = turns[0]
            heapq.heapreplace(turns, (at + wait(COMMANDS_PER_S), order, player))
            command = self._commands[self.commands_sent % len(self._commands)]
            player.act(command if self.commanding else None, now)
        while self._on_the_way and self._on_the_way[0][0] <= now:
            _, send, data = self._on_the_way.popleft()
            send(data)

    def restart_players(self, count: int) -> None:
        rooms = len(self.rooms)
        for number in range(min(count, rooms * SEATS // 2)):
            self.rooms[number % rooms].players[number // rooms].connect()
