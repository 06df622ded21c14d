"""What several parts of the HUD read off a view."""

import math

from game.logic.model.scene import Action, HeroScene, UnitKind, UnitScene
from game.logic.rules import Rules
from game.presentation.view import View
from game.version import TEAM_SIZE, TICK_RATE


def team_of(seat: int) -> int:
    return seat // TEAM_SIZE


def find_unit(view: View, unit_id: int) -> UnitScene | None:
    """None while fog hides it."""
    return next((unit for unit in view.units if unit.id == unit_id), None)


def figure_of(rules: Rules, hero: str) -> str:
    return rules.heroes[hero].art or hero


def seconds_until(tick: int, view: View) -> int:
    return max(0, math.ceil((tick - view.tick) / TICK_RATE))


def respawn_s(hero: HeroScene, view: View) -> int:
    """0 exactly while the hero lives."""
    return max(1, seconds_until(hero.respawn_tick, view)) if hero.respawn_tick else 0


def surrendered_team(view: View) -> int | None:
    """The loser, if its core still stands."""
    for unit in view.units:
        if (
            unit.kind == UnitKind.CORE
            and view.winner == 1 - unit.team
            and unit.action != Action.DEAD
        ):
            return unit.team
    return None


def clock_text(tick: float) -> str:
    minutes, seconds = divmod(int(max(tick, 0)) // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"
