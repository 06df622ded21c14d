"""Scene: an immutable description of one tick, and the only form in which presentation sees it.

Lengths are millimetres, x grows to the right and y downward. Times are absolute ticks, so a field
changes only when something happens. A scene holds both teams' knowledge: `seen_by` has bit 0 set
if team 0 may know of the thing and bit 1 for team 1, and `team_view` filters by it.
"""

from enum import IntEnum, IntFlag
from typing import Final, NamedTuple

from game.logic.model.geometry import Point as Point
from game.logic.model.geometry import distance

NEUTRAL: Final = 2  # the team of jungle monsters
NO_SEAT: Final = -1


class UnitKind(IntEnum):
    HERO = 0
    MINION = 1
    MONSTER = 2
    TOWER = 3
    CORE = 4
    FOUNTAIN = 5
    SUMMON = 6
    TRAP = 7
    WARD = 8


# Only a basic attack that is aimed at one of these hits it, and each hit takes one point of health.
TRAPS_AND_WARDS: Final = UnitKind.TRAP, UnitKind.WARD


class Action(IntEnum):
    IDLE = 0
    RUN = 1
    ATTACK = 2
    CAST = 3
    DASH = 4  # any forced movement, hooks included
    RECALL = 5
    DEAD = 6  # heroes awaiting respawn and fallen structures stay in the scene


class Status(IntFlag):
    STUNNED = 1
    AIRBORNE = 2
    SLOWED = 4
    HASTED = 8
    SILENCED = 16
    STEALTHED = 32
    IN_BUSH = 64
    INVULNERABLE = 128  # a structure behind a tower, a monster going home, an untargetable hero
    ROOTED = 256
    TAUNTED = 4096
    FEARED = 8192


FORCED_ORDER: Final = Status.TAUNTED.value | Status.FEARED.value


class UnitScene(NamedTuple):
    id: int
    kind: UnitKind
    art: str  # a hero's key, "minion_melee", "tower", ...
    team: int
    seat: int
    x: int
    y: int
    radius: int
    facing: Point  # only a direction: its longer side is FACING_LENGTH
    health: int
    max_health: int
    shield: int
    action: Action
    action_tick: int  # when the attack, cast, dash, recall or death began
    strike_tick: int  # when its wind-up ends
    slot: int  # what is being cast
    target: int  # the unit that it attacks, or 0
    attack_range: int
    status: int  # Status bits
    buffs: tuple[str, ...]  # keys of what gave them: "brannoch_w", "ember_buff", ...
    marks: int  # the most that one hero has on it
    seen_by: int


class Shape(IntEnum):
    MISSILE = 0  # at (x, y), flying toward (to_x, to_y)
    CIRCLE = 1  # around (x, y)
    LINE = 2  # from (x, y) to (to_x, to_y), `radius` to each side
    CONE = 3  # from (x, y), as far as (to_x, to_y), where it is `radius` wide to each side
    WALL = 4  # as a LINE: one straight part of a wall, which blocks walking from strike_tick on


class EffectScene(NamedTuple):
    """Something in flight or on the ground: a missile, a telegraph, a zone or a wall."""

    id: int  # negative only for the warning of a wind-up or a leap
    art: str  # an ability's key, or the attacker's art for a basic attack
    shape: Shape
    team: int
    source: int
    x: int
    y: int
    to_x: int
    to_y: int
    radius: int
    start_tick: int
    strike_tick: int  # it is only a warning until then
    end_tick: int
    seen_by: int
    target: int = 0  # the unit that a missile follows, or 0
    step_mm: int = 0  # how far a missile flies in a tick


class AbilityScene(NamedTuple):
    rank: int  # 0 until learned
    ready_tick: int
    cooldown_ticks: int  # the whole of the cooldown that ends at ready_tick
    mana_cost: int
    can_learn: bool
    full_tick: int = 0  # when all charges are back, or behind a recast when the first cast is ready
    recast: str = ""  # the key of the recast that is open
    recast_end_tick: int = 0
    on: bool = False  # a toggle


class BuffScene(NamedTuple):
    """All that one ability, item or blessing has left on a hero."""

    key: str  # as in its unit's `buffs`
    stacks: int
    end_tick: int


class HeroStats(NamedTuple):
    attack: int
    power: int
    armour: int
    resistance: int
    attacks_per_100s: int
    crit_percent: int
    life_steal_percent: int
    cooldown_percent: int
    health: int = 0  # the maximum, which some abilities grow with
    armour_pen_percent: int = 0
    magic_pen_percent: int = 0
    tenacity_percent: int = 0


class QueuedCastScene(NamedTuple):
    """A cast that was accepted, and waits for its hero to be free or to come in range."""

    slot: int
    x: int
    y: int
    target: int


class PlacedScene(NamedTuple):
    """What only its own team knows of a summon, a trap or a ward."""

    unit: int
    start_tick: int
    armed_tick: int  # a trap springs from then on
    end_tick: int


class MatchTotals(NamedTuple):
    """What a hero has done in a match, for the result screen."""

    damage_taken: int = 0
    healing: int = 0  # of itself and its allies, without regeneration
    tower_damage: int = 0  # the core's included
    vision_score: int = 0  # see `game.logic.systems.vision_score`


NO_TOTALS: Final = MatchTotals()


class HeroScene(NamedTuple):
    """A seat's state other than its unit: level, gold, items, abilities and score."""

    seat: int
    unit: int
    hero: str
    bot: bool  # a bot plays it now
    level: int  # 0 for an enemy out of sight
    experience: int  # within this level
    experience_needed: int  # 0 at the last level
    skill_points: int
    mana: int
    max_mana: int
    gold: int
    gold_earned: int
    items: tuple[str, ...]  # six keys, "" for an empty slot
    abilities: tuple[AbilityScene, ...]  # by Slot
    stats: HeroStats
    kills: int
    deaths: int
    assists: int
    last_hits: int
    hero_damage: int
    respawn_tick: int  # 0 while alive
    # What prediction needs in order to continue the hero's walk:
    step_mm: int  # how far it walks in a tick, with slows and haste
    route: tuple[Point, ...]  # the waypoints ahead; in a dash and just after, only the goal
    held_until_tick: int  # it first walks again on this tick: stuns, dashes, cast wind-ups
    buffs: tuple[BuffScene, ...] = ()
    aim: Point = (0, 0)  # where its forced move ends, or the aim of a wind-up that leads to one
    queued: tuple[QueuedCastScene, ...] = ()  # at most one
    totals: MatchTotals = NO_TOTALS  # only once the match is over, so they cost no traffic before
    idle: bool = False  # the bot stands in for a player who is there, and gives no commands
    spell: str = "heal"  # in Slot.SPELL; replays of format 1 knew no other
    trinket: str = ""  # an item that takes no inventory slot
    placed: tuple[PlacedScene, ...] = ()
    item_counts: tuple[int, ...] = ()  # how many of each of `items`; () for an enemy
    form: str = ""  # the key of its second form, while it is in that
    casting: str = ""  # of its wind-up or dash, if recasts or a form can change what a slot holds


class EventKind(IntEnum):
    ATTACK = 0  # source's basic attack leaves for target; name is source's art
    CAST = 1  # source starts a wind-up; name is the ability, amount its slot
    IMPACT = 2  # ability or attack `name` lands at (x, y); amount is its radius, 0 for one target
    PHYSICAL_DAMAGE = 3  # target loses amount
    MAGIC_DAMAGE = 4
    CRITICAL_DAMAGE = 5
    HEAL = 6  # target gains amount; regeneration is not reported
    DEATH = 7  # target, whose art is name, falls at (x, y)
    HERO_KILL = 8  # source (0 for none) killed target; amount is the killer's streak
    STRUCTURE_FALL = 9  # target, whose art is name; amount is the team that lost it
    BOSS_KILL = 10  # amount is the team that took it
    GOLD = 11  # target earns amount at (x, y); passive gold is not reported
    LEVEL_UP = 12  # target reaches level amount
    RESPAWN = 13  # target
    TELEPORT = 14  # source left (x, y) by name: "blink", "recall" or an ability
    PURCHASE = 15  # source bought item name
    WAVE = 16  # amount counts from 1
    BOSS_SPAWN = 17
    VICTORY = 18  # amount is the winning team
    SUDDEN_DEATH = 19  # it begins
    PING = 20  # source marks (x, y) for its team; amount is the PingKind
    CALLOUT = 21  # the bot source speaks to its team; amount is the Phrase


DAMAGE_EVENTS: Final = EventKind.PHYSICAL_DAMAGE, EventKind.MAGIC_DAMAGE, EventKind.CRITICAL_DAMAGE


class Event(NamedTuple):
    what: EventKind
    source: int
    target: int
    x: int
    y: int
    amount: int
    name: str
    seen_by: int


class TeamScene(NamedTuple):
    kills: int
    towers: int  # destroyed by this team
    vision: bytes  # a bit per vision cell of the map, row by row, low bit first
    surrender_votes: tuple[tuple[int, bool], ...]  # (seat, yes) in the open vote
    surrender_end_tick: int  # 0 with no vote open
    surrender_voters: tuple[int, ...] = ()  # the seats that count in the open vote
    next_surrender_tick: int = 0  # no vote opens before this
    enemy_items: tuple[tuple[str, ...], ...] = ()  # as it last saw them, in seat order
    cooldowns_on: bool = True  # Practice's two switches
    waves_on: bool = True


class Scene(NamedTuple):
    tick: int
    units: tuple[UnitScene, ...]  # in id order
    effects: tuple[EffectScene, ...]
    heroes: tuple[HeroScene, ...]  # of the seats that are not closed, in seat order
    teams: tuple[TeamScene, TeamScene]
    events: tuple[Event, ...]  # of this tick
    winner: int | None

    def hero(self, seat: int) -> HeroScene:
        return hero_in(self.heroes, seat)


def hero_in(heroes: tuple[HeroScene, ...], seat: int) -> HeroScene:
    for hero in heroes:
        if hero.seat == seat:
            return hero
    raise LookupError(f"seat {seat} is closed")


def replace_hero(heroes: tuple[HeroScene, ...], hero: HeroScene) -> tuple[HeroScene, ...]:
    return tuple([hero if other.seat == hero.seat else other for other in heroes])


def arrival_tick(tick: int, position: Point, to: Point, step_mm: int) -> int:
    """The `end_tick` of a missile that is at `position` on `tick`."""
    return tick + distance(position, to) // step_mm + 1
