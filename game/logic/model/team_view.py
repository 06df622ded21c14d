"""The fog filter: the only place that decides what a team may know of a scene."""

from collections.abc import Iterable
from typing import TypeVar

from game.logic.model.scene import (
    EffectScene,
    Event,
    HeroScene,
    HeroStats,
    Scene,
    TeamScene,
    UnitScene,
)
from game.version import TEAM_SIZE

Thing = TypeVar("Thing", UnitScene, EffectScene, Event)
_NO_STATS = HeroStats(*[0] * len(HeroStats._fields))


def team_view(scene: Scene, team: int | None) -> Scene:
    """The scene without anything that the team cannot see. A `team` of None sees everything.

    The scoreboard is public, and so is who caused an event or effect that the team sees.
    """
    if team is None:
        return scene
    units = visible(scene.units, team)
    in_sight = {0, *[unit.id for unit in units]}
    teams = list(scene.teams)
    teams[1 - team] = _enemy_team(teams[1 - team])
    return scene._replace(
        units=tuple([it if it.target in in_sight else it._replace(target=0) for it in units]),
        effects=visible(scene.effects, team),
        heroes=tuple(
            hero if hero.seat // TEAM_SIZE == team else _enemy(hero, hero.unit in in_sight)
            for hero in scene.heroes
        ),
        teams=(teams[0], teams[1]),
        events=visible(scene.events, team),
    )


def visible(things: Iterable[Thing], team: int | None) -> tuple[Thing, ...]:
    """Those that the team sees. Their last field, `seen_by`, no longer says if the enemy does."""
    if team is None:
        return tuple(things)
    bit = 1 << team
    seen = [thing for thing in things if thing.seen_by & bit]
    return tuple([it if it.seen_by == bit else _with_seen_by(it, bit) for it in seen])


def _with_seen_by(thing: Thing, seen_by: int) -> Thing:
    """As `_replace`, in a third of the time."""
    return tuple.__new__(type(thing), (*thing[:-1], seen_by))


def _enemy_team(team: TeamScene) -> TeamScene:
    """Its score, and nothing of its vision or its votes."""
    return TeamScene(team.kills, team.towers, vision=b"", surrender_votes=(), surrender_end_tick=0)


def _enemy(hero: HeroScene, in_sight: bool) -> HeroScene:
    """Its line on the scoreboard, and while it is in sight its mana bar and its speed."""
    return hero._replace(
        experience=0,
        skill_points=0,
        gold=0,
        abilities=(),
        stats=_NO_STATS,
        buffs=(),
        route=(),
        held_until_tick=0,
        mana=hero.mana * in_sight,
        max_mana=hero.max_mana * in_sight,
        step_mm=hero.step_mm * in_sight,
    )
