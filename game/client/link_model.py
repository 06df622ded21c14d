"""The model of a bad link, shared by netem, the simulated network and the inspector."""

import math
import random
from dataclasses import dataclass

from game.protocol.wire import IP_UDP_HEADER_SIZE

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
    queue_ms: float = 500  # what a rate-limited link queues before it drops, as home routers do
    spike_ms: float = 0  # the link stands still for this long, and then delivers what it held
    spike_every_s: float = 10  # between two spikes, on average
    max_bytes: int = 0  # longer datagrams vanish; 0 is unlimited
    outages: tuple[tuple[float, float], ...] = ()  # (start, length) in seconds


# From a cable to the worst that is still playable. A whole room can be on one of these.
GRADED_PROFILES = {
    "lan": Conditions(delay_ms=0.5),
    "wifi": Conditions(delay_ms=10, jitter_ms=8, loss_percent=2),
    "mobile": Conditions(delay_ms=50, jitter_ms=25, loss_percent=5),
    "awful": Conditions(delay_ms=100, jitter_ms=50, loss_percent=20),
}
# Each has one fault that random loss and jitter do not show.
FAULT_PROFILES = {
    "bursty": Conditions(delay_ms=20, jitter_ms=5, burst_percent=1, burst_length=10),
    "spiky": Conditions(delay_ms=20, jitter_ms=5, spike_ms=500),
    "narrow": Conditions(delay_ms=20, jitter_ms=5, rate_kbps=64, queue_ms=3000),
    "satellite": Conditions(delay_ms=300, jitter_ms=5),
}
PROFILES = GRADED_PROFILES | FAULT_PROFILES


class SimulatedLink:
    """One direction of one link. The same seed and traffic give the same delays and losses."""

    def __init__(self, conditions: Conditions, seed: int | str) -> None:
        self.conditions = conditions
        self._random = random.Random(seed)
        self._in_burst = False
        self._free_at = -math.inf
        self._spike_at: float | None = None  # when the present or the next one begins

    def arrivals(self, size: int, now: float) -> list[float]:
        """When a datagram that enters now comes out: never, once or twice."""
        link = self.conditions
        if 0 < link.max_bytes < size or any(0 <= now - at < length for at, length in link.outages):
            return []
        if link.rate_kbps:
            if self._free_at - now > link.queue_ms / 1000:
                return []
            on_the_wire_s = (size + IP_UDP_HEADER_SIZE) * 8 / (link.rate_kbps * 1000)
            now = self._free_at = max(self._free_at, now) + on_the_wire_s
        if link.spike_ms:
            now = self._after_spike(now)
        if self._in_burst:
            self._in_burst = not self._happens(100 / link.burst_length)
        else:
            self._in_burst = self._happens(link.burst_percent)
        if self._in_burst or self._happens(link.loss_percent):
            return []
        return [now + self._delay_s() for _ in range(1 + self._happens(link.duplicate_percent))]

    def _after_spike(self, now: float) -> float:
        length_s, every_s = self.conditions.spike_ms / 1000, self.conditions.spike_every_s
        if self._spike_at is None:
            self._spike_at = now + every_s * self._random.random()
        while self._spike_at + length_s <= now:
            self._spike_at += length_s + every_s * self._random.uniform(0.5, 1.5)
        return self._spike_at + length_s if now >= self._spike_at else now

    def _delay_s(self) -> float:
        link = self.conditions
        delay_ms = link.delay_ms + self._random.uniform(-link.jitter_ms, link.jitter_ms)
        return max(delay_ms, 0) / 1000 + REORDER_S * self._happens(link.reorder_percent)

    def _happens(self, percent: float) -> bool:
        return percent > 0 and self._random.random() * 100 < percent
