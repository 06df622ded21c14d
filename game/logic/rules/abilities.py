"""An ability is a list of steps. Each step finds units in its own way and gives them effects."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from game.logic.model.scene import Shape, UnitKind
from game.logic.rules.effects import Cleanse, Effect, Root, Scaled, Stun, Tagged
from game.logic.rules.limits import MAX_CHARGES, MAX_PLACED_PER_HERO, MAX_WALL_POINTS
from game.logic.rules.values import (
    Count,
    Data,
    Duration,
    Percent,
    Period,
    Positive,
    Signed,
    Speed,
    Text,
    ticks,
)

Length = Annotated[int, Meta(ge=0, le=200_000)]
Radius = Annotated[int, Meta(ge=0, le=20_000)]
Offset = Annotated[int, Meta(ge=-10_000, le=10_000)]
PlacedCount = Annotated[int, Meta(ge=1, le=MAX_PLACED_PER_HERO // 2)]


class AbilityStep(Tagged, frozen=True, kw_only=True):
    effects: tuple[Effect, ...] = ()

    @property
    def needs_direction(self) -> bool:
        """Whether the step makes sense only with an aim away from the caster."""
        if isinstance(self, Area):
            return self.shape != "circle"
        return isinstance(self, Skillshot | Dash | Wall) or (
            isinstance(self, Blink) and not self.home
        )


class Caster(AbilityStep, frozen=True, kw_only=True):
    """Affects the caster."""


class Transform(Caster, frozen=True, kw_only=True):
    """Puts the caster in its second form, or back in its first, and affects the caster."""

    duration_ms: Period
    resets_cooldowns: bool = False  # of Q, W and E, which the two forms share


class Target(AbilityStep, frozen=True, kw_only=True):
    """Affects the chosen unit at once."""


class Skillshot(AbilityStep, frozen=True, kw_only=True):
    """Flies straight for the ability's range, and stops at the first enemy unless it pierces."""

    speed_mm_s: Speed
    radius_mm: Radius
    pierce: bool = False
    heroes_only: bool = False
    blast_mm: Radius = 0  # it affects every enemy this near to the one that it hits


class Homing(AbilityStep, frozen=True, kw_only=True):
    """Follows the chosen unit."""

    speed_mm_s: Speed
    blast_mm: Radius = 0


class Area(AbilityStep, frozen=True, kw_only=True):
    """Strikes everything in a shape after a warning. With several pulses it is a zone.

    A line or a cone reaches from the caster as far as the ability's range.
    """

    radius_mm: Radius  # of a circle; half the width of a line, or of a cone at its far end
    shape: Literal["circle", "line", "cone"] = "circle"
    at: Literal["aim", "caster", "following", "summons"] = "aim"  # a circle's centre
    affects: Literal["enemies", "allies"] = "enemies"  # allies are heroes, the caster included
    delay_ms: Duration = 0
    pulses: Positive = 1
    period_ms: Period = 500
    unseen: bool = False  # for an aura, which would otherwise flash each second


class Dash(AbilityStep, frozen=True, kw_only=True):
    """Carries the caster to the aim, affecting enemies on the way. Later steps wait for its end."""

    speed_mm_s: Speed
    radius_mm: Radius = 0
    backward: bool = False
    over_walls: bool = False
    stops_at_hero: bool = False


class Blink(AbilityStep, frozen=True, kw_only=True):
    """Puts the caster at the aim, or just behind the chosen unit, and affects the caster."""

    home: bool = False  # to where the hero respawns instead


class Placement(AbilityStep, frozen=True, kw_only=True):
    """Puts a unit of placed.toml on the map, which belongs to the caster."""

    unit: str
    duration_ms: Period
    at_most: PlacedCount = 1  # one more ends the oldest
    at: Literal["aim", "caster"] = "aim"

    @property
    def kind(self) -> UnitKind:
        return UnitKind[type(self).__name__.upper()]


class Summon(Placement, frozen=True, kw_only=True):
    """It follows the caster and fights. Each of its attacks has the step's effects."""

    health: Scaled
    count: PlacedCount = 1
    leash_mm: Annotated[int, Meta(ge=3000, le=20_000)] = 10_000  # from the caster to its targets


class Trap(Placement, frozen=True, kw_only=True):
    """Once armed, it affects the first enemy hero who touches it."""

    arm_ms: Duration = 1000
    blast_mm: Radius = 0  # it affects every enemy this near
    hits: Positive = 1  # the basic attacks that destroy it
    stealthed: bool = True


class Ward(Placement, frozen=True, kw_only=True):
    """It gives vision."""

    hits: Positive = 3
    stealthed: bool = True
    true_sight_mm: Radius = 0


class Wall(AbilityStep, frozen=True, kw_only=True):
    """Blocks everyone's walking, after a warning. It affects the enemies that it rises under."""

    # It runs through these points: so far ahead of the aim, and so far to the right.
    points_mm: Annotated[
        tuple[tuple[Offset, Offset], ...], Meta(min_length=2, max_length=MAX_WALL_POINTS)
    ]
    duration_ms: Annotated[int, Meta(ge=100, le=20_000)]
    radius_mm: Annotated[int, Meta(ge=200, le=2000)] = 400  # half its thickness
    delay_ms: Annotated[int, Meta(ge=0, le=5000)] = 400
    at: Literal["aim", "caster"] = "aim"


Step = (
    Caster
    | Transform
    | Target
    | Skillshot
    | Homing
    | Area
    | Dash
    | Blink
    | Summon
    | Trap
    | Ward
    | Wall
)
Steps = Annotated[tuple[Step, ...], Meta(min_length=1)]
Aim = Literal["self", "point", "direction", "unit", "ally", "anchor"]
Role = Literal[
    "damage",
    "control",
    "execute",
    "engage",
    "escape",
    "heal",
    "shield",
    "buff",
    "home",
    "summon",
    "trap",
    "wall",
    "ward",
    "true_sight",
    "cleanse",
    "stasis",
    "haste",
    "mana",
]
SHAPES = {"circle": Shape.CIRCLE, "line": Shape.LINE, "cone": Shape.CONE}


class Ability(Data, frozen=True, kw_only=True, dict=True):
    key: str  # the loader derives it from the file and the table: "wren_q"
    name: Text
    text: Text
    role: Role  # tells a bot when to use it
    aim: Aim  # "unit" is an enemy; "ally" is a hero, and the caster if none is chosen
    range_mm: Length = 0
    windup_ms: Duration = 0
    heroes_only: bool = False  # with aim = "unit"
    channel: bool = False  # damage or any other order breaks the wind-up
    cooldown_ms: Duration
    cooldown_per_rank_ms: Signed = 0
    mana: Count = 0
    mana_per_rank: Count = 0
    charges: Annotated[int, Meta(ge=0, le=MAX_CHARGES)] = 0  # each returns after a cooldown
    charge_gap_ms: Duration = 0  # between two casts of them
    toggle_ms: Duration = 0  # a cast turns it on or off; while on, it runs and is paid this often
    steps: Steps
    recast: "Recast | None" = None

    @cached_property
    def with_recasts(self) -> "tuple[Ability, ...]":
        return (self, *self.recast.with_recasts) if self.recast else (self,)

    @cached_property
    def transform(self) -> Transform | None:
        return next((step for step in self.steps if isinstance(step, Transform)), None)

    @cached_property
    def windup_ticks(self) -> int:
        return ticks(self.windup_ms)

    def cost(self, rank: int) -> int:
        return self.mana + self.mana_per_rank * (rank - 1) if rank > 1 else self.mana

    def cooldown_ticks(self, rank: int, reduction_percent: int = 0) -> int:
        whole_ms = max(self.cooldown_ms + self.cooldown_per_rank_ms * max(rank - 1, 0), 0)
        return ticks(whole_ms * (100 - reduction_percent) // 100)

    @cached_property
    def moves_caster(self) -> bool:
        return any(isinstance(step, Dash | Blink) for step in self.steps)

    @cached_property
    def self_root_ticks(self) -> int:
        """How long it keeps its own caster from walking, as stasis does."""
        own = [it for step in self.steps if isinstance(step, Caster) for it in step.effects]
        return max([ticks(it.duration_ms) for it in own if isinstance(it, Stun | Root)], default=0)

    @cached_property
    def cleanses(self) -> bool:
        """Then crowd control does not keep it from being cast."""
        return any(isinstance(it, Cleanse) for step in self.steps for it in step.effects)

    @cached_property
    def footprint(self) -> tuple[Shape, int]:
        """The shape and radius to show while aiming. A radius of 0 means one unit or none."""
        for step in self.steps:
            if isinstance(step, Area) and step.at != "summons":
                return SHAPES[step.shape], step.radius_mm
            if isinstance(step, Skillshot) or (isinstance(step, Dash) and step.radius_mm):
                return Shape.LINE, step.radius_mm
        return Shape.LINE if self.aim == "direction" else Shape.CIRCLE, 0

    @cached_property
    def strikes_from_start(self) -> bool:
        """Whether the footprint is a circle around the caster, though it is aimed elsewhere."""
        for step in self.steps:
            if isinstance(step, Skillshot | Dash | Blink):
                break
            if isinstance(step, Area) and step.at != "summons":
                return self.aim != "self" and step.shape == "circle" and step.at != "aim"
        return False

    def ticks_to_land(self, distance_mm: int) -> int:
        """From the command to the first hit at a distance: how far to lead a moving target."""
        delay_ms = self.windup_ms
        for step in self.steps:
            if isinstance(step, Skillshot | Homing | Dash):
                delay_ms += distance_mm * 1000 // step.speed_mm_s
            elif isinstance(step, Trap):
                delay_ms += step.arm_ms
            elif isinstance(step, Area | Wall):
                delay_ms += step.delay_ms
            if step.effects and not isinstance(step, Caster):
                break
        return ticks(delay_ms)


class Recast(Ability, frozen=True, kw_only=True, dict=True):
    """Takes the slot for a while after the cast before it, whose cooldown runs on meanwhile.

    Its own `cooldown_ms` is the wait before it can be cast. With the aim "anchor", its window
    opens only when that cast's skillshot stops, and it is aimed at that place or unit.
    """

    window_ms: Period


class Trigger(Data, frozen=True, kw_only=True):
    """Steps that run by themselves: a hero's passive, or the effect of an item or a jungle buff.

    `when` also chooses the unit that the steps aim at: whom the hero hit with an attack ("hit")
    or an ability ("spell"), who hit the hero with an attack ("struck"), or the hero ("second").
    """

    when: Literal["hit", "spell", "struck", "second"]
    only: Literal["always", "calm", "fighting", "wounded", "target_wounded", "sheltered"] = "always"
    below_percent: Percent = 50  # the health that counts as wounded
    every: Positive = 1
    cooldown_ms: Duration = 0
    steps: Steps


class Passive(Trigger, frozen=True, kw_only=True):
    key: str
    name: Text
    text: Text


def recast_key(first_key: str, number: int) -> str:
    """The key of a slot's cast of that number, from 1."""
    return first_key if number == 1 else f"{first_key}{number}"
