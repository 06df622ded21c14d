"""What an ability can do to a unit that it reaches. In TOML, `do` names the class in lower case."""

from typing import Annotated, Literal

from msgspec import Meta

from game.logic.rules.limits import MAX_MARKS
from game.logic.rules.values import (
    NO_STATS,
    Count,
    Data,
    Percent,
    Period,
    Positive,
    SightRange,
    Stats,
    total,
)

MarkCount = Annotated[int, Meta(ge=1, le=MAX_MARKS)]


class Tagged(Data, frozen=True, tag_field="do", tag=str.lower):
    """One of a list of things to do."""


class Scaled(Tagged, frozen=True, kw_only=True):
    """An amount that grows with the ability's rank and with its caster."""

    base: Count = 0
    per_rank: Count = 0  # for each rank after the first
    per_level: Count = 0  # for each level after the first
    attack_percent: Count = 0
    power_percent: Count = 0
    health_percent: Count = 0  # of the caster's maximum

    def amount(self, rank: int, level: int, stats: Stats) -> int:
        scaled = (
            stats.attack * self.attack_percent
            + stats.power * self.power_percent
            + stats.health * self.health_percent
        )
        return self.base + self.per_rank * (rank - 1) + self.per_level * (level - 1) + scaled // 100


class Damage(Scaled, frozen=True, kw_only=True):
    type: Literal["physical", "magic"]
    missing_percent: Percent = 0  # adds this much of the health that a hero target has lost
    monster_bonus: Count = 0  # adds this much against a monster


class Detonate(Damage, frozen=True, kw_only=True):
    """Removes the caster's marks from the target, and deals its amount once for each."""


class Burn(Scaled, frozen=True, kw_only=True):
    """Magic damage once a second."""

    duration_ms: Period


class Heal(Scaled, frozen=True, kw_only=True):
    """Restores health at once."""


class Shield(Scaled, frozen=True, kw_only=True):
    duration_ms: Period


class Lasting(Tagged, frozen=True):
    duration_ms: Period


class Boost(Lasting, frozen=True):
    """Adds stats to a hero for a while."""

    stats: Stats
    per_rank: Stats = NO_STATS
    stacks: Positive = 1

    def at(self, rank: int) -> Stats:
        return total(((self.stats, 1), (self.per_rank, rank - 1))) if rank > 1 else self.stats


class Slow(Lasting, frozen=True):
    """Only the strongest slow on a unit counts."""

    percent: Percent


class Wound(Lasting, frozen=True):
    """Anti-heal: the unit gets that much less from heals and regeneration. The strongest counts."""

    percent: Percent


class Cleanse(Tagged, frozen=True):
    """Ends crowd control other than knock-ups and hooks, and burns and wounds."""


class Stun(Lasting, frozen=True):
    """Stops walking, attacking and casting, and breaks a wind-up."""


class Knockup(Lasting, frozen=True):
    """A stun that also ends a dash."""


class Root(Lasting, frozen=True):
    """Stops walking, dashing and blinking."""


class Silence(Lasting, frozen=True):
    """Stops casting, but for the chosen spell and items' actives."""


class Taunt(Lasting, frozen=True):
    """The target attacks the caster, and can neither cast nor follow orders."""


class Fear(Lasting, frozen=True):
    """The target walks away from the caster, and can neither cast nor follow orders."""


class Mark(Lasting, frozen=True):
    """Adds to the caster's marks on the target, and renews them. `Detonate` spends them."""

    stacks: MarkCount  # the most that it builds up to
    count: MarkCount = 1


class Untargetable(Lasting, frozen=True):
    """Nothing of an enemy's can choose, hit or hurt the hero."""

    ends_on_action: bool = False  # an attack or a cast ends it


class Stealth(Lasting, frozen=True):
    """Hides from enemies who are not close, until the unit attacks or casts."""


class TrueSight(Lasting, frozen=True, tag="true_sight"):
    """Shows a hero's team the wards, traps and stealthed heroes around that hero."""

    radius_mm: SightRange


class Hook(Lasting, frozen=True):
    """Drags the target to the caster, over walls too."""


SHORTENED_BY_TENACITY = Slow, Stun, Root, Silence, Taunt, Fear

Effect = (
    Damage
    | Detonate
    | Mark
    | Taunt
    | Fear
    | Untargetable
    | Wound
    | Cleanse
    | Burn
    | Heal
    | Shield
    | Boost
    | Slow
    | Stun
    | Knockup
    | Root
    | Silence
    | Stealth
    | Hook
    | TrueSight
)
