"""Redundant sending: how many times each new frame and command is sent, in both directions.

The client decides, because it knows the round trip and both loss rates. The repeats themselves are
sent by `game.client.sync.match_stream` and `server.sync.redundancy`.
"""

from game.client.link_stats import LinkStats
from game.protocol.wire import MAX_SENDS

REPEAT_S = 0.012  # between the sends of a new command that do not leave together
SHORT_RTT_MS = 60  # an acknowledgement is back before the next frame leaves
AFTER_BURST_S = 60.0  # for which a link counts as one that loses in bursts
FIRST_BACKOFF_S = 8.0  # without congestion before a step up; doubled each time that it returns
LONGEST_BACKOFF_S = 120.0


def command_sends(sends: int, prompt_acks: bool) -> int:
    """A lossy link with rare acknowledgements gets one more, as none soon carries it again."""
    return sends + (sends == MAX_SENDS and not prompt_acks)


class RedundancyControl:
    """Chooses the number of sends from the link's loss, with exponential backoff on congestion.

    The relay's repeats are also held to the send rate. The client's own are limited only here.
    """

    def __init__(self, stats: LinkStats) -> None:
        self.max_sends = MAX_SENDS  # the lab lowers it, to show what repeats are worth
        self._stats = stats
        self._bursts_until = 0.0
        self.reset()

    def reset(self) -> None:
        self._allowed_sends = MAX_SENDS
        self._stepped_at, self._has_queued = 0.0, False
        self._backoff_s = FIRST_BACKOFF_S / 2

    @property
    def backed_off(self) -> bool:
        """The link has had a queue lately, so nothing is sent twice or sooner than it must be."""
        return self._allowed_sends == 1

    @property
    def sends(self) -> int:
        """From 1 to 3 within a tick."""
        wanted = 1 if self._stats.clean else 2 if self._stats.loss < 0.005 else MAX_SENDS
        return min(wanted, self._allowed_sends, self.max_sends)

    def prompt_acks(self, now: float) -> bool:
        """Whether to acknowledge every frame, so that the relay repeats just what is missing.

        On a long path that costs more than it saves, since frames that have arrived are repeated
        for a round trip. It pays there only if bursts of loss outlast the frame's own copies.
        """
        useful = self._stats.rtt_ms < SHORT_RTT_MS or now < self._bursts_until
        return useful and not (self._stats.clean or self.backed_off)

    def fast_resends(self, now: float) -> bool:
        """Whether to answer a loss with many copies: after a burst, if there has been no queue."""
        return now < self._bursts_until and self.sends == MAX_SENDS and not self._has_queued

    def on_burst(self, now: float) -> None:
        self._bursts_until = now + AFTER_BURST_S

    def update(self, congested: bool, now: float) -> None:
        if congested:
            if not self.backed_off:
                self._backoff_s = min(2 * self._backoff_s, LONGEST_BACKOFF_S)
            self._allowed_sends, self._stepped_at, self._has_queued = 1, now, True
        elif self._allowed_sends < MAX_SENDS and now - self._stepped_at > self._backoff_s:
            self._allowed_sends, self._stepped_at = self._allowed_sends + 1, now
