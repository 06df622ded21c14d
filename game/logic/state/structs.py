"""The small parts of the state, which msgspec stores as they are.

mypyc cannot compile a Struct, so they stand apart from the units and the world, which it does.
"""

from enum import IntEnum
from typing import Annotated, Final

from msgspec import Meta, Struct, field

from game.logic.model.commands import Slot
from game.logic.model.scene import Point, Shape
from game.logic.rules.values import Stats
from game.logic.state.bot_memory import TeamPlan
from game.version import SEATS

SLOTS: Final = Slot.TRINKET.value + 1
OWN_SLOTS: Final = Slot.R.value + 1
BySlot = Annotated[list[int], Meta(min_length=SLOTS, max_length=SLOTS)]
ByOwnSlot = Annotated[list[int], Meta(min_length=OWN_SLOTS, max_length=OWN_SLOTS)]
BySeat = Annotated[list[int], Meta(min_length=SEATS, max_length=SEATS)]


class StateStruct(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """Encoded as an array, and free of cycles, so the GC can ignore it."""


class BuffKind(IntEnum):
    BOOST = 0  # amount is its stacks
    SHIELD = 1  # amount is what it can still absorb
    SLOW = 2  # amount is a percentage
    BURN = 3  # amount is the damage of each second
    STEALTH = 4
    TRUE_SIGHT = 5  # amount is its radius
    WOUND = 6  # amount is a percentage
    MARK = 10  # amount is its stacks; the key is the passive's of the hero who left it
    UNTARGETABLE = 11  # amount is 1 if an attack or a cast ends it
    FORM = 12  # the hero is in its second form


class Buff(StateStruct):
    key: str  # the ability, item or blessing that gave it
    kind: BuffKind
    source: int
    start_tick: int
    end_tick: int
    amount: int = 0
    stats: Stats | None = None
    indirect: bool = False  # as its cast was


class Cast(StateStruct):
    """One use of an ability or a trigger, by a hero."""

    key: str
    source: int
    rank: int
    x: int  # the aim
    y: int
    target: int = 0
    rewind_ms: int = 0  # it hits enemies where they were this long before
    indirect: bool = False  # a summon's or a trap's, or set off by one: it does not reveal the hero


class ForcedMove(StateStruct):
    """Movement that ignores orders and walls: a dash, a blink or being hooked."""

    to: Point  # always open ground
    step_mm: int  # 0 arrives at once
    cast: Cast | None = None  # None for the victim of a hook
    step: int = 0  # which of the cast's steps this is
    passed: Point = (0, 0)  # where this tick's stretch began
    hit_ids: list[int] = field(default_factory=list)


class ForcedOrder(StateStruct):
    """A taunt or a fear, which the unit follows in place of its own orders."""

    source: int
    until: int
    away: Point | None  # the direction in which a feared unit walks; None for a taunt
    ordered_target: int  # the unit's own target, which it goes back to


class RecastWindow(StateStruct):
    """While it is open, a slot holds the recast in place of its first cast."""

    slot: int
    key: str  # the recast's
    id: int  # of the effect that shows its anchor; 0 if it has none
    start_tick: int
    end_tick: int
    anchor: Point = (0, 0)  # where the skillshot stopped
    target: int = 0  # the unit that it stopped at, which the anchor follows


class Order(IntEnum):
    """A hero's standing order, which lasts until it is done or replaced."""

    IDLE = 0  # it attacks what comes in range, without chasing
    MOVE = 1
    ATTACK = 2
    ATTACK_MOVE = 3
    HOLD = 4


class Missile(StateStruct):
    """A basic attack in flight, a homing shot or a skillshot."""

    id: int
    art: str
    team: Annotated[int, Meta(ge=0, le=2)]
    source: int
    x: int
    y: int
    to: Point  # where a skillshot ends, or where the target last was
    step_mm: int
    start_tick: int
    target: int = 0  # 0 for a skillshot
    radius: int = 0
    damage: int = 0  # a basic attack's
    critical: bool = False
    cast: Cast | None = None  # None for a basic attack
    step: int = 0
    hit_ids: list[int] = field(default_factory=list)


class Zone(StateStruct, kw_only=True):
    """An area on the ground, from its warning to its last pulse."""

    id: int
    team: Annotated[int, Meta(ge=0, le=1)]
    shape: Shape
    x: int
    y: int
    to: Point
    radius: int
    start_tick: int
    strike_tick: int
    end_tick: int
    cast: Cast
    step: int


class Wall(StateStruct, kw_only=True):
    """A temporary wall, from its warning to its end."""

    id: int  # of its first straight part; the others have the ids that follow
    team: Annotated[int, Meta(ge=0, le=1)]
    points: tuple[Point, ...]
    radius: int
    start_tick: int
    strike_tick: int  # when it rises
    end_tick: int
    cast: Cast
    step: int


class Team(StateStruct):
    kills: int = 0
    towers: int = 0
    vision: bytes = b""
    minion_percent: int = 0  # the boss's blessing on waves that spawn before blessed_until
    blessed_until: int = 0
    votes: list[tuple[int, bool]] = field(default_factory=list)
    vote_end_tick: int = 0  # 0 with no vote open
    next_vote_tick: int = 0  # no vote opens before this
    enemy_items: tuple[tuple[str, ...], ...] = ()  # as it last saw them, in seat order
    plan: TeamPlan = field(default_factory=TeamPlan)
