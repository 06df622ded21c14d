"""The events of an update, all of them and in order. Most follow from an attack that was due."""

from collections.abc import Iterable, Sequence

from game.logic.model.scene import DAMAGE_EVENTS, Event, EventKind, Point, UnitScene
from game.view_codec.bits import BitReader, BitWriter, MalformedUpdate
from game.view_codec.expectation import Expectation, Hit
from game.view_codec.fields import FieldCoders

MAX_EVENTS = 8192  # on one tick
_KINDS = tuple(EventKind)
_END = len(_KINDS)
_ATTACK, _IMPACT = EventKind.ATTACK, EventKind.IMPACT
_HEALTH_SIGN = dict.fromkeys(DAMAGE_EVENTS, -1) | {EventKind.HEAL: 1}
_BEFORE_MOVING = {_ATTACK, EventKind.CAST, EventKind.TELEPORT, EventKind.PURCHASE}
_HEALTH = UnitScene._fields.index("health")
_new = tuple.__new__


def health_changes(events: Iterable[Event]) -> list[tuple[int, int]]:
    """Each unit that the events hurt or heal, with by how much."""
    return [(it.target, _HEALTH_SIGN[it[0]] * it.amount) for it in events if it[0] in _HEALTH_SIGN]


def add_health(unit: UnitScene, amount: int) -> UnitScene:
    return _new(UnitScene, (*unit[:_HEALTH], unit.health + amount, *unit[_HEALTH + 1 :]))


class _DueHits:
    """The hits that can still explain an event. An attack leads to an impact, then to damage."""

    def __init__(self, expected: Expectation, coders: FieldCoders, team: int | None) -> None:
        self._expected, self._abilities = expected, coders.rules.steps
        damaging: list[Hit] = []
        self.by_kind: dict[EventKind, list[Hit]] = dict.fromkeys(DAMAGE_EVENTS, damaging)
        self.by_kind[_ATTACK], self.by_kind[_IMPACT] = expected.striking(), expected.arriving[:]
        self._last = _new(Event, (_IMPACT, 0, 0, 0, 0, 0, "", 3 if team is None else 1 << team))

    def guess(self, what: EventKind, choice: int) -> Event:
        """An event from the hit that `choice` counts from 1, or else one like the last."""
        _, source, target, _, _, _, name, seen_by = self._last
        if choice:
            source, target, name = self.by_kind[what].pop(choice - 1)
        return _new(Event, (what, source, target, 0, 0, 0, name, seen_by))

    def origin(self, event: Event) -> Point:
        """Where its unit was when it happened. The event's place is sent relative to that."""
        what, source, target = event[:3]
        earlier, now = self._expected.earlier, self._expected.now
        unit_id = source if what is _ATTACK or not target else target
        melee = what is _IMPACT and self._last[:2] == (_ATTACK, source)
        if melee or what in _BEFORE_MOVING:
            unit = earlier.get(unit_id) or now.get(unit_id)
        else:
            unit = now.get(unit_id) or earlier.get(unit_id)
        return (unit.x, unit.y) if unit else (0, 0)

    def note(self, event: Event) -> None:
        what, source, target, _, _, _, name, _ = self._last = event
        if what is _ATTACK:
            self.by_kind[_IMPACT].insert(0, (source, target, name))
        elif what is _IMPACT and target:
            hit = (source, target, name if name in self._abilities else "")
            self.by_kind[EventKind.PHYSICAL_DAMAGE].append(hit)


class EventsCoder:
    """For each event: its kind, which due hit it comes from, and how it differs from that."""

    def __init__(self, coders: FieldCoders, team: int | None) -> None:
        self._coders, self._team, codes = coders, team, coders.codes
        names = [kind.name.lower() for kind in EventKind]
        self._next_kinds = [codes(f"event.after_{name}") for name in [*names, "none"]]
        self._choices = [codes(f"event.{name}.hit") for name in names]
        self._records = [coders.record(f"event.{name}", Event, without=["what"]) for name in names]

    def write(self, out: BitWriter, expected: Expectation, events: Sequence[Event]) -> None:
        last = _END
        if events:
            due = _DueHits(expected, self._coders, self._team)
        for event in events:
            what, source, target, x, y, amount, name, seen_by = event
            out.put(self._next_kinds[last][what])
            choice = 0
            if hits := due.by_kind.get(what):
                for number, hit in enumerate(hits, 1):
                    if hit[0] == source and hit[1] == target:
                        choice = number
                        break
                out.put(self._choices[what][choice])
            at_x, at_y = due.origin(event)
            relative = what, source, target, x - at_x, y - at_y, amount, name, seen_by
            self._records[what].write(out, due.guess(what, choice), relative)
            due.note(event)
            last = what
        out.put(self._next_kinds[last][_END])

    def read(self, bits: BitReader, expected: Expectation) -> tuple[Event, ...]:
        events: list[Event] = []
        due, last = _DueHits(expected, self._coders, self._team), _END
        while (last := self._next_kinds[last].read_below(bits, _END + 1)) != _END:
            if len(events) == MAX_EVENTS:
                raise MalformedUpdate("too many events")
            hits = due.by_kind.get(_KINDS[last])
            choice = self._choices[last].read_below(bits, len(hits) + 1) if hits else 0
            relative = self._records[last].read(bits, due.guess(_KINDS[last], choice))
            x, y = due.origin(relative)
            events.append(relative._replace(x=relative.x + x, y=relative.y + y))
            due.note(events[-1])
        return tuple(events)
