"""One client's connection, as the relay sees it."""

from dataclasses import dataclass, field

from game.protocol import wire
from game.protocol.address import Address
from game.protocol.codec import encode
from game.protocol.messages import ToClient
from game.protocol.reliable_channel import ReliableChannel, resend_after_s
from server.session.token_bucket import TokenBucket

NO_MATCH = -1
# Datagrams other than INPUT take time by their size. A true client stays far below this allowance,
# which is about a hundredth of a core.
BYTES_PER_S, DATAGRAM_COST = 64_000, 40


@dataclass(slots=True)
class Outbox:
    """What all of a relay's peers share."""

    outbox: list[tuple[bytes, Address]] = field(default_factory=list)
    talking: dict["Peer", None] = field(default_factory=dict)  # whose channel has work, in order
    closed: list["Peer"] = field(default_factory=list)  # for the relay to forget


@dataclass(slots=True, eq=False)
class Peer:
    token: bytes
    address: Address  # always one that has answered a cookie
    post: Outbox
    heard_at: float
    arrivals: wire.ReplayWindow = field(default_factory=wire.ReplayWindow)
    allowance: TokenBucket = field(
        default_factory=lambda: TokenBucket(BYTES_PER_S, BYTES_PER_S // 4)
    )
    sent: int = 0
    channel: ReliableChannel = field(default_factory=ReliableChannel)
    # The match that it follows, and what it last said about that:
    match_number: int = NO_MATCH
    seen: int = 0  # of the log; it fetches any holes before that by itself
    sends_per_frame: int = 1
    live: bool = False
    rtt_ms: int = 0
    loss_percent: int = 0

    def send(self, kind: int, body: bytes) -> None:
        self.sent += 1
        head = wire.NUMBERED.pack(kind, self.token, self.sent)
        self.post.outbox.append((head + body, self.address))

    def tell(self, message: ToClient) -> None:
        self.channel.send(encode(message))
        self.post.talking[self] = None

    def serve_channel(self, now: float) -> None:
        resend_s = resend_after_s(self.rtt_ms)
        while (body := self.channel.poll(now, resend_s)) is not None:
            self.send(wire.SEGMENT, body)

    def close(self) -> None:
        self.post.closed.append(self)
