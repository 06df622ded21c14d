"""Rate limiting."""


class TokenBucket:
    """A token bucket, stored as the time at which it will be full again."""

    __slots__ = ("_burst_s", "_each_s", "_full_at")

    def __init__(self, per_s: float, burst: int) -> None:
        self._each_s = 1 / per_s
        self._burst_s = (burst - 0.5) * self._each_s
        self._full_at = 0.0

    def available(self, now: float) -> bool:
        return self._full_at - now < self._burst_s

    def take(self, now: float, amount: int = 1) -> bool:
        if self._full_at - now >= self._burst_s:
            return False
        self._full_at = (self._full_at if self._full_at > now else now) + amount * self._each_s
        return True

    def full(self, now: float) -> bool:
        return self._full_at <= now
