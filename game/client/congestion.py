"""Congestion control: how many bytes a second the relay may send to this client.

The receiver estimates the rate and reports it, as in WebRTC. A round trip that stays well above the
path's base round trip is a queue, and what a link delivers while it has a queue is its capacity.
A queue that is too short to show as delay overflows instead, so sustained heavy loss counts too.

    no queue   increase the rate, by so little at first that an overshoot builds only a short queue
    a queue    halve the delivered rate until the queue has drained, then go on below the capacity

The relay keeps to the rate in `server.sync.send_budget`.
"""

from game.client.link_stats import DeliveryRate, LinkStats
from game.protocol.wire import MAX_SEND_RATE, MIN_SEND_RATE

# Jitter delays some round trips, and a spike delays several that then arrive together. A queue
# keeps every one above the target: for this long, and by this much in sum.
QUEUE_AFTER_S, QUEUE_EXCESS_MS = 0.4, 200
DRAIN_GAIN, CRUISE_GAIN = 0.5, 0.7  # of the capacity
# The increase a second rises to its most over the ramp, which is four times as long after each
# queue. So the rate is back at the capacity after 20 s, then after 40 s, and then every 80 s.
MAX_INCREASE, FIRST_RAMP_S, LONGEST_RAMP_S = 0.1, 60.0, 960.0
WIDER_GAIN = 1.25  # no queue this far above the capacity: the link has changed, so hurry again
APP_LIMITED_GAIN = 1.5  # a rate this far above what is delivered is untested, so it grows no more
SPARE_FOR_S, SPARE_GAIN = 3.0, 0.75  # a link that delivers this much less for so long has no queue
IDLE_UP_PER_S = 10  # datagrams: a client cannot send much less, and no link is that narrow
LOSSLESS_QUEUE_S = 20.0  # by then a queue has either drained or overflowed
LONGEST_ROUTE_MS = 1000  # no change of route explains a round trip beyond this
# Heavy loss is more than this share of each of so many samples in a row. An outage spoils only one.
HEAVY_LOSS, LOSS_SAMPLES, SAMPLE_DATAGRAMS = 0.3, 4, 50


class HeavyLossDetector:
    """Finds sustained heavy loss on the way down."""

    def __init__(self) -> None:
        self.samples_in_a_row = 0
        self._sent = self._arrived = 0  # when this sample began

    def update(self, sent: int, arrived: int) -> bool:
        """True once for every LOSS_SAMPLES heavy samples in a row."""
        size = sent - self._sent  # negative on a new connection
        if 0 <= size < SAMPLE_DATAGRAMS:
            return False
        heavy = size > 0 and arrived - self._arrived < (1 - HEAVY_LOSS) * size
        self._sent, self._arrived = sent, arrived
        self.samples_in_a_row = self.samples_in_a_row + 1 if heavy else 0
        return heavy and self.samples_in_a_row % LOSS_SAMPLES == 0


class CongestionControl:
    """Sets the send rate from round trips and from the rate at which datagrams are delivered."""

    def __init__(self, stats: LinkStats) -> None:
        self._stats = stats
        self.reset()

    def reset(self) -> None:
        self.send_rate: float = MAX_SEND_RATE  # bytes a second, with IP and UDP headers
        self.congested = False
        self.capacity: DeliveryRate | None = None  # as measured at the latest queue
        self._base_rtt_ms = float("inf")  # the round trip with nothing queued
        self._loss = HeavyLossDetector()
        self._loss_is_random = False
        self._ramp_s = self._excess_ms = 0.0
        self._above_since = self._changed_at = self._sampled_at = 0.0

    @property
    def target_ms(self) -> float:
        """The longest round trip that distance and jitter explain."""
        return self._base_rtt_ms + min(self._base_rtt_ms / 2, 120) + 80

    @property
    def queue_share(self) -> float:
        """The part of the round trip that is above the target, from 0 to 1."""
        return max(1 - self.target_ms / self._stats.rtt_ms, 0) if self._stats.rtt_ms else 0

    def bound_base_rtt(self, rtt_ms: float) -> None:
        """Something was answered in this time, so the base round trip is no longer."""
        self._base_rtt_ms = min(self._base_rtt_ms, rtt_ms)

    def on_round_trip(self, rtt_ms: float, now: float) -> None:
        self.bound_base_rtt(rtt_ms)
        queued = self._detect_queue(rtt_ms, now)
        overflows = self._loss.update(*self._stats.datagrams_down) and not self._loss_is_random
        if self.capacity and self.congested:
            delivered = self._stats.delivery_rate(QUEUE_AFTER_S)  # may be the first full sample
            if now - self._changed_at < 1 and delivered.down > self.capacity.down:
                self.capacity = delivered
            if not queued:
                self._set_state(False, CRUISE_GAIN * self.capacity.down, now)
            elif self._path_is_longer(self.capacity, now):
                self.reset()
        elif overflows and not queued and self._loss.samples_in_a_row > LOSS_SAMPLES:
            self.reset()  # sending less did not help, so this loss needs the repeats
            self._loss_is_random = True
        elif queued or overflows:
            self.capacity = self._stats.delivery_rate(now - self._above_since if queued else 2)
            self._ramp_s = min(4 * self._ramp_s or FIRST_RAMP_S, LONGEST_RAMP_S)
            self._set_state(True, DRAIN_GAIN * self.capacity.down, now)
        elif self.capacity and not self._excess_ms:
            self._increase(self.capacity, now)
        self._sampled_at = now

    def _detect_queue(self, rtt_ms: float, now: float) -> bool:
        if rtt_ms <= self.target_ms:
            self._excess_ms = 0.0
            return False
        if not self._excess_ms:
            self._above_since = now
        self._excess_ms += rtt_ms - self.target_ms
        return self._excess_ms >= QUEUE_EXCESS_MS and now - self._above_since >= QUEUE_AFTER_S

    def _path_is_longer(self, capacity: DeliveryRate, now: float) -> bool:
        """Whether the delay is distance. Its lasting proves nothing, since a full queue lasts too.

        A link with a queue is never idle, so it delivers at its capacity whatever is sent.
        """
        lasted_s = now - self._changed_at
        if lasted_s < SPARE_FOR_S or self._stats.rtt_ms > LONGEST_ROUTE_MS:
            return False
        rate = self._stats.delivery_rate(SPARE_FOR_S)
        spare_up = rate.up < max(SPARE_GAIN * capacity.up, IDLE_UP_PER_S)
        spare = spare_up and rate.down < SPARE_GAIN * capacity.down
        return spare or (lasted_s > LOSSLESS_QUEUE_S and not self._stats.loss)

    def _increase(self, capacity: DeliveryRate, now: float) -> None:
        if self.send_rate > WIDER_GAIN * capacity.down:
            self._ramp_s = FIRST_RAMP_S
        if self.send_rate < APP_LIMITED_GAIN * self._stats.delivery_rate(1).down:
            per_s = MAX_INCREASE * min((now - self._changed_at) / self._ramp_s, 1)
            gain = 1 + per_s * min(now - self._sampled_at, 1)
            self.send_rate = min(gain * self.send_rate, MAX_SEND_RATE)

    def _set_state(self, congested: bool, send_rate: float, now: float) -> None:
        self.congested, self._changed_at = congested, now
        self.send_rate = min(max(send_rate, MIN_SEND_RATE), MAX_SEND_RATE)
