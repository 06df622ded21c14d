"""Plays each event once, however often it is predicted before it is confirmed.

When a tick is run again, an event may move by some ticks and change its place and amount. So events
are matched by kind, source, target and name, and counted: the third such event is new only if two
have been played.
"""

from collections import Counter
from collections.abc import Iterable

from game.logic.model.scene import Event, EventKind
from game.logic.systems.apply_commands import MAX_CAST_AGE_TICKS

# All others wait for their frame: deaths, their rewards, announcements and the result.
_PREDICTED = {
    EventKind.ATTACK,
    EventKind.CAST,
    EventKind.IMPACT,
    EventKind.PHYSICAL_DAMAGE,
    EventKind.MAGIC_DAMAGE,
    EventKind.CRITICAL_DAMAGE,
    EventKind.HEAL,
    EventKind.RESPAWN,
    EventKind.TELEPORT,
    EventKind.PURCHASE,
}
TIMEOUT_TICKS = MAX_CAST_AGE_TICKS  # after its last prediction, an event is taken never to come

_Key = tuple[EventKind, int, int, str]


class EventDeduplicator:
    """Remembers the events that were played from a prediction."""

    def __init__(self) -> None:
        # The tick at which each was last predicted, oldest first
        self.unconfirmed: dict[_Key, list[float]] = {}

    def filter(
        self, confirmed: Iterable[Event], predicted: Iterable[Event], tick: float
    ) -> list[Event]:
        """What to play, of the newly confirmed events and of all that are now predicted."""
        unconfirmed, fresh = self.unconfirmed, []
        for event in confirmed:
            if ticks := unconfirmed.get(_key(event)):
                del ticks[0]
            else:
                fresh.append(event)
        counts: Counter[_Key] = Counter()
        for event in predicted:
            if event.what in _PREDICTED:
                key = _key(event)
                ticks = unconfirmed.setdefault(key, [])
                if counts[key] < len(ticks):
                    ticks[counts[key]] = tick
                else:
                    ticks.append(tick)
                    fresh.append(event)
                counts[key] += 1
        since = tick - TIMEOUT_TICKS
        self.unconfirmed = {
            key: kept
            for key, ticks in unconfirmed.items()
            if (kept := [t for t in ticks if t > since])
        }
        return fresh


def _key(event: Event) -> _Key:
    """The random roll may differ, and a hit that turns out critical is still the same hit."""
    what = EventKind.PHYSICAL_DAMAGE if event.what is EventKind.CRITICAL_DAMAGE else event.what
    return what, event.source, event.target, event.name
