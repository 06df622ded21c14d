"""What a bot remembers between decisions. It is part of the world's state.

Team-mates read each other's `lane_role` and `task`, which human players would share in chat.
"""

from enum import IntEnum
from typing import Annotated, Final

from msgspec import Meta, Struct

JUNGLE: Final = -1  # as a `lane_role`


class Task(IntEnum):
    """A bot's current goal."""

    FARM = 0  # in `lane`
    PUSH = 1  # down `lane`
    DEFEND = 2  # the structure `subject`, in `lane`
    CAMP = 3  # the monster `subject`
    BOSS = 4  # the monster `subject`
    HUNT = 5  # the hero `subject`
    HOME = 6


class BotMemory(Struct, array_like=True, gc=False, forbid_unknown_fields=True):
    # The lane in which it spends the early game, or JUNGLE. It is kept for humans too.
    lane_role: Annotated[int, Meta(ge=JUNGLE)] | None = None  # None before the first decision
    task: Task = Task.FARM
    lane: Annotated[int, Meta(ge=0)] = 0
    subject: int = 0
    rng: int = 0  # its own, so that what a bot rolls never depends on what fog hides
    think_tick: int = 0
    plan_tick: int = 0
    fight_until: int = 0
    flee_until: int = 0
    steady_until: int = 0  # it does not turn round before then, except to save itself or fight
    anchor: tuple[int, int] = (0, 0)  # where it last stood or made headway
    anchor_tick: int = 0
    harass_tick: int = 0  # when it may next take a shot at a hero without committing
    optimism_percent: int = 0  # its present error in reading the odds
    drift_mm: int = 0  # how far aside it likes to stand just now
    strayed_plans: int = 0  # how long a human has been in a lane other than `lane_role`
    camp_ticks: dict[int, int] = {}  # by monster: when it expects a camp that it saw empty

    def roll(self, sides: int) -> int:
        """From 0 to sides - 1, by the Numerical Recipes linear congruential generator."""
        self.rng = (self.rng * 1664525 + 1013904223) & 0xFFFF_FFFF
        return self.rng * sides >> 32

    def spread(self, limit: int) -> int:
        """From -limit to limit."""
        return self.roll(2 * limit + 1) - limit
