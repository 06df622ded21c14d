"""Whether a team answers an attack on its base, judged only by where its heroes are and go."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from game.logic.model.geometry import distance
from game.logic.model.scene import DAMAGE_EVENTS, Action, Event, UnitKind
from game.logic.state.units import Hero, Structure
from game.logic.state.world import World
from game.version import TICK_RATE

ANSWER_TICKS = 10 * TICK_RATE
THERE_MM = 15_000
_NEW_CASE_TICKS = 20 * TICK_RATE  # between two hits on one structure
_RACE_TICKS = 30 * TICK_RATE
_APPROACH_S = 2
_KEPT_UP_S = 3  # or walking past by chance would count


@dataclass
class _Case:
    structure: Structure
    tick: int
    answered_s: int = 0  # for how many seconds in a row
    contested: bool = False  # some defender was alive
    away_mm: list[dict[int, int]] = field(default_factory=list)  # each second, by seat


class DefenceWatch:
    """A case begins when a hero hits a core or an inner tower that no hero has hit for 20 s.

    It is answered if within 10 s more than half of the living defenders are within 15 m, are
    recalling, or have for 2 s come nearer at half their walking speed or more, and that stays so
    for 3 s or until the match ends. A case that is not answered is a won race if the defenders
    win the match within 30 s of its start.
    """

    def __init__(self) -> None:
        self._cases: list[_Case] = []
        self._open: list[_Case] = []
        self._hit_ticks: dict[int, int] = {}

    def update(self, world: World, events: Iterable[Event]) -> None:
        """Call after every tick."""
        for event in events:
            if event.what in DAMAGE_EVENTS and world.hero(event.source):
                self._on_hit(world, event.target)
        for case in self._open:
            if (world.tick - case.tick) % TICK_RATE == 0:
                _sample(world, case)
        if self._open:
            self._open = [it for it in self._open if _is_open(it, world.tick)]

    def counts(self, world: World) -> Counter[str]:
        """Of the cases so far with a living defender: "answered", "races_won" and "missed"."""
        counts = Counter[str]()
        for case in self._cases:
            won = world.winner == case.structure.team and world.tick - case.tick <= _RACE_TICKS
            if case.contested:
                counts["answered" if case.answered_s else "races_won" if won else "missed"] += 1
        return counts

    def _on_hit(self, world: World, unit_id: int) -> None:
        unit = world.units.get(unit_id)
        if isinstance(unit, Structure) and (unit.innermost or unit.kind is UnitKind.CORE):
            last_tick = self._hit_ticks.get(unit_id)
            if last_tick is None or world.tick - last_tick > _NEW_CASE_TICKS:
                self._cases.append(_Case(unit, world.tick))
                self._open.append(self._cases[-1])
            self._hit_ticks[unit_id] = world.tick


def _is_open(case: _Case, tick: int) -> bool:
    return case.answered_s < _KEPT_UP_S if case.answered_s else tick - case.tick < ANSWER_TICKS


def _sample(world: World, case: _Case) -> None:
    place = case.structure.x, case.structure.y
    living = [hero for hero in world.heroes if hero.team == case.structure.team and hero.alive]
    case.away_mm.append({hero.seat: distance((hero.x, hero.y), place) for hero in living})
    case.contested |= bool(living)
    most = 2 * sum(_answers(hero, case.away_mm) for hero in living) > len(living)
    case.answered_s = case.answered_s + 1 if most else 0


def _answers(hero: Hero, away_mm: list[dict[int, int]]) -> bool:
    now_mm = away_mm[-1][hero.seat]
    before_mm = away_mm[-1 - _APPROACH_S].get(hero.seat, 0) if len(away_mm) > _APPROACH_S else 0
    approaching = 2 * (before_mm - now_mm) >= hero.step_mm * TICK_RATE * _APPROACH_S
    return now_mm <= THERE_MM or hero.action is Action.RECALL or approaching
