"""The clock of the network state machines."""

LONGEST_STEP_S = 0.5  # event loops call more often, so a longer gap means that we were suspended


class AwakeClock:
    """A monotonic clock that counts only the time in which this process was running.

    After a laptop's sleep no timer is then hours overdue, and no peer seems to have been silent.
    """

    __slots__ = ("_caller_time", "now")

    def __init__(self, caller_time: float) -> None:
        self._caller_time = caller_time
        self.now = 0.0

    def advance(self, caller_time: float) -> float:
        step = caller_time - self._caller_time
        self._caller_time = caller_time
        if 0 < step <= LONGEST_STEP_S:
            self.now += step
        elif step > 0:
            self.now += LONGEST_STEP_S
        return self.now

    def to_caller_time(self, moment: float) -> float:
        return self._caller_time + moment - self.now
