"""The small types that every rules file is built from."""

from collections.abc import Iterable
from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import astuple

from game.version import TICK_RATE

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Positive = Annotated[int, Meta(ge=1, le=1_000_000)]
Signed = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Duration = Annotated[int, Meta(ge=0, le=3_600_000)]  # milliseconds
Period = Annotated[int, Meta(ge=1000 // TICK_RATE, le=3_600_000)]  # at least one tick
Speed = Annotated[int, Meta(ge=100, le=1_000_000)]  # millimetres a second
SightRange = Annotated[int, Meta(ge=1000, le=12_000)]


class Data(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of a rules file. A misspelt key is an error, not a default."""


class Text(Data, frozen=True):
    en: str
    zh: str = ""

    def say(self, language: str) -> str:
        return self.zh if language == "zh" and self.zh else self.en


class Stats(Data, frozen=True):
    """What a hero has, or what a level, an item or a buff adds."""

    health: Count = 0
    mana: Count = 0
    attack: Count = 0
    power: Count = 0
    armour: Count = 0
    resistance: Count = 0
    attack_speed_percent: Count = 0
    crit_percent: Count = 0
    life_steal_percent: Count = 0
    cooldown_percent: Count = 0
    speed_mm_s: Count = 0
    speed_percent: Count = 0
    health_per_5s: Count = 0
    mana_per_5s: Count = 0
    armour_pen_percent: Count = 0  # of the target's armour, which its physical damage ignores
    magic_pen_percent: Count = 0  # the same for resistance
    tenacity_percent: Count = 0  # shortens crowd control on it


NO_STATS: Final = Stats()


def total(parts: Iterable[tuple[Stats, int]]) -> Stats:
    """The sum of stats, each taken a number of times."""
    rows = [astuple(it) if n == 1 else [value * n for value in astuple(it)] for it, n in parts]
    return Stats(*map(sum, zip(*rows, strict=True)))


def ticks(duration_ms: int) -> int:
    return (duration_ms * TICK_RATE + 500) // 1000
