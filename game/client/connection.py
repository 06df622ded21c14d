"""The client's end of the connection, as a state machine: datagrams and the time in, datagrams out.

    HELLO --cookie--> JOIN --welcome--> open --reset--> HELLO again, under a new token

A reset means that the relay has forgotten us, because it restarted or we were long silent. The
match's feed outlives that, so the player notices only a gap.
"""

import struct
import sys
from collections import deque
from collections.abc import Callable

import msgspec

from game.client.link_stats import LinkStats
from game.client.lockstep.frame_stream import FrameStream
from game.client.sync.turn_based import TurnBasedClient
from game.protocol import wire
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder, encode
from game.protocol.handshake import Answer, Join, Refusal, Refused, secret_for
from game.protocol.log import CorruptLog
from game.protocol.messages import MatchStart, RoomPhase, RoomState, ToClient, ToRelay
from game.protocol.reliable_channel import ReliableChannel, resend_after_s
from game.version import PROTOCOL_VERSION

GREET_S = 0.08  # between tries of the handshake: dozens fit before giving up, on any link
GIVE_UP_S = 4.0  # on a relay that has never answered
STALE_COOKIE_S = 3.0
LOBBY_PATIENCE_S = 20.0
MATCH_PATIENCE_S = 600.0  # as long as a room waits for us
CALM_PING_S, PING_S = 1.0, 0.25
CHANNEL_ROUND_S = 0.01

_decode_answer: Decoder[Answer] = Decoder(Answer)
_decode_message: Decoder[ToClient] = Decoder(ToClient)


class Connection:
    def __init__(self, join: Join, relay: str, random_bytes: Callable[[int], bytes], now: float):
        self.clock = AwakeClock(now)
        self.meter = LinkStats()
        self.feed: FrameStream | None = None
        self.room: RoomState | None = None
        self.saw_lobby = False
        self.member: int | None = None  # our id there
        self.inbox: deque[ToClient] = deque(maxlen=256)
        self.failure = ""
        self.refusal: Refusal | None = None
        self.patience_s = MATCH_PATIENCE_S
        self.heard_at = 0.0
        self._join = join
        self._relay = relay  # its address, for messages
        self._random_bytes = random_bytes
        self._outbox: list[bytes] = []
        self._start_handshake()

    def _start_handshake(self) -> None:
        self.open = False
        self._following = False  # this connection has had its Begin
        self._token = self._random_bytes(wire.TOKEN_SIZE)
        self._cookie = self._relay_id = b""
        self._greet_at = self._cookie_at = self._ping_at = self.clock.now
        self._sent = 0
        self._arrivals = wire.ReplayWindow()
        self._channel = ReliableChannel()
        self._pings: dict[int, int] = {}  # each unanswered one's time stamp and number
        self.meter.new_connection()

    def send(self, message: ToRelay) -> None:
        self._channel.send(encode(message))

    @property
    def delivered(self) -> bool:
        """Every message and command has reached the relay."""
        return self._channel.idle and not (self.feed and self.feed.pending.in_flight)

    def goodbye(self) -> list[bytes]:
        """Nothing answers these. If all are lost, the relay goes by our silence."""
        if self._cookie:  # the relay may have let us in, even if we have yet to hear so
            for _ in range(4):
                self._post(wire.BYE, b"")
        self.open, self._greet_at = False, float("inf")
        return self._take_outbox()

    # In

    def receive(self, data: bytes) -> bool:
        """True if the datagram was for this connection."""
        if self.failure or data[1 : wire.OPENING.size] != self._token:
            return False
        self.meter.bytes_down += len(data)
        try:
            if data[0] < wire.FIRST_NUMBERED:
                self._receive_handshake(data[0], data)
            elif self.open and self._arrivals.admit(wire.NUMBERED.unpack_from(data)[2]):
                self.heard_at = self.clock.now
                self._receive_numbered(data[0], data)
        except struct.error:
            pass  # too short for its kind
        except CorruptLog as error:
            self.failure = f"{self._relay} sent a broken match: {error}"
        return True

    def _receive_handshake(self, kind: int, data: bytes) -> None:
        now = self.clock.now
        if self.open:
            if kind == wire.PROVE:
                self._post(wire.PROOF, wire.COOKIE_LAYOUT.unpack(data)[2])
            elif kind == wire.RESET:
                returning = self.room is not None and self.room.phase is not RoomPhase.LOBBY
                self._join = msgspec.structs.replace(
                    self._join, reconnecting=True, returning=returning
                )
                self._start_handshake()
        elif kind == wire.COOKIE and not self._cookie:
            self._cookie = wire.COOKIE_LAYOUT.unpack_from(data)[2]
            self._relay_id = data[wire.COOKIE_LAYOUT.size :]
            self._cookie_at = self._greet_at = now
        elif kind == wire.WRONG_PROTOCOL:
            theirs = wire.WRONG_PROTOCOL_LAYOUT.unpack(data)[2]
            versions = f"yours is {PROTOCOL_VERSION}, the server's is {theirs}"
            self.failure = f"the protocol versions differ: {versions}"
        elif kind == wire.ANSWER and (answer := _decode_answer(data[wire.OPENING.size :])):
            if isinstance(answer, Refused):
                self.failure, self.refusal = answer.text or "refused", answer.why
            else:
                self.open, self.member, self.heard_at = True, answer.member, now

    def _receive_numbered(self, kind: int, data: bytes) -> None:
        now, body = self.clock.now, data[wire.NUMBERED.size :]
        feed = self.feed if self._following else None
        if kind == wire.FRAMES and feed:
            feed.receive_frames(data, now)
        elif kind == wire.FETCHED and feed:
            feed.receive_piece(body, now)
        elif kind == wire.TURN_STREAM and isinstance(feed, TurnBasedClient):
            feed.receive_bulletin(body, now)
        elif kind == wire.SEGMENT:
            for packed in self._channel.receive(body):
                if (message := _decode_message(packed)) is not None:
                    self._hear(message)
        elif kind == wire.PONG:
            stamp, arrived = wire.PONG_BODY.unpack(body)
            if (sent := self._pings.pop(stamp, None)) is not None:
                self.meter.round_trip(now, max(now * 1000 - stamp, 0))
                self.meter.count(
                    now, (sent, arrived), (self._arrivals.newest, self._arrivals.count)
                )

    def _hear(self, message: ToClient) -> None:
        if isinstance(message, MatchStart):
            self._following = True
            if self.feed and self.feed.continues_in(message):
                self.feed.carry_on(message, self.clock.now)
            elif message.header.sync == "optimistic":
                self.feed = FrameStream(message, self.meter, self.clock.now)
            else:
                self.feed = TurnBasedClient(message, self.meter, self.clock.now, self._random_bytes)
        elif isinstance(message, RoomState):
            self.room = message
            if message.phase is RoomPhase.LOBBY:
                self.feed, self._following, self.saw_lobby = None, False, True
        else:
            self.inbox.append(message)

    # Out

    def poll(self) -> list[bytes]:
        """Do what is due, and hand over every datagram to send."""
        now = self.clock.now
        self.failure = self.failure or self._silence(now - self.heard_at)
        if not self.failure:
            if self.open:
                self._serve(now)
            elif now >= self._greet_at:
                self._greet(now)
        return self._take_outbox()

    def _take_outbox(self) -> list[bytes]:
        outbox, self._outbox = self._outbox, []
        self.meter.bytes_up += sum(map(len, outbox))
        return outbox

    @property
    def due(self) -> float:
        """When `poll` next has work, on the caller's clock."""
        due = min(self._ping_at, self.clock.now + PING_S) if self.open else self._greet_at
        if self.open and not self._channel.idle:
            due = min(due, self.clock.now + CHANNEL_ROUND_S)
        if self.feed and self._following:
            due = min(due, self.feed.due)
        return self.clock.to_outside(self.clock.now + PING_S if self.failure else due)

    def _silence(self, silent_s: float) -> str:
        if self.member is None and silent_s > GIVE_UP_S:
            return (
                f"no answer from {self._relay}: check the address, that a server runs there, "
                f"and that its firewall lets in UDP port {self._relay.rpartition(':')[2]}"
                + (" (and, on this Mac, the Local Network permission)" * (sys.platform == "darwin"))
            )
        playing = self.room is not None and self.room.phase is RoomPhase.PLAYING
        if silent_s > (self.patience_s if playing else LOBBY_PATIENCE_S):
            return f"lost the connection: {self._relay} has been silent for {silent_s:.0f} s"
        return ""

    def _greet(self, now: float) -> None:
        self._greet_at = now + GREET_S
        if now - self._cookie_at > STALE_COOKIE_S:
            self._cookie = b""  # the relay that gave it may be gone
        if self._cookie:
            opening = wire.COOKIE_LAYOUT.pack(wire.JOIN, self._token, self._cookie)
            secret = secret_for(self._relay_id, self._join.secret)
            self._outbox.append(
                opening + encode(msgspec.structs.replace(self._join, secret=secret))
            )
        else:
            hello = wire.HELLO, self._token, wire.MAGIC, PROTOCOL_VERSION
            self._outbox.append(wire.HELLO_LAYOUT.pack(*hello))

    def _serve(self, now: float) -> None:
        if self.feed and self._following:
            if fields := self.feed.input_fields(now):
                self._sent += 1
                head = wire.INPUT_HEAD.pack(wire.INPUT, self._token, self._sent, *fields)
                self._outbox.append(head + wire.pack_commands(self.feed.commands_to_send()))
            if isinstance(self.feed, TurnBasedClient) and (notes := self.feed.notes(now)):
                self._post(wire.TURN_MESSAGES, notes)
            for fetch in self.feed.fetches(now):
                self._post(wire.FETCH, fetch)
        while (body := self._channel.poll(now, resend_after_s(self.meter.rtt_ms))) is not None:
            self._post(wire.SEGMENT, body)
        if now >= self._ping_at:
            self._ping(now)

    def _ping(self, now: float) -> None:
        meter, stamp = self.meter, int(now * 1000)
        self._ping_at = now + (CALM_PING_S if meter.calm and not self._pings else PING_S)
        report = min(round(meter.rtt_ms), 0xFFFF), round(meter.loss * 100)
        self._post(wire.PING, wire.PING_BODY.pack(stamp, *report))
        self._pings = {old: sent for old, sent in self._pings.items() if stamp - old < 3000}
        self._pings[stamp] = self._sent

    def _post(self, kind: int, body: bytes) -> None:
        self._sent += 1
        self._outbox.append(wire.NUMBERED.pack(kind, self._token, self._sent) + body)
