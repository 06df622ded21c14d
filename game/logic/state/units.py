"""Units as plain data. They refer to each other by id, so they serialise as they are.

Lengths are millimetres and times are absolute ticks. A state that lasts "until" a tick is over
on that tick.
"""

# ruff: noqa: RUF005 (adding two tuples is faster than unpacking one)
from dataclasses import dataclass, field
from typing import Annotated, Final

from msgspec import Meta

from game.logic.model.scene import Action, Point, UnitKind
from game.logic.rules.schema import INVENTORY_SLOTS
from game.logic.rules.values import NO_STATS, Stats
from game.logic.state.bot_memory import BotMemory
from game.logic.state.structs import (
    OWN_SLOTS,
    Buff,
    ByOwnSlot,
    BySeat,
    BySlot,
    Cast,
    ForcedMove,
    ForcedOrder,
    Order,
    RecastWindow,
)
from game.version import MAX_HANDICAP_PERCENT, TICK_RATE

TOWER_KEYS: Final = ("tower_outer", "tower_middle", "tower_inner")
SUBTICKS: Final = 1000  # attack timers count in these parts of a tick
SUBTICKS_PER_100S: Final = 100 * TICK_RATE * SUBTICKS  # converts attack period and attacks_per_100s
Row = tuple[object, ...]
NEVER: Final = -(10**6)  # a tick so long ago that every timer from it has run out


@dataclass(slots=True, eq=False, kw_only=True)
class Unit:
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
    forced_order: ForcedOrder | None = None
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
    vulnerable: bool = True  # see Status.INVULNERABLE
    seen_by: int = 0  # bit 0 for team 0, bit 1 for team 1
    owner: int = 0  # the hero who is credited with its kills: a hero itself; 0 for nobody

    def row(self) -> Row:
        """Its fields in the order declared. Written out, as that is four times as fast compiled."""
        return self.shared_row()

    def shared_row(self) -> Row:
        return (
            self.id, self.kind, self.key, self.team, self.x, self.y, self.radius, self.health,
            self.max_health, self.attack, self.armour, self.resistance, self.attack_range,
            self.attack_period, self.step_mm, self.alive, self.facing, self.route, self.heading,
            self.push, self.forced_move, self.forced_order, self.target, self.action,
            self.last_action, self.action_tick, self.strike_tick, self.attack_ready,
            self.stunned_until, self.airborne_until, self.rooted_until, self.silenced_until,
            self.revealed_until, self.buffs, self.vulnerable, self.seen_by, self.owner,
        )  # fmt: skip


@dataclass(slots=True, eq=False, kw_only=True)
class Minion(Unit):
    lane: Annotated[int, Meta(ge=0)]
    waypoint: int  # the index of the next one in terrain.lanes[team][lane]
    phase: int  # staggers its decisions; the same for its mirror image in the other team

    def row(self) -> Row:
        return self.shared_row() + (self.lane, self.waypoint, self.phase)


@dataclass(slots=True, eq=False, kw_only=True)
class Monster(Unit):
    home: Point
    respawn_tick: int

    def row(self) -> Row:
        return self.shared_row() + (self.home, self.respawn_tick)


@dataclass(slots=True, eq=False, kw_only=True)
class Structure(Unit):
    lane: int = -1  # a tower's
    tier: int = 0  # a tower's: 0 for the outermost of its lane
    innermost: bool = False  # its fall exposes the core, and brings super minions
    heat: int = 0  # shots in a row at heroes

    def row(self) -> Row:
        return self.shared_row() + (self.lane, self.tier, self.innermost, self.heat)


@dataclass(slots=True, eq=False, kw_only=True)
class Placed(Unit):
    """A summon, a trap or a ward. It belongs to its `owner`."""

    cast: Cast
    step: int  # which of the cast's steps placed it
    start_tick: int
    armed_tick: int  # a trap springs from then on
    end_tick: int
    stealthed: bool  # only true sight finds it
    true_sight_mm: int

    def row(self) -> Row:
        ticks = self.start_tick, self.armed_tick, self.end_tick
        return self.shared_row() + (
            self.cast,
            self.step,
            *ticks,
            self.stealthed,
            self.true_sight_mm,
        )


def _no_ticks() -> list[int]:
    return [0] * OWN_SLOTS


@dataclass(slots=True, eq=False, kw_only=True)
class Hero(Unit):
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
    # For Q to R: when all charges are back, or behind an open recast when the first cast is ready.
    full_ticks: ByOwnSlot = field(default_factory=_no_ticks)
    recasts: list[RecastWindow] = field(default_factory=list)
    toggles: dict[int, int] = field(default_factory=dict)  # those on, by slot: when each next runs
    form: str = ""  # the key of its second form, while a buff keeps it in that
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
    # How many of each, which is above 1 only in a stack:
    item_counts: Annotated[list[int], Meta(min_length=INVENTORY_SLOTS, max_length=INVENTORY_SLOTS)]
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

    def row(self) -> Row:
        return self.shared_row() + (
            self.seat, self.bot, self.left_tick, self.idle_ticks, self.pings_refilled_tick,
            self.bot_level, self.dummy, self.handicap_percent, self.memory, self.stats, self.mana,
            self.level, self.experience, self.spell, self.ranks, self.ready_ticks,
            self.cooldown_ticks, self.full_ticks, self.recasts, self.toggles, self.form, self.order,
            self.goal, self.queued_cast, self.queued_slot, self.queued_until, self.queued_chase,
            self.cast, self.slot, self.triggers, self.trigger_counts, self.trigger_ready, self.gold,
            self.gold_earned, self.items, self.item_counts, self.trinket, self.item_ready,
            self.kills, self.deaths, self.assists, self.streak, self.last_hits, self.hero_damage,
            self.damage_taken, self.healing, self.tower_damage, self.vision_score,
            self.respawn_tick, self.combat_tick, self.offence_tick, self.offence_victim,
            self.assist_ticks,
        )  # fmt: skip

    @property
    def max_mana(self) -> int:
        return self.stats.mana

    @property
    def skill_points(self) -> int:
        return self.level - sum(self.ranks[:4])
