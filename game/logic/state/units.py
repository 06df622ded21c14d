"""Units as plain data. They refer to each other by id, so they serialise as they are.

Lengths are millimetres and times are absolute ticks. A state that lasts "until" a tick is over
on that tick.
"""

from enum import IntEnum
from typing import Annotated, Final

from msgspec import Meta, Struct, field

from game.logic.model.commands import Slot
from game.logic.model.scene import Action, Point, UnitKind
from game.logic.rules.schema import INVENTORY_SLOTS
from game.logic.rules.values import NO_STATS, Stats
from game.logic.state.bot_memory import BotMemory
from game.version import MAX_HANDICAP_PERCENT, SEATS, TICK_RATE

SLOTS: Final = Slot.TRINKET.value + 1
TOWER_KEYS: Final = ("tower_outer", "tower_middle", "tower_inner")
SUBTICKS: Final = 1000  # attack timers count in these parts of a tick
SUBTICKS_PER_100S: Final = 100 * TICK_RATE * SUBTICKS  # converts attack period and attacks_per_100s
BySlot = Annotated[list[int], Meta(min_length=SLOTS, max_length=SLOTS)]
BySeat = Annotated[list[int], Meta(min_length=SEATS, max_length=SEATS)]
NEVER: Final = -(10**6)  # a tick so long ago that every timer from it has run out


class StateStruct(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    """Base of all state: encoded as an array, and free of cycles, so the GC can ignore it."""


class BuffKind(IntEnum):
    BOOST = 0  # amount is its stacks
    SHIELD = 1  # amount is what it can still absorb
    SLOW = 2  # amount is a percentage
    BURN = 3  # amount is the damage of each second
    STEALTH = 4


class Buff(StateStruct):
    key: str  # the ability, item or blessing that gave it
    kind: BuffKind
    source: int
    start_tick: int
    end_tick: int
    amount: int = 0
    stats: Stats | None = None


class Cast(StateStruct):
    """One use of an ability or a trigger, by a hero."""

    key: str
    source: int
    rank: int
    x: int  # the aim
    y: int
    target: int = 0
    rewind_ms: int = 0  # it hits enemies where they were this long before


class ForcedMove(StateStruct):
    """Movement that ignores orders and walls: a dash, a blink or being hooked."""

    to: Point  # always open ground
    step_mm: int  # 0 arrives at once
    cast: Cast | None = None  # None for the victim of a hook
    step: int = 0  # which of the cast's steps this is
    passed: Point = (0, 0)  # where this tick's stretch began
    hit_ids: list[int] = field(default_factory=list)


class Unit(StateStruct, kw_only=True):
    """The fields that heroes, minions, monsters and structures share."""

    id: int
    kind: UnitKind
    key: str  # in rules.heroes or rules.unit_specs
    team: Annotated[int, Meta(ge=0, le=2)]
    x: int
    y: int
    radius: int
    health: int = 0
    max_health: int = 0
    attack: int = 0
    armour: int = 0
    resistance: int = 0
    attack_range: int  # from its edge to the target's
    attack_period: int = 0  # in SUBTICKS
    step_mm: int = 0  # how far it walks in a tick, with slows and haste
    alive: bool = True
    facing: Point = (0, 1)
    route: tuple[Point, ...] = ()
    heading: Point = (0, 0)  # what the route was planned for
    push: Point | None = None  # added each tick while it overlaps others
    forced_move: ForcedMove | None = None
    target: int = 0
    action: Action = Action.IDLE  # never RUN, which is IDLE with a route
    last_action: Action = Action.IDLE  # the attack or cast whose backswing it may be in
    action_tick: int = 0
    strike_tick: int = 0  # when the wind-up ends
    attack_ready: int = 0  # in SUBTICKS
    stunned_until: int = 0
    airborne_until: int = 0
    rooted_until: int = 0  # a stun roots too
    silenced_until: int = 0
    revealed_until: int = 0
    buffs: list[Buff] = field(default_factory=list)
    vulnerable: bool = True  # not a structure behind a standing tower, or a monster walking home
    seen_by: int = 0  # bit 0 for team 0, bit 1 for team 1
    owner: int = 0  # the hero who is credited with its kills: a hero itself; 0 for nobody


class Minion(Unit, kw_only=True):
    lane: Annotated[int, Meta(ge=0)]
    waypoint: int  # the index of the next one in terrain.lanes[team][lane]
    phase: int  # staggers its decisions; the same for its mirror image in the other team


class Monster(Unit, kw_only=True):
    home: Point
    respawn_tick: int


class Structure(Unit, kw_only=True):
    lane: int = -1  # a tower's
    tier: int = 0  # a tower's: 0 for the outermost of its lane
    innermost: bool = False  # its fall exposes the core, and brings super minions
    heat: int = 0  # shots in a row at heroes


class Order(IntEnum):
    """A hero's standing order, which lasts until it is done or replaced."""

    IDLE = 0  # it attacks what comes in range, without chasing
    MOVE = 1
    ATTACK = 2
    ATTACK_MOVE = 3
    HOLD = 4


class Hero(Unit, kw_only=True):
    seat: int
    bot: bool  # a bot plays it now
    left_tick: int = NEVER  # when its player last left it to a bot
    idle_ticks: int = 0  # alive since its player's last command, in whole seconds
    pings_refilled_tick: int = 0  # see `after_ping`
    bot_level: str
    dummy: bool = False  # Practice's: it has no passive, gives no orders and never levels
    handicap_percent: Annotated[int, Meta(ge=0, le=MAX_HANDICAP_PERCENT)] = 0
    memory: BotMemory = field(default_factory=BotMemory)
    stats: Stats = NO_STATS  # with levels, items and buffs
    mana: int = 0
    level: int = 1
    experience: int = 0  # within this level
    spell: str  # in rules.spells
    ranks: BySlot  # 1 for a spell, and for an item that has an active
    ready_ticks: BySlot
    cooldown_ticks: BySlot  # the whole of each cooldown that ends at its ready tick
    order: Order = Order.IDLE
    goal: Point = (0, 0)  # of a move or an attack-move
    queued_cast: Cast | None = None  # waits for the hero to be free, or to come in range
    queued_slot: int = 0
    queued_until: int = 0
    queued_chase: bool = False  # the hero is walking toward a target that was out of range
    cast: Cast | None = None  # is being wound up
    slot: int = 0  # of the latest cast
    triggers: list[str] = field(default_factory=list)  # of its passive, items and blessings
    trigger_counts: dict[str, int] = field(default_factory=dict)
    trigger_ready: dict[str, int] = field(default_factory=dict)
    gold: int = 0
    gold_earned: int = 0
    items: Annotated[list[str], Meta(min_length=INVENTORY_SLOTS, max_length=INVENTORY_SLOTS)]
    trinket: str = ""
    # The ready tick of each active that it has sold or used up, in case it buys that again:
    item_ready: dict[str, int] = field(default_factory=dict)
    kills: int = 0
    deaths: int = 0
    assists: int = 0
    streak: int = 0
    last_hits: int = 0
    hero_damage: int = 0
    damage_taken: int = 0
    healing: int = 0
    tower_damage: int = 0
    vision_score: int = 0
    respawn_tick: int = 0  # 0 while alive
    combat_tick: int = NEVER  # when it last gave or took damage
    offence_tick: int = NEVER  # when it last hurt an enemy hero
    offence_victim: int = 0
    assist_ticks: BySeat  # when each seat last harmed or helped it, for assists

    @property
    def max_mana(self) -> int:
        return self.stats.mana

    @property
    def skill_points(self) -> int:
        return self.level - sum(self.ranks[:4])
