"""The fog filter: the only place that decides what a team may know of a scene.

docs/state-sync.md lists what is hidden and what is public. A view is a scene too, and filtering
it again changes nothing.
"""

from collections.abc import Container, Iterable
from operator import itemgetter
from typing import Final
from zlib import crc32

from game.logic.model.geometry import toward
from game.logic.model.scene import (
    NO_TOTALS,
    Action,
    EffectScene,
    Event,
    EventKind,
    HeroScene,
    HeroStats,
    Scene,
    Shape,
    TeamScene,
    UnitScene,
)
from game.version import SEATS, TEAM_SIZE

_NO_STATS: Final = HeroStats(*[0] * len(HeroStats._fields))
_ANNOUNCED: Final = {
    EventKind.HERO_KILL,
    EventKind.BOSS_KILL,
    EventKind.BOSS_SPAWN,
}  # with names
_ATTACK: Final = EventKind.ATTACK
_TELEPORT: Final = EventKind.TELEPORT
_MISSILE: Final = Shape.MISSILE
_STRIKING: Final = {Action.ATTACK, Action.CAST, Action.DASH, Action.RECALL}
_TARGET: Final = UnitScene._fields.index("target")
_get_id, _get_target = itemgetter(0), itemgetter(_TARGET)
_new = tuple.__new__  # several times as fast as a NamedTuple's constructor or `_replace`


def team_view(scene: Scene, team: int | None) -> Scene:
    """The scene without anything that the team cannot see. A `team` of None sees everything.

    Every `seen_by` is the team's own bit, since the other bit would say whether the enemy sees it.
    """
    if team is None:
        return scene
    bit, over = 1 << team, scene.winner is not None
    units, in_sight = _units(scene.units, team)
    heroes, teams = list(scene.heroes), list(scene.teams)
    for index, hero in enumerate(scene.heroes):
        if hero.seat // TEAM_SIZE != team:
            heroes[index] = _enemy_hero(hero, hero.unit in in_sight, over)
    enemy = teams[1 - team]
    teams[1 - team] = TeamScene(enemy.kills, enemy.towers, b"", (), 0)
    effects = [_effect(it, in_sight, team) for it in visible_effects(scene.effects, in_sight, team)]
    return Scene(
        scene.tick,
        units,
        _with_distinct_ids(effects),
        tuple(heroes),
        (teams[0], teams[1]),
        _events(scene.events, in_sight, bit) if scene.events else (),
        scene.winner,
    )


def visible_effects(
    effects: Iterable[EffectScene], in_sight: Container[int], team: int
) -> list[EffectScene]:
    """A missile that follows a hidden unit would point at it, so it is hidden too."""
    return [
        it for it in effects if it.seen_by >> team & 1 and (not it.target or it.target in in_sight)
    ]


def view_effect_id(art: str, source: int, target: int, start_tick: int, strike_tick: int) -> int:
    """An id from what the view shows anyway. Gaps in the logic's ids would count hidden effects."""
    mixed = ((start_tick * 127 + strike_tick) * 8191 + source) * 131_071 + target
    return (mixed + crc32(art.encode())) % 0x7FFF_FFFF + 1


def _units(units: Iterable[UnitScene], team: int) -> tuple[tuple[UnitScene, ...], set[int]]:
    """Those in sight, and their ids with 0, which stands for no unit."""
    bit = 1 << team
    last = (bit,)
    seen = [
        unit if seen_by == bit else _new(UnitScene, unit[:-1] + last)
        for unit in units
        if (seen_by := unit.seen_by) & bit
    ]
    for index, unit in enumerate(seen[:SEATS]):
        if unit.team != team and unit.seat >= 0:
            seen[index] = _without_intent(unit)
    in_sight = {0, *map(_get_id, seen)}
    if not in_sight.issuperset(map(_get_target, seen)):
        seen = [it if it.target in in_sight else it._replace(target=0) for it in seen]
    return tuple(seen), in_sight


def _without_intent(hero: UnitScene) -> UnitScene:
    """An enemy shows what it is doing, but not what it last cast or whom it is walking toward."""
    if hero.action not in _STRIKING:
        timing = 0 if hero.health else hero.action_tick, 0, 0, 0
    elif hero.action is Action.ATTACK:
        timing = hero.action_tick, hero.strike_tick, 0, hero.target
    else:
        timing = hero.action_tick, hero.strike_tick, hero.slot, 0
    return _new(UnitScene, hero[: _TARGET - 3] + timing + hero[_TARGET + 1 :])


def _effect(effect: EffectScene, in_sight: set[int], team: int) -> EffectScene:
    key, art, shape, side, source, x, y, to_x, to_y, radius, start, strike, end, _, target, step = (
        effect
    )
    if source not in in_sight:
        source = 0
        if shape is _MISSILE and side != team and end:
            # Its age, or the end of its range, would give away the place that it was fired from.
            start = strike = end = 0
            if not target:
                to_x, to_y = toward((x, y), (to_x, to_y), step)
    shown = view_effect_id(art, source, target, start, strike)
    head = ~shown if key < 0 else shown, art, shape, side, source, x, y, to_x, to_y, radius
    return _new(EffectScene, (*head, start, strike, end, 1 << team, target, step))


def _with_distinct_ids(effects: list[EffectScene]) -> tuple[EffectScene, ...]:
    """The parts of one wall, or the areas of one cast, differ only in their places."""
    taken: set[int] = set()
    for index, effect in enumerate(effects):
        if effect.shape is not _MISSILE:
            while effect.id in taken:
                effect = effects[index] = effect._replace(id=effect.id + 1)
            taken.add(effect.id)
    return tuple(effects)


def _events(events: Iterable[Event], in_sight: set[int], bit: int) -> tuple[Event, ...]:
    """An event is seen if its unit was in sight as the tick began, or until it teleported away."""
    seen, known, teleported = [], set(in_sight), []
    for event in events:
        what, source, target = event[:3]
        if event[-1] & bit and (what in _ANNOUNCED or target not in teleported):
            seen.append(event)
            if what not in _ANNOUNCED:
                known.add(source if what is _ATTACK else target)
            if what is _TELEPORT and target not in in_sight:
                teleported.append(target)
    shown = []
    for what, source, target, x, y, amount, name, _ in seen:
        if what not in _ANNOUNCED:
            source, target = source if source in known else 0, target if target in known else 0
        shown.append(_new(Event, (what, source, target, x, y, amount, name, bit)))
    return tuple(shown)


def _enemy_hero(hero: HeroScene, in_sight: bool, over: bool) -> HeroScene:
    """Its kills, deaths and assists; more while it is in sight; and its totals at the end."""
    scored = in_sight or over
    fields = (
        hero.seat,
        hero.unit,
        hero.hero,
        hero.bot,
        hero.level if scored else 0,
        0,  # experience
        0,  # experience_needed
        0,  # skill_points
        hero.mana if in_sight else 0,
        hero.max_mana if in_sight else 0,
        0,  # gold
        hero.gold_earned if over else 0,
        hero.items if scored else (),
        (),  # abilities
        _NO_STATS,
        hero.kills,
        hero.deaths,
        hero.assists,
        hero.last_hits if scored else 0,
        hero.hero_damage if over else 0,
        hero.respawn_tick,
        hero.step_mm if in_sight else 0,
        (),  # route
        0,  # held_until_tick
        (),  # buffs
        (0, 0),  # aim
        (),  # queued
        hero.totals if over else NO_TOTALS,
        hero.idle,
        hero.spell,
        hero.trinket if scored else "",
        (),  # placed
        (),  # item_counts
        hero.form if in_sight else "",
        hero.casting if in_sight else "",
    )
    return _new(HeroScene, fields)
