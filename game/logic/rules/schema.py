"""One class for each table of the rules files. docs/modding.md explains the keys."""

from typing import Annotated, Final, Literal, get_args

from msgspec import Meta, field

from game.logic.map.spec import MapSpec
from game.logic.rules.abilities import Ability, Passive, Radius, Trigger
from game.logic.rules.bots import BotsSpec
from game.logic.rules.mod import Mod
from game.logic.rules.modes import ModeSpec
from game.logic.rules.values import (
    NO_STATS,
    Count,
    Data,
    Duration,
    Percent,
    Period,
    Positive,
    SightRange,
    Stats,
    Text,
)

INVENTORY_SLOTS: Final = 6
COMMON_SPELLS: Final = ("blink", "recall")  # every hero has them
MAX_RADIUS_MM: Final = 2000
HeroRole = Literal["tank", "fighter", "assassin", "mage", "marksman", "support"]
HERO_ROLES: Final[tuple[HeroRole, ...]] = get_args(HeroRole)
Threat = Literal["physical", "magic", "healing", "control", "armour", "resistance"]
UnitRadius = Annotated[int, Meta(ge=100, le=MAX_RADIUS_MM)]


class Weapon(Data, frozen=True):
    range_mm: Radius  # from the attacker's edge to the target's
    period_ms: Period
    windup_percent: Percent = 25  # of the period
    missile_mm_s: Count = 0  # 0 strikes at once


class Form(Data, frozen=True, kw_only=True):
    """A hero's second form. It keeps the hero's stats, ranks, cooldowns, passive and ultimate."""

    key: str  # names its figure, its attack and its abilities, as a hero's key does
    name: Text
    art: str = ""
    weapon: Weapon
    q: Ability
    w: Ability
    e: Ability


class HeroSpec(Data, frozen=True, kw_only=True):
    key: str  # the file's name
    name: Text
    title: Text
    role: HeroRole
    art: str = ""  # another hero's key, to borrow its figure
    radius_mm: UnitRadius = 500
    weapon: Weapon
    stats: Stats
    per_level: Stats
    build: Annotated[tuple[str, ...], Meta(max_length=INVENTORY_SLOTS)]
    spell: str = ""  # that a bot takes; by default the first to choose from
    skill_order: tuple[Literal["q", "w", "e"], ...] = ("q", "w", "e")
    passive: Passive
    q: Ability
    w: Ability
    e: Ability
    r: Ability
    form: Form | None = None

    def first_casts(self) -> list[tuple[int, Ability]]:
        """The abilities of both forms, each with its slot."""
        second = (self.form.q, self.form.w, self.form.e) if self.form else ()
        return [*enumerate((self.q, self.w, self.e, self.r)), *enumerate(second)]


class Item(Data, frozen=True, kw_only=True):
    key: str
    name: Text
    text: Text = Text("")
    price: Count  # the whole price, parts included
    parts: tuple[str, ...] = ()
    group: str = ""  # a hero carries at most one item of a group
    stats: Stats = NO_STATS
    trigger: Trigger | None = None
    active: Ability | None = None  # it has the item's key and name
    trinket: bool = False  # a hero has one, outside the inventory, and starts with the first
    stack: Annotated[int, Meta(ge=0, le=99)] = 0  # its active uses it up, and so many share a slot
    roles: tuple[HeroRole, ...] = ()  # that it suits, beside those whose builds have it
    counters: tuple[Threat, ...] = ()  # it is recommended against these

    @property
    def is_supply(self) -> bool:
        """A trinket or a potion, which is in no build."""
        return self.trinket or self.stack > 0


class UnitSpec(Data, frozen=True, kw_only=True):
    """Any unit but a hero."""

    name: Text
    health: Positive
    attack: Count
    armour: Count = 0
    resistance: Count = 0
    radius_mm: UnitRadius
    speed_mm_s: Count = 0
    weapon: Weapon
    gold: Count = 0
    experience: Count = 0
    growth_percent: Count = 0  # more health and attack for each minute of the match


class MonsterSpec(UnitSpec, frozen=True, kw_only=True):
    first_ms: Duration
    respawn_ms: Period
    leash_mm: Radius = 7000
    blessing: str = ""
    boss: bool = False  # it rewards the whole team and cannot be controlled


class PlacedSpec(Data, frozen=True, kw_only=True):
    """A summon, a trap or a ward. Its health and what it does are in the step that places it."""

    name: Text
    radius_mm: UnitRadius  # a trap springs on a hero who touches this circle
    armour: Count = 0
    resistance: Count = 0
    speed_mm_s: Count = 0
    weapon: Weapon = Weapon(0, 1000)
    gold: Count = 0  # for the hero who destroys it


class Blessing(Data, frozen=True, kw_only=True):
    """A monster's buff."""

    key: str
    name: Text
    text: Text
    duration_ms: Period
    stats: Stats = NO_STATS
    trigger: Trigger | None = None
    minion_percent: Count = 0  # strengthens the team's waves that spawn while it lasts


class Minions(Data, frozen=True):
    melee: UnitSpec
    ranged: UnitSpec
    siege: UnitSpec
    super: UnitSpec


class Structures(Data, frozen=True):
    outer: UnitSpec
    middle: UnitSpec
    inner: UnitSpec
    core: UnitSpec
    fountain: UnitSpec


class Waves(Data, frozen=True):
    first_ms: Duration
    period_ms: Period
    spacing_ms: Period  # between two minions of a wave
    melee: Count
    ranged: Count
    siege_every: Positive
    notice_mm: Radius  # how far a minion looks for a target


class Towers(Data, frozen=True):
    heat_percent: Count  # more damage for each earlier shot in a row at a hero
    max_heat: Count
    unescorted_percent: Percent  # of the damage that is taken with no enemy minion near
    escort_mm: Radius
    fountain_heal_percent: Percent  # of health and mana, each second
    fountain_heal_mm: Radius


class Combat(Data, frozen=True):
    crit_damage_percent: Count
    max_cooldown_percent: Percent
    max_attack_speed_percent: Count
    calm_ms: Duration  # without giving or taking damage
    shelter_mm: Radius  # an ally this near shelters


class Economy(Data, frozen=True):
    starting_gold: Count
    gold_per_second: Count
    experience_per_second: Count
    share_mm: Radius
    share_bonus_percent: Count  # the reward grows by this for each further hero who shares it
    last_hit_percent: Count  # of the unit's gold, on top of the share
    kill_gold: Count
    streak_gold: Count  # for each kill of the victim's streak after the first
    max_streak_gold: Count
    assist_percent: Count  # of the bounty, split among those who assisted
    assist_ms: Duration
    kill_experience: Count
    kill_experience_per_level: Count
    sell_percent: Percent
    bystander_cut_percent: Percent = 0  # of a share of gold, for a hero who takes no part


class Levels(Data, frozen=True):
    last: Annotated[int, Meta(ge=1, le=100)]
    experience: Positive  # from level 1 to 2
    experience_per_level: Count
    basic_ranks: tuple[Positive, ...]  # the level that each rank of Q, W and E needs
    ultimate_ranks: tuple[Positive, ...]
    respawn_ms: Period
    respawn_per_level_ms: Duration

    def needed(self, level: int) -> int:
        """The experience from this level to the next; 0 at the last."""
        return self.experience + self.experience_per_level * (level - 1) if level < self.last else 0


class Vision(Data, frozen=True):
    hero_mm: SightRange
    minion_mm: SightRange
    structure_mm: SightRange
    reveal_ms: Duration  # after attacking or hurting an enemy
    stealth_mm: Radius  # an enemy hero this near sees through stealth
    ward_mm: SightRange = 8000


class Surrender(Data, frozen=True):
    earliest_ms: Duration
    vote_ms: Period
    again_ms: Duration
    absence_ms: Duration = 60_000  # a player who left still counts as a voter for this long


class SuddenDeath(Data, frozen=True):
    """Neither time can exceed an hour, so every match fits in a replay."""

    start_ms: Duration = 2_700_000
    decay_ms: Period = 600_000  # in which a core loses its full health


class MatchFile(Data, frozen=True):
    format: Literal[1]
    waves: Waves
    towers: Towers
    combat: Combat
    economy: Economy
    levels: Levels
    vision: Vision
    surrender: Surrender
    sudden_death: SuddenDeath = SuddenDeath()
    idle_ms: Duration = 60_000  # without a command, before a bot stands in; 0 for never


class UnitsFile(Data, frozen=True):
    minions: Minions
    structures: Structures
    monsters: dict[str, MonsterSpec]


class Files(Data, frozen=True):
    """The whole folder. Each field is the file, or the folder, of its name."""

    match: MatchFile
    units: UnitsFile
    spells: dict[str, Ability]  # the COMMON_SPELLS, and those to choose from
    items: dict[str, Item]
    blessings: dict[str, Blessing]
    heroes: dict[str, HeroSpec]
    map: MapSpec
    bots: BotsSpec
    mod: Mod | None = None  # None for the shipped rules
    maps: dict[str, MapSpec] = field(default_factory=dict)  # beside `map`, which is Classic's
    modes: dict[str, ModeSpec] = field(default_factory=dict)
    placed: dict[str, PlacedSpec] = field(default_factory=dict)
