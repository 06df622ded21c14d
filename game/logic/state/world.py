"""The whole state of a match at one tick."""

from dataclasses import dataclass, field
from typing import Annotated, Final, NamedTuple

from msgspec import Meta

from game.logic.model.scene import Event, EventKind, Point
from game.logic.rules import Rules
from game.logic.rules.effects import Effect
from game.logic.state.spatial_hash import SpatialHash
from game.logic.state.structs import Cast, Missile, Team, Wall, Zone
from game.logic.state.units import Hero, Minion, Monster, Placed, Structure, Unit
from game.version import MAX_LAG_COMPENSATION_MS

EVERYONE: Final = 0b11  # as seen_by
FIRST_PLACED_ID: Final = 1 << 23  # above any minion's
PLACED_IDS_PER_SEAT: Final = 1 << 16
FIRST_EFFECT_ID: Final = 1 << 24  # above any unit's
_MASK_64: Final = 2**64 - 1


@dataclass(slots=True, eq=False, kw_only=True)
class State:
    """Exactly what a snapshot holds. Every list is in id order."""

    tick: Annotated[int, Meta(ge=0)]
    rng: int
    next_id: int
    winner: Annotated[int, Meta(ge=0, le=1)] | None
    teams: tuple[Team, Team]
    heroes: list[Hero]  # id is seat + 1; a closed seat has none
    structures: list[Structure]  # the two cores come first; fallen ones stay
    monsters: list[Monster]  # dead ones stay, until their camp returns
    minions: list[Minion]
    placed: list[Placed]
    missiles: list[Missile]
    zones: list[Zone]
    walls: list[Wall]
    gold_history: list[tuple[int, int, int]]  # a tick, and the gold each team had earned by then
    lag_compensation_ms: Annotated[int, Meta(ge=0, le=MAX_LAG_COMPENSATION_MS)]  # 0 is off
    past_positions: list[dict[int, Point]]  # by unit id, for each of the last ticks, newest first
    next_effect_id: int  # counted apart, or gaps between unit ids would betray hidden fights
    cooldowns_on: bool  # only PRACTICE commands turn these two off
    waves_on: bool


class PendingDamage(NamedTuple):
    """Damage queued for `resolve_hits`, already reduced by armour or resistance."""

    source: int
    target: Unit
    amount: int
    what: EventKind
    key: str  # the ability or trigger; "" for a basic attack
    trigger: str  # which triggers it fires: "hit", "spell" or none
    indirect: bool = False  # see `Cast`


class PendingEffect(NamedTuple):
    """An effect other than damage, queued for `resolve_hits`."""

    cast: Cast
    target: Unit
    effect: Effect
    amount: int


@dataclass(slots=True, eq=False, kw_only=True)
class World(State):
    """The state, plus the rules, indexes derived from it, and lists that last for one tick."""

    rules: Rules
    by_seat: dict[int, Hero]
    units: dict[int, Unit]
    grid: SpatialHash
    events: list[Event] = field(default_factory=list)
    refused: list[int] = field(default_factory=list)  # the seats of this frame's illegal commands
    pending_damage: list[PendingDamage] = field(default_factory=list)
    pending_effects: list[PendingEffect] = field(default_factory=list)
    dying: list[tuple[Unit, int]] = field(default_factory=list)  # each with its killer

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def new_effect_id(self) -> int:
        self.next_effect_id += 1
        return self.next_effect_id - 1

    def roll(self, sides: int) -> int:
        """From 0 to sides - 1, by a 64-bit linear congruential generator with Knuth's constants."""
        self.rng = (self.rng * 6364136223846793005 + 1442695040888963407) & _MASK_64
        return (self.rng >> 32) * sides >> 32

    def hero(self, unit_id: int) -> Hero | None:
        return self.by_seat.get(unit_id - 1)

    def report(
        self, what: EventKind, source: int, unit: Unit, amount: int = 0, name: str = ""
    ) -> None:
        """Add an event about a unit, visible to the teams that see the unit."""
        fields = what, source, unit.id, unit.x, unit.y, amount, name, unit.seen_by
        self.events.append(tuple.__new__(Event, fields))  # the constructor takes twice as long

    def announce(
        self, what: EventKind, source: int = 0, target: int = 0, amount: int = 0, name: str = ""
    ) -> None:
        """Add an event that both teams see. It has no position, so it reveals none."""
        self.events.append(Event(what, source, target, 0, 0, amount, name, EVERYONE))


def index_units(state: State) -> dict[int, Unit]:
    groups = (state.heroes, state.structures, state.monsters, state.minions, state.placed)
    return {unit.id: unit for group in groups for unit in group}


def reindex_placed(world: World) -> None:
    """Keep `world.units` in id order after adding a unit, as it is in a restored world."""
    for unit in world.placed:
        world.units[unit.id] = world.units.pop(unit.id)
