"""Shows a player of team 1 the match as if they were in team 0: blue, and from the bottom left.

The map is its own mirror image in the river, so it is enough to swap x with y and each team with
the other. Drawing, sound and input all work on the mirrored view, and know nothing of it. What
crosses between them and the room (commands, pings, seats) goes through the same swap, which is its
own inverse.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from game.logic.model.commands import Command
from game.logic.model.geometry import Point, mirror
from game.logic.model.scene import (
    NEUTRAL,
    NO_SEAT,
    EffectScene,
    Event,
    EventKind,
    HeroScene,
    TeamScene,
    UnitScene,
)
from game.presentation.view import View
from game.version import SEATS, TEAM_SIZE

_Item = TypeVar("_Item")

_OTHER_TEAM = (1, 0, NEUTRAL)
_OTHER_SEEN_BY = (0, 2, 1, 3)
_TEAM_IN_AMOUNT = (EventKind.STRUCTURE_FALL, EventKind.BOSS_KILL, EventKind.VICTORY)


class Perspective(NamedTuple):
    """Converts between the match as it is and as one viewer is shown it, in either direction."""

    mirrored: bool = False

    @classmethod
    def of(cls, seat: int | None) -> "Perspective":
        """A spectator sees the true sides."""
        return cls(seat is not None and seat >= TEAM_SIZE)

    def view(self, view: View) -> View:
        return _view(view) if self.mirrored else view

    def point(self, point: Point) -> Point:
        return mirror(point) if self.mirrored else point

    def command(self, command: Command) -> Command:
        x, y = self.point((command.x, command.y))
        return command._replace(x=x, y=y)

    def seat(self, seat: int) -> int:
        return _seat(seat) if self.mirrored else seat

    def by_seat(self, items: Sequence[_Item]) -> list[_Item]:
        return [items[self.seat(seat)] for seat in range(len(items))]

    def by_team(self, first: _Item, second: _Item) -> tuple[_Item, _Item]:
        return (second, first) if self.mirrored else (first, second)


TRUE_SIDES = Perspective()


def _view(view: View) -> View:
    return view._replace(
        team=None if view.team is None else _OTHER_TEAM[view.team],
        seat=None if view.seat is None else _seat(view.seat),
        units=tuple(map(_unit, view.units)),
        effects=tuple(map(_effect, view.effects)),
        heroes=tuple(sorted(map(_hero, view.heroes))),
        teams=(_team(view.teams[1]), _team(view.teams[0])),
        events=tuple(map(_event, view.events)),
        winner=None if view.winner is None else _OTHER_TEAM[view.winner],
        ghost=view.ghost and mirror(view.ghost),
    )


def _seat(seat: int) -> int:
    return seat if seat == NO_SEAT else (seat + TEAM_SIZE) % SEATS


@lru_cache(maxsize=256)  # most units stand still, and so are the same in the next frame
def _unit(unit: UnitScene) -> UnitScene:
    return unit._replace(
        team=_OTHER_TEAM[unit.team],
        seat=_seat(unit.seat),
        x=unit.y,
        y=unit.x,
        facing=mirror(unit.facing),
        seen_by=_OTHER_SEEN_BY[unit.seen_by],
    )


def _effect(effect: EffectScene) -> EffectScene:
    return effect._replace(
        team=_OTHER_TEAM[effect.team],
        x=effect.y,
        y=effect.x,
        to_x=effect.to_y,
        to_y=effect.to_x,
        seen_by=_OTHER_SEEN_BY[effect.seen_by],
    )


def _hero(hero: HeroScene) -> HeroScene:
    return hero._replace(
        seat=_seat(hero.seat),
        route=tuple(map(mirror, hero.route)),
        aim=mirror(hero.aim),
        queued=tuple([cast._replace(x=cast.y, y=cast.x) for cast in hero.queued]),
    )


def _event(event: Event) -> Event:
    amount = _OTHER_TEAM[event.amount] if event.what in _TEAM_IN_AMOUNT else event.amount
    seen_by = _OTHER_SEEN_BY[event.seen_by]
    return event._replace(x=event.y, y=event.x, amount=amount, seen_by=seen_by)


@lru_cache(maxsize=4)
def _team(team: TeamScene) -> TeamScene:
    side = math.isqrt(8 * len(team.vision))
    cells = np.unpackbits(np.frombuffer(team.vision, np.uint8), bitorder="little")
    return team._replace(
        vision=np.packbits(cells.reshape(side, side).T, bitorder="little").tobytes(),
        surrender_votes=tuple((_seat(seat), yes) for seat, yes in team.surrender_votes),
        surrender_voters=tuple(map(_seat, team.surrender_voters)),
    )
