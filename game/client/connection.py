"""The client's end of the connection, as a sans-I/O state machine. It knows no sync scheme.

A RESET says that the relay has forgotten us, because it restarted or we were long silent. Anyone
could have sent it, so the connection stays open while a new handshake is tried, and the relay
accepts that only if it has indeed lost the old one. The match outlives this, so the player notices
only a gap.
"""

import sys
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from game.client.congestion import CongestionControl
from game.client.handshake import ClientHandshake, Credentials
from game.client.link_stats import LinkStats
from game.client.redundancy_control import RedundancyControl
from game.protocol import datagram, wire
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder, encode
from game.protocol.handshake import Join, Refusal, Refused, Welcome
from game.protocol.limits import plain_text
from game.protocol.messages import HasRules, RoomPhase, ToClient, ToRelay
from game.protocol.mods import ModInfo
from game.protocol.reliable_channel import CHANNEL_ROUND_S, ReliableChannel

GIVE_UP_S = 4.0  # on a relay that has never answered
FIRST_RESTART_S = 3.0  # of a handshake whose JOIN the relay has lost track of; then it doubles
LOBBY_TIMEOUT_S = 20.0
MATCH_TIMEOUT_S = 600.0  # as long as a room waits for us
CLEAN_PING_S, PING_S = 1.0, 0.25
PING_LOST_S = 3.0  # until then an unanswered ping keeps the next ones frequent
PING_IDS = 256  # a pong may take a minute, since a deep queue is what pings must measure

_decode_message: Decoder[ToClient] = Decoder(ToClient)


class Connection:
    """The handshake, the reliable channel and pings. It carries a match's datagrams unread."""

    def __init__(
        self,
        join: Join,
        credentials: Credentials,
        relay: str,
        random_bytes: Callable[[int], bytes],
        now: float,
    ) -> None:
        self.clock = AwakeClock(now)
        self.stats = LinkStats()
        self.congestion = CongestionControl(self.stats)
        self.redundancy = RedundancyControl(self.stats)
        self.random_bytes = random_bytes
        self.relay = relay  # its address, for error messages
        self.member_id: int | None = None
        self.room_phase: RoomPhase | None = None  # set by the client; it decides how long we wait
        self.inbox: list[ToClient] = []
        self.early: deque[bytes] = deque(maxlen=8)  # overtook the welcome, to be received after it
        self.failure = ""
        self.refusal: Refusal | None = None
        self.match_timeout_s = MATCH_TIMEOUT_S
        self.heard_at = 0.0
        self.credentials = credentials  # with the relay's key, from the first welcome on
        self.codec: datagram.DatagramCodec | None = None  # from the first welcome on
        self.channel = ReliableChannel()
        self._join = join
        self._outbox: list[bytes] = []
        self._pings: dict[int, tuple[float, int]] = {}  # by id: when it left, its sequence number
        self._ping_id, self._ping_at = 0, 0.0  # of the newest, and when the next is due
        self._pong_at = self._pongs_since = 0.0  # the newest, and the first after a gap
        self._left = False
        self._restart_s = FIRST_RESTART_S
        self.handshake: ClientHandshake | None = self._new_handshake()

    @property
    def open(self) -> bool:
        return self.codec is not None and not (self._left or self.failure)

    def answered_s(self, since: float) -> float:
        """For how long since then the link has worked both ways, with no gap."""
        return self._pong_at - max(since, self._pongs_since)

    def _new_handshake(self) -> ClientHandshake:
        join = self._join
        if self.codec:
            returning = self.room_phase in (RoomPhase.PLAYING, RoomPhase.ENDED)
            join = replace(join, replaces=self.codec.token, returning=returning)
        return ClientHandshake(join, self.credentials, self.random_bytes, self.clock.now)

    def report_rules(self, digest: bytes, mod: ModInfo | None) -> None:
        """A later handshake gives them too, and would reopen a lost lobby with that mod."""
        if digest != self._join.rules_digest:
            self.send(HasRules(digest))
        self._join = replace(self._join, rules_digest=digest, mod=mod)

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
        assert self.codec
        self._outbox.append(self.codec.seal(kind, body))

    def goodbye(self) -> list[bytes]:
        """Nothing answers these. If all are lost, the relay times us out."""
        # The relay may have let us in, even if we have yet to hear so.
        for codec in (self.codec, self.handshake and self.handshake.codec):
            self._outbox += [codec.seal(wire.BYE, b"") for _ in range(4)] if codec else []
        self._left = True
        return self._take_outbox()

    # Receiving

    def receive(self, data: bytes) -> tuple[int, bytes] | None:
        """The kind and body, if it is for the match. Raises struct.error if it is too short."""
        kind, token = datagram.kind_and_token(data)
        if self.failure or self._left:
            return None
        if self.handshake and token == self.handshake.token and kind >= wire.FIRST_IN_CONNECTION:
            self.early.append(data)
        elif self.handshake and token == self.handshake.token:
            self.stats.bytes_down += 0 if self.codec else len(data)
            self._on_handshake(self.handshake, kind, data)
        elif self.codec and token == self.codec.token:
            if kind >= wire.FIRST_IN_CONNECTION:
                return self._on_sealed(self.codec, kind, data)
            if kind == wire.RESET and not self.handshake:
                self._restart_s, self.handshake = FIRST_RESTART_S, self._new_handshake()
        return None

    def _on_sealed(
        self, codec: datagram.DatagramCodec, kind: int, data: bytes
    ) -> tuple[int, bytes] | None:
        newest_before = codec.newest
        if (body := codec.open(data)) is None:
            return None
        self.heard_at = self.clock.now
        self.stats.bytes_down += len(data)
        if newest := codec.newest > newest_before:
            self.handshake = None  # the relay still knows us
        if kind == wire.SEGMENT:
            messages = map(_decode_message, self.channel.receive(body))
            self.inbox += [message for message in messages if message is not None]
        elif kind == wire.PONG:
            self._on_pong(codec, *wire.PONG_BODY.unpack(body))
        elif kind != wire.PATH_CHALLENGE:
            return kind, body
        elif body and newest and codec.gap_before_newest:  # that one went to our old address
            self.send_datagram(wire.PATH_RESPONSE, body[: wire.COOKIE_SIZE])
            self.on_new_path()
        return None

    def _on_handshake(self, handshake: ClientHandshake, kind: int, data: bytes) -> None:
        handshake.receive(kind, data, self.clock.now)
        if isinstance(handshake.answer, Refused):
            self._refuse(handshake.answer)
        elif isinstance(handshake.answer, Welcome):
            if self.codec:
                self.channel = ReliableChannel()
                self.on_new_path()  # it may be one, and nothing says so
            self.codec, self.member_id, self.handshake = (
                handshake.codec,
                handshake.answer.member,
                None,
            )
            self.heard_at = self._ping_at = self.clock.now
            # The first ping may already queue behind a match, and the handshake has not.
            self.congestion.bound_base_rtt(1000 * handshake.round_trip_s)
            # This relay has the password's verifier already, and needs it to reopen a lost lobby.
            self.credentials = self.credentials._replace(
                relay_key=handshake.relay_key, may_create=True
            )

    def _refuse(self, refused: Refused) -> None:
        self.failure, self.refusal = plain_text(refused.text) or "refused", refused.why

    def _on_pong(self, codec: datagram.DatagramCodec, ping_id: int, arrived: int) -> None:
        if ping_id not in self._pings:
            return
        now, congestion = self.clock.now, self.congestion
        sent_at, sent = self._pings.pop(ping_id)
        if now - self._pong_at > PING_LOST_S:
            self._pongs_since = now
        self._pong_at = now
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
        if not self.failure:
            self._check_timeout(now - self.heard_at)
        if self.codec and self.open:
            for body in self.channel.poll(now, self.stats.rtt_ms):
                self.send_datagram(wire.SEGMENT, body)
            if now >= self._ping_at:
                self._ping(self.codec, now)
        if self.handshake and not (self.failure or self._left):
            if self.handshake.may_restart and now - self.handshake.joining_at > self._restart_s:
                self._restart_s, self.handshake = 2 * self._restart_s, self._new_handshake()
            self._outbox += self.handshake.poll(now)
        return self._take_outbox()

    @property
    def due(self) -> float:
        """When `poll` next has work, on `clock`."""
        due = self.clock.now + PING_S
        if self.open:
            due = min(self._ping_at, due if self.channel.idle else self.clock.now + CHANNEL_ROUND_S)
        if self.handshake and not (self.failure or self._left):
            due = min(due, self.handshake.due)
        return due

    def _take_outbox(self) -> list[bytes]:
        outbox, self._outbox = self._outbox, []
        self.stats.bytes_up += sum(map(len, outbox))
        return outbox

    def _check_timeout(self, silent_s: float) -> None:
        hint = self.handshake and self.handshake.hint
        # A relay that gave a cookie is there, even if other handshakes keep it from answering.
        found = self.codec or (not hint and self.stats.bytes_down)
        playing = self.room_phase is RoomPhase.PLAYING
        if silent_s <= (
            self.match_timeout_s if playing else LOBBY_TIMEOUT_S if found else GIVE_UP_S
        ):
            return
        if hint:
            self._refuse(hint)
        elif found:
            self.failure = f"lost the connection: {self.relay} has been silent for {silent_s:.0f} s"
        else:
            self.failure = (
                f"no answer from {self.relay}: check the address, that a server runs there, "
                f"and that its firewall lets in UDP port {self.relay.rpartition(':')[2]}"
                + (" (and, on this Mac, the Local Network permission)" * (sys.platform == "darwin"))
            )

    def _ping(self, codec: datagram.DatagramCodec, now: float) -> None:
        stats, congestion = self.stats, self.congestion
        answered = all(now - sent_at > PING_LOST_S for sent_at, _ in self._pings.values())
        self._ping_at = now + (CLEAN_PING_S if stats.clean and answered else PING_S)
        self._ping_id = (self._ping_id + 1) % PING_IDS
        rtt_ms = max(round(stats.rtt_ms), 1) if stats.rtt_ms else 0  # which says "not yet known"
        percentages = round(congestion.queue_share * 100), round(stats.loss * 100)
        report = min(rtt_ms, 0xFFFF), *percentages, round(congestion.send_rate)
        self.send_datagram(wire.PING, wire.PING_BODY.pack(self._ping_id, *report))
        self._pings[self._ping_id] = now, codec.sent
