"""The client's end of the connection, as a sans-I/O state machine. It knows no sync scheme.

    HELLO --cookie--> JOIN --welcome--> open --reset--> HELLO again, under a new token

A reset means that the relay has forgotten us, because it restarted or we were long silent. The
match outlives that, so the player notices only a gap.
"""

import sys
from collections.abc import Callable

from msgspec.structs import replace

from game.client.congestion import CongestionControl
from game.client.link_stats import LinkStats
from game.client.redundancy_control import RedundancyControl
from game.protocol import datagram, wire
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder, encode
from game.protocol.handshake import Answer, Join, Refusal, Refused, secret_for
from game.protocol.limits import plain_text
from game.protocol.messages import RoomPhase, ToClient, ToRelay
from game.protocol.reliable_channel import CHANNEL_ROUND_S, ReliableChannel
from game.version import PROTOCOL_VERSION

HANDSHAKE_RETRY_S = 0.08  # dozens of tries fit before giving up, on any link
GIVE_UP_S = 4.0  # on a relay that has never answered
STALE_COOKIE_S = 3.0
LOBBY_TIMEOUT_S = 20.0
MATCH_TIMEOUT_S = 600.0  # as long as a room waits for us
CLEAN_PING_S, PING_S = 1.0, 0.25
PING_LOST_S = 3.0  # until then an unanswered ping keeps the next ones frequent
PING_IDS = 256  # a pong may take a minute, since a deep queue is what pings must measure

_decode_answer: Decoder[Answer] = Decoder(Answer)
_decode_message: Decoder[ToClient] = Decoder(ToClient)


class Connection:
    """The handshake, the reliable channel and pings. It carries a match's datagrams unread."""

    def __init__(self, join: Join, relay: str, random_bytes: Callable[[int], bytes], now: float):
        self.clock = AwakeClock(now)
        self.stats = LinkStats()
        self.congestion = CongestionControl(self.stats)
        self.redundancy = RedundancyControl(self.stats)
        self.random_bytes = random_bytes
        self.relay = relay  # its address, for error messages
        self.member_id: int | None = None
        self.room_phase: RoomPhase | None = None  # set by the client; it decides how long we wait
        self.inbox: list[ToClient] = []
        self.failure = ""
        self.refusal: Refusal | None = None
        self.match_timeout_s = MATCH_TIMEOUT_S
        self.heard_at = 0.0
        self._join = join
        self._outbox: list[bytes] = []
        self._start_handshake()

    def _start_handshake(self) -> None:
        self.open = False
        self.codec = datagram.DatagramCodec(self.random_bytes(datagram.TOKEN_SIZE))
        self.channel = ReliableChannel()
        self._cookie = self._relay_id = b""
        self._began_at = self._retry_at = self._cookie_at = self._ping_at = self.clock.now
        self._pings: dict[int, tuple[float, int]] = {}  # by id: when it left, its sequence number
        self._ping_id = 0  # of the newest
        self.stats.reset_counts()

    def on_new_path(self) -> None:
        """Forget what was measured on the old one, and ping before a queue can build up."""
        self.stats.reset()
        self.congestion.reset()
        self.redundancy.reset()
        self._pings.clear()
        self._ping_at = self.clock.now

    def send(self, message: ToRelay) -> None:
        """Reliably and in order."""
        self.channel.send(encode(message))

    def send_datagram(self, kind: int, body: bytes) -> None:
        self._outbox.append(self.codec.seal(kind, body))

    def goodbye(self) -> list[bytes]:
        """Nothing answers these. If all are lost, the relay times us out."""
        if self._cookie:  # the relay may have let us in, even if we have yet to hear so
            for _ in range(4):
                self.send_datagram(wire.BYE, b"")
        self.open, self._retry_at = False, float("inf")
        return self._take_outbox()

    # Receiving

    def receive(self, data: bytes) -> tuple[int, bytes] | None:
        """The kind and body, if it is for the match. Raises struct.error if it is too short."""
        kind, token = datagram.kind_and_token(data)
        if self.failure or token != self.codec.token:
            return None
        self.stats.bytes_down += len(data)
        if kind < wire.FIRST_SEALED:
            self._on_handshake(kind, datagram.plain_body(data))
        elif self.open and (body := self.codec.open(data)) is not None:
            self.heard_at = self.clock.now
            if kind == wire.SEGMENT:
                messages = map(_decode_message, self.channel.receive(body))
                self.inbox += [message for message in messages if message is not None]
            elif kind == wire.PONG:
                self._on_pong(*wire.PONG_BODY.unpack(body))
            else:
                return kind, body
        return None

    def _on_handshake(self, kind: int, body: bytes) -> None:
        now = self.clock.now
        if self.open:
            if kind == wire.PROVE:
                self.send_datagram(wire.PROOF, body[: wire.COOKIE_SIZE])
                self.on_new_path()
            elif kind == wire.RESET:
                returning = self.room_phase in (RoomPhase.PLAYING, RoomPhase.ENDED)
                self._join = replace(self._join, reconnecting=True, returning=returning)
                self._start_handshake()
        elif kind == wire.COOKIE and not self._cookie:
            self._cookie, self._relay_id = body[: wire.COOKIE_SIZE], body[wire.COOKIE_SIZE :]
            self._cookie_at = self._retry_at = now
            # The first ping may already queue behind a match, and this has not.
            self.congestion.bound_base_rtt(1000 * (now - self._began_at))
        elif kind == wire.WRONG_PROTOCOL:
            (theirs,) = wire.WRONG_PROTOCOL_BODY.unpack(body)
            versions = f"yours is {PROTOCOL_VERSION}, the server's is {theirs}"
            self.failure = f"the protocol versions differ: {versions}"
        elif kind == wire.ANSWER and (answer := _decode_answer(body)):
            if isinstance(answer, Refused):
                self.failure, self.refusal = plain_text(answer.text) or "refused", answer.why
            else:
                self.open, self.member_id, self.heard_at = True, answer.member, now

    def _on_pong(self, ping_id: int, arrived: int) -> None:
        if ping_id not in self._pings:
            return
        now, codec, congestion = self.clock.now, self.codec, self.congestion
        sent_at, sent = self._pings.pop(ping_id)
        rtt_ms, was_congested = 1000 * (now - sent_at), congestion.congested
        self.stats.add_round_trip(rtt_ms)
        self.stats.add_counts(now, (sent, arrived), (codec.newest, codec.received))
        congestion.on_round_trip(rtt_ms, now)
        if not congestion.capacity:  # there has been no queue, or it proved to be none
            self.redundancy.reset()
        self.redundancy.update(congestion.congested, now)
        if congestion.congested and not was_congested:
            self._ping_at = now  # it carries the lower rate to the relay

    # Sending

    def poll(self) -> list[bytes]:
        """Do what is due, and hand out every datagram to send."""
        now = self.clock.now
        self.failure = self.failure or self._timeout(now - self.heard_at)
        if self.open and not self.failure:
            for body in self.channel.poll(now, self.stats.rtt_ms):
                self.send_datagram(wire.SEGMENT, body)
            if now >= self._ping_at:
                self._ping(now)
        elif now >= self._retry_at and not self.failure:
            self._send_handshake(now)
        return self._take_outbox()

    @property
    def due(self) -> float:
        """When `poll` next has work, on `clock`."""
        if self.failure:
            return self.clock.now + PING_S
        if not self.open:
            return self._retry_at
        wait_s = PING_S if self.channel.idle else CHANNEL_ROUND_S
        return min(self._ping_at, self.clock.now + wait_s)

    def _take_outbox(self) -> list[bytes]:
        outbox, self._outbox = self._outbox, []
        self.stats.bytes_up += sum(map(len, outbox))
        return outbox

    def _timeout(self, silent_s: float) -> str:
        if self.member_id is None and silent_s > GIVE_UP_S:
            return (
                f"no answer from {self.relay}: check the address, that a server runs there, "
                f"and that its firewall lets in UDP port {self.relay.rpartition(':')[2]}"
                + (" (and, on this Mac, the Local Network permission)" * (sys.platform == "darwin"))
            )
        playing = self.room_phase is RoomPhase.PLAYING
        if silent_s > (self.match_timeout_s if playing else LOBBY_TIMEOUT_S):
            return f"lost the connection: {self.relay} has been silent for {silent_s:.0f} s"
        return ""

    def _send_handshake(self, now: float) -> None:
        self._retry_at = now + HANDSHAKE_RETRY_S
        if now - self._cookie_at > STALE_COOKIE_S:
            self._cookie = b""  # the relay that gave it may be gone
        if self._cookie:
            join = replace(self._join, secret=secret_for(self._relay_id, self._join.secret))
            kind, body = wire.JOIN, self._cookie + encode(join)
        else:
            kind, body = wire.HELLO, wire.HELLO_BODY.pack(wire.MAGIC, PROTOCOL_VERSION)
        self._outbox.append(datagram.pack_plain(kind, self.codec.token, body))

    def _ping(self, now: float) -> None:
        stats, congestion = self.stats, self.congestion
        answered = all(now - sent_at > PING_LOST_S for sent_at, _ in self._pings.values())
        self._ping_at = now + (CLEAN_PING_S if stats.clean and answered else PING_S)
        self._ping_id = (self._ping_id + 1) % PING_IDS
        rtt_ms = max(round(stats.rtt_ms), 1) if stats.rtt_ms else 0  # which says "not yet known"
        percentages = round(congestion.queue_share * 100), round(stats.loss * 100)
        report = min(rtt_ms, 0xFFFF), *percentages, round(congestion.send_rate)
        self.send_datagram(wire.PING, wire.PING_BODY.pack(self._ping_id, *report))
        self._pings[self._ping_id] = now, self.codec.sent
