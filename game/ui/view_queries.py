"""Look-ups in a view, and text formats, that the HUD and the menus share."""

import math
from collections.abc import Callable
from typing import NamedTuple

from game.logic.model.scene import Action, HeroScene, UnitKind, UnitScene
from game.logic.rules import Rules
from game.logic.systems.recommendations import Build, recommended_build
from game.logic.systems.threats import enemies_of
from game.presentation.view import View
from game.render import palette
from game.render.palette import Colour
from game.version import TEAM_SIZE, TICK_RATE

UNKNOWN = "?"  # in place of a number that fog hides


class Portrait(NamedTuple):
    """Which face to show for a unit, and in which team's colour."""

    art: str
    team: int


def team_of(seat: int) -> int:
    return seat // TEAM_SIZE


def team_name(tr: Callable[..., str], view: View, team: int) -> str:
    """A player's own team is always blue, so only a spectator is told the teams' names."""
    if view.seat is None:
        return tr(f"common.team_{team}")
    return tr("common.own_team" if team == team_of(view.seat) else "common.enemy_team")


def find_unit(view: View, unit_id: int) -> UnitScene | None:
    """None while fog hides it."""
    return next((unit for unit in view.units if unit.id == unit_id), None)


def is_dummy(rules: Rules, hero: HeroScene) -> bool:
    return rules.mode.dummy is not None and team_of(hero.seat) == 1 and hero.bot


def find_dummy(rules: Rules, view: View) -> UnitScene | None:
    return next((find_unit(view, it.unit) for it in view.heroes if is_dummy(rules, it)), None)


def hero_art(rules: Rules, hero: str) -> str:
    """A modded hero may borrow another's art."""
    return rules.figures[hero]


def hero_figures(rules: Rules, hero: str) -> list[str]:
    """With that of its second form."""
    form = rules.heroes[hero].form
    return [rules.figures[key] for key in ([hero, form.key] if form else [hero])]


def seconds_until(tick: int, view: View) -> int:
    return max(0, math.ceil((tick - view.tick) / TICK_RATE))


def respawn_s(hero: HeroScene, view: View) -> int:
    """0 exactly while the hero lives."""
    return max(1, seconds_until(hero.respawn_tick, view)) if hero.respawn_tick else 0


def surrendered_team(view: View) -> int | None:
    """The loser, if its core still stands."""
    cores = (unit for unit in view.units if unit.kind == UnitKind.CORE)
    standing = (core.team for core in cores if core.action != Action.DEAD)
    return next((team for team in standing if view.winner == 1 - team), None)


def own_hero(view: View) -> HeroScene | None:
    """None for a spectator."""
    return None if view.seat is None else view.hero(view.seat)


def team_heroes(view: View, team: int) -> list[HeroScene]:
    return [hero for hero in view.heroes if team_of(hero.seat) == team]


def advised_build(rules: Rules, view: View, hero: HeroScene) -> Build:
    team = team_of(hero.seat)
    keys = [enemy.hero for enemy in team_heroes(view, 1 - team)]
    enemies = enemies_of(keys, view.teams[team].enemy_items)
    return recommended_build(rules, hero.hero, hero.items, enemies)


def place_in_team(view: View, hero: HeroScene) -> tuple[int, int, int]:
    """The hero's team, its index among that team's heroes, and their number."""
    team = team_of(hero.seat)
    seats = [mate.seat for mate in team_heroes(view, team)]
    return team, seats.index(hero.seat), len(seats)


def find_hero(view: View, unit_id: int) -> HeroScene | None:
    return next((hero for hero in view.heroes if hero.unit == unit_id), None)


def hero_portrait(rules: Rules, hero: HeroScene) -> Portrait:
    return Portrait(hero_art(rules, hero.hero), team_of(hero.seat))


def unit_portrait(rules: Rules, view: View, unit_id: int) -> Portrait | None:
    """None for a unit other than a hero that has died or left sight."""
    if hero := find_hero(view, unit_id):
        return hero_portrait(rules, hero)
    unit = find_unit(view, unit_id)
    return Portrait(unit.art, unit.team) if unit else None


def score_texts(hero: HeroScene) -> tuple[str, str, str, str]:
    """Kills, deaths and assists; last hits; gold earned; damage dealt to heroes."""
    record = f"{hero.kills} / {hero.deaths} / {hero.assists}"
    last_hits = str(hero.last_hits) if hero.level else UNKNOWN
    if not (hero.abilities or hero.gold_earned):  # an enemy's are hidden until the match ends
        return record, last_hits, UNKNOWN, UNKNOWN
    return record, last_hits, f"{hero.gold_earned:,}", f"{hero.hero_damage:,}"


def result_headline(tr: Callable[..., str], seat: int | None, winner: int) -> tuple[str, Colour]:
    """Victory or defeat for a player, and the winning team for a spectator."""
    if seat is None:
        return tr("result.wins", team=tr(f"common.team_{winner}")), palette.TEAM_LIGHT[winner]
    if team_of(seat) == winner:
        return tr("result.victory"), palette.GOLD
    return tr("result.defeat"), palette.DANGER
