"""When the client and the relay take a datagram for lost, and answer with fast resends."""

BURST_S = 0.4  # loss that lasts longer is an outage or a queue, which more datagrams do not help


def is_recent_loss(unanswered_s: float, rtt_ms: float) -> bool:
    """The wait is longer than jitter explains, as by QUIC's time threshold, but no outage yet."""
    return 0 < unanswered_s - (1.25 * rtt_ms + 10) / 1000 < BURST_S
