"""The byte budget for a match's datagrams to one client: a leaky bucket, at the client's send rate.

New bytes are always sent, and charged. Repeats get what is left, so they never fill a queue. The
client sets the rate in `game.client.congestion`.
"""

from game.protocol.datagram import SEALED_OVERHEAD
from game.protocol.wire import IP_UDP_HEADER_SIZE
from server.session.peer import Peer

BURST_S = 0.07  # a tick's worth may leave at once
MAX_DEBT_S = 0.5  # so that repeats return soon after the rate does
_OVERHEAD = SEALED_OVERHEAD + IP_UDP_HEADER_SIZE


def spare_bytes(peer: Peer, now: float) -> int:
    """The longest body that the budget has room for now. It is negative when that is overdrawn."""
    debt_s = peer.budget_full_at - now
    return int((BURST_S - debt_s if debt_s > 0 else BURST_S) * peer.send_rate) - _OVERHEAD


def send_and_charge(peer: Peer, kind: int, body: bytes, now: float) -> None:
    debt_s = peer.budget_full_at - now
    debt_s = (debt_s if debt_s > 0 else 0) + (len(body) + _OVERHEAD) / peer.send_rate
    peer.budget_full_at = now + (debt_s if debt_s < MAX_DEBT_S else MAX_DEBT_S)
    peer.outbox.datagrams.append((peer.codec.seal(kind, body), peer.address))
