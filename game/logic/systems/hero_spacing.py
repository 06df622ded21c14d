"""Keeps heroes further apart than their bodies need, so that one figure seldom hides another.

Heroes who stand make room, and a bot that walks steers round the others. A player's walking hero
is left alone, so that its predicted run stays exact.
"""

from itertools import combinations
from typing import Final

from game.logic.model.geometry import Point, isqrt, toward
from game.logic.state.units import Hero
from game.logic.state.world import EVERYONE

GAP_MM = 2050  # between centres; not Final, so that a test can change it in compiled code too
ALLIED_WALKING_GAP_MM: Final = 2700  # a bot starts to steer sooner, as team-mates go the same way
_TAILING_MM: Final = 1750  # so near behind a team-mate, it drops back too
_REACH_MARGIN_MM: Final = 200  # so that no enemy is pushed out of reach of an attack
STEER_MM: Final = 150  # in a tick
_SETTLE_TICKS: Final = 4  # a hero who stands undoes an overlap at this rate
_MIN_PUSH_MM: Final = 10  # so that a group comes to rest


def space_heroes(heroes: list[Hero]) -> None:
    """Adds to the `push` of these heroes, who are alive and not in a dash."""
    for hero, other in combinations(heroes, 2):
        if -ALLIED_WALKING_GAP_MM < (dx := other.x - hero.x) < ALLIED_WALKING_GAP_MM:
            dy = other.y - hero.y
            if (gap_mm := isqrt(dx * dx + dy * dy)) < ALLIED_WALKING_GAP_MM:
                _give_way(hero, other, gap_mm)
                _give_way(other, hero, gap_mm)


def _give_way(hero: Hero, other: Hero, gap_mm: int) -> None:
    if not hero.bot and (hero.route or other.route):
        return  # nor does a passer-by shove a player out of place
    allied = hero.team == other.team
    if allied:
        wanted_mm = ALLIED_WALKING_GAP_MM if hero.route or other.route else GAP_MM
    elif hero.seen_by & other.seen_by == EVERYONE:  # or a push would give away someone who hides
        reach_mm = min(hero.attack_range, other.attack_range) + hero.radius + other.radius
        wanted_mm = min(GAP_MM, reach_mm - _REACH_MARGIN_MM)
    else:
        return
    if (push_mm := (wanted_mm - gap_mm) // _SETTLE_TICKS) < _MIN_PUSH_MM:
        return
    if hero.route:
        dx, dy = _sidestep(hero, other, allied and gap_mm < _TAILING_MM)
    else:
        dx, dy = toward((0, 0), (hero.x - other.x, hero.y - other.y), push_mm)
    hero.push = (dx, dy) if hero.push is None else (hero.push[0] + dx, hero.push[1] + dy)


def _sidestep(hero: Hero, other: Hero, drops_back: bool) -> Point:
    """Never forward, so that steering gains a bot no ground."""
    ahead_x, ahead_y = hero.route[0][0] - hero.x, hero.route[0][1] - hero.y
    to_x, to_y = other.x - hero.x, other.y - hero.y
    side = ahead_y * to_x - ahead_x * to_y
    if not side:  # in single file; the mirror swaps left and right
        side = 1 if (hero.id < other.id) == (hero.team == 0) else -1
    dx, dy = (-ahead_y, ahead_x) if side > 0 else (ahead_y, -ahead_x)
    if drops_back and ahead_x * to_x + ahead_y * to_y > 0:
        dx, dy = dx - ahead_x, dy - ahead_y
    return toward((0, 0), (dx, dy), STEER_MM)
