"""The relay's end of one client's connection."""

import math
from dataclasses import dataclass, field
from typing import Protocol

from game.protocol import wire
from game.protocol.address import Address
from game.protocol.codec import encode
from game.protocol.datagram import MAX_SENT, DatagramCodec
from game.protocol.messages import ToClient
from game.protocol.reliable_channel import ReliableChannel
from server.session.token_bucket import TokenBucket

NO_MATCH = -1
# Datagrams other than INPUT cost CPU time by their size. An honest client stays far below this
# rate, which is about a hundredth of a core.
BYTES_PER_S, DATAGRAM_COST = 64_000, 40


class InputHandler(Protocol):
    """Takes the datagrams of the peers that are subscribed to a match."""

    def on_input(self, peer: "Peer", kind: int, body: bytes, now: float) -> None:
        """A datagram that may hold input."""


@dataclass(slots=True)
class Outbox:
    """What all peers have queued for the relay's next `poll`."""

    datagrams: list[tuple[bytes, Address]] = field(default_factory=list)
    busy: dict["Peer", None] = field(default_factory=dict)  # whose channel has work, in order
    closed: list["Peer"] = field(default_factory=list)  # for the relay to forget


@dataclass(slots=True, eq=False)
class Peer:
    """A connection, with what the client last reported about its link and its match."""

    codec: DatagramCodec
    address: Address  # always one that has answered a cookie
    outbox: Outbox
    heard_at: float
    budget: TokenBucket = field(default_factory=lambda: TokenBucket(BYTES_PER_S, BYTES_PER_S // 4))
    channel: ReliableChannel = field(default_factory=ReliableChannel)
    match_number: int = NO_MATCH  # of the match that it is subscribed to
    host: InputHandler | None = None  # of that match
    seat: int | None = None  # in it; a spectator has none
    acked: int = 0  # bytes of the log, from where the client began
    sends_per_frame: int = 1
    prompt_acks: bool = False
    fast_resends: bool = False
    live: bool = False  # it has caught up with the match
    live_at: float = -math.inf  # when it last said so
    rtt_ms: int = 0
    queue_ms: int = 0  # the part of the round trip that distance does not explain
    loss_percent: int = 0
    send_rate: int = wire.MAX_SEND_RATE
    budget_full_at: float = 0.0  # see `server.sync.send_budget`

    @property
    def broken(self) -> bool:
        return self.channel.broken or self.codec.sent > MAX_SENT

    def send_datagram(self, kind: int, body: bytes) -> None:
        self.outbox.datagrams.append((self.codec.seal(kind, body), self.address))

    def send(self, message: ToClient) -> None:
        """Reliably and in order."""
        self.channel.send(encode(message))
        self.outbox.busy[self] = None

    def flush_channel(self, now: float) -> None:
        for body in self.channel.poll(now, self.rtt_ms):
            self.send_datagram(wire.SEGMENT, body)

    def unsubscribe(self) -> None:
        self.match_number, self.host = NO_MATCH, None

    def close(self) -> None:
        self.outbox.closed.append(self)
