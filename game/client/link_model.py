"""The model of a bad link, shared by netem, the simulated network and the F3 panel."""

import math
import random
from dataclasses import dataclass

QUEUE_S = 0.5  # a rate-limited link queues this much before it drops, as home routers do
HEADER_BYTES = 28  # IP and UDP, which a rate limit counts too
REORDER_S = 0.04  # how long a reordered datagram is held back


@dataclass(frozen=True, slots=True)
class Conditions:
    """The faults of one direction. Each probability is drawn for every datagram on its own."""

    delay_ms: float = 0
    jitter_ms: float = 0  # uniform, to either side, so it can reorder
    loss_percent: float = 0
    burst_percent: float = 0  # the chance that a burst of loss begins
    burst_length: float = 5  # datagrams in a burst, on average
    duplicate_percent: float = 0
    reorder_percent: float = 0
    rate_kbps: float = 0  # kilobits a second; 0 is unlimited
    max_bytes: int = 0  # longer datagrams vanish; 0 is unlimited
    outages: tuple[tuple[float, float], ...] = ()  # (start, length) in seconds


PROFILES = {
    "lan": Conditions(delay_ms=0.5),
    "wifi": Conditions(delay_ms=10, jitter_ms=8, loss_percent=2),
    "mobile": Conditions(delay_ms=50, jitter_ms=25, loss_percent=5),
    "awful": Conditions(delay_ms=100, jitter_ms=50, loss_percent=20),
}


class SimulatedLink:
    """One direction of one link. The same seed and traffic give the same delays and losses."""

    def __init__(self, conditions: Conditions, seed: int | str) -> None:
        self.conditions = conditions
        self._random = random.Random(seed)
        self._in_burst = False
        self._free_at = -math.inf

    def arrivals(self, size: int, now: float) -> list[float]:
        """When a datagram that enters now comes out: never, once or twice."""
        link = self.conditions
        if 0 < link.max_bytes < size or any(0 <= now - at < length for at, length in link.outages):
            return []
        if link.rate_kbps:
            if self._free_at - now > QUEUE_S:
                return []
            on_the_wire_s = (size + HEADER_BYTES) * 8 / (link.rate_kbps * 1000)
            now = self._free_at = max(self._free_at, now) + on_the_wire_s
        if self._in_burst:
            self._in_burst = not self._happens(100 / link.burst_length)
        else:
            self._in_burst = self._happens(link.burst_percent)
        if self._in_burst or self._happens(link.loss_percent):
            return []
        return [now + self._delay_s() for _ in range(1 + self._happens(link.duplicate_percent))]

    def _delay_s(self) -> float:
        link = self.conditions
        delay_ms = link.delay_ms + self._random.uniform(-link.jitter_ms, link.jitter_ms)
        return max(delay_ms, 0) / 1000 + REORDER_S * self._happens(link.reorder_percent)

    def _happens(self, percent: float) -> bool:
        return percent > 0 and self._random.random() * 100 < percent
