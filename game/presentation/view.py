"""The view: all that drawing and sound are given of a match."""

from typing import NamedTuple

from game.logic.model.scene import (
    EffectScene,
    Event,
    HeroScene,
    Point,
    TeamScene,
    UnitScene,
    hero_in,
)


class View(NamedTuple):
    """What one drawn frame shows. Everything that fog hides from the viewer is already gone."""

    tick: float  # the playout clock, which every animation follows
    team: int | None  # whose vision this is; None sees everything
    seat: int | None  # the local player's
    units: tuple[UnitScene, ...]  # at their interpolated places; the own hero at its predicted one
    effects: tuple[EffectScene, ...]
    heroes: tuple[HeroScene, ...]  # of the seats that are not closed, in seat order
    teams: tuple[TeamScene, TeamScene]
    events: tuple[Event, ...]  # those that the clock passed since the last view, each just once
    winner: int | None
    ghost: Point | None = None  # where the newest logic state has the own hero
    jumped: bool = False  # time was skipped (rejoin, seek), so lingering effects are stale

    def hero(self, seat: int) -> HeroScene:
        return hero_in(self.heroes, seat)
