"""Plays each event once, however often it is guessed before it is confirmed.

Run again, an event may move by some ticks and change its place and amount. So events are matched
by kind, source, target and name, and counted: the third such is new only if two have been played.
"""

from collections import Counter
from collections.abc import Iterable

from game.logic.model.scene import Event, EventKind
from game.logic.systems.apply_commands import MAX_CAST_AGE_TICKS

# All others wait for their frame: deaths, their rewards, announcements and the result.
_FORESEEN = {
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
PATIENCE_TICKS = MAX_CAST_AGE_TICKS  # after its last guess, an event is taken never to come

_Key = tuple[EventKind, int, int, str]


class EventDeduplicator:
    def __init__(self) -> None:
        # Played but not confirmed: the tick at which each was last guessed, oldest first.
        self.owed: dict[_Key, list[float]] = {}

    def sift(
        self, confirmed: Iterable[Event], guessed: Iterable[Event], tick: float
    ) -> list[Event]:
        """What to play, of the newly confirmed events and of all that are now guessed."""
        owed, fresh = self.owed, []
        for event in confirmed:
            if ticks := owed.get(_key(event)):
                del ticks[0]
            else:
                fresh.append(event)
        counts: Counter[_Key] = Counter()
        for event in guessed:
            if event.what in _FORESEEN:
                key = _key(event)
                ticks = owed.setdefault(key, [])
                if counts[key] < len(ticks):
                    ticks[counts[key]] = tick
                else:
                    ticks.append(tick)
                    fresh.append(event)
                counts[key] += 1
        since = tick - PATIENCE_TICKS
        self.owed = {
            key: kept for key, ticks in owed.items() if (kept := [t for t in ticks if t > since])
        }
        return fresh


def _key(event: Event) -> _Key:
    """The dice may fall differently, and a blow that turns out critical is still the same blow."""
    what = EventKind.PHYSICAL_DAMAGE if event.what is EventKind.CRITICAL_DAMAGE else event.what
    return what, event.source, event.target, event.name
