"""Builds the immutable Scene of a tick from the World, without changing the world."""

from collections.abc import Iterator, Sequence

from game.logic.combat.ability_steps import range_end
from game.logic.combat.attacks import art_of
from game.logic.model.geometry import distance
from game.logic.model.scene import (
    NEUTRAL,
    NO_SEAT,
    AbilityScene,
    Action,
    BuffScene,
    EffectScene,
    Event,
    HeroScene,
    HeroStats,
    Scene,
    Shape,
    Status,
    TeamScene,
    UnitScene,
)
from game.logic.state.stats import control_status, cooldown_percent
from game.logic.state.units import SUBTICKS_PER_100S, BuffKind, Hero, Monster, Unit
from game.logic.state.world import Missile, World, Zone
from game.logic.systems.progression import can_learn
from game.logic.systems.surrender import voters
from game.logic.systems.vision import teams_seeing, teams_seeing_circle
from game.logic.systems.zones import area_of
from game.version import SEATS

_INVULNERABLE = Status.INVULNERABLE.value  # an enum's value is slow to read for every structure
_BACKSWING_TICKS = 5  # only shown: any order cuts it short


class SceneBuilder:
    """Builds the scenes of one match, tick after tick."""

    def build(self, world: World, events: Sequence[Event]) -> Scene:
        return build_scene(world, events)


def build_scene(world: World, events: Sequence[Event]) -> Scene:
    units = [u for u in world.units.values() if u.alive or not isinstance(u, Monster)]
    return Scene(
        world.tick,
        tuple([_unit(world, unit) for unit in units]),
        (
            *[_zone(world, zone) for zone in world.zones if not area_of(world, zone).unseen],
            *_telegraphs(world),
            *[_missile(world, missile) for missile in world.missiles],
        ),
        tuple([_hero(world, hero) for hero in world.heroes]),
        (_team(world, 0), _team(world, 1)),
        tuple(events),
        world.winner,
    )


def _unit(world: World, unit: Unit) -> UnitScene:
    status, shield, buffs = _status(world, unit), 0, ()
    if unit.buffs:
        shield = sum(buff.amount for buff in unit.buffs if buff.kind is BuffKind.SHIELD)
    seat, slot = (unit.seat, unit.slot) if isinstance(unit, Hero) else (NO_SEAT, 0)
    return UnitScene(
        unit.id,
        unit.kind,
        world.rules.heroes[unit.key].art or unit.key if seat != NO_SEAT else art_of(unit),
        unit.team,
        seat,
        unit.x,
        unit.y,
        unit.radius,
        unit.facing,
        unit.health,
        unit.max_health,
        shield,
        unit.action or _pose(world, unit),
        unit.action_tick,
        unit.strike_tick,
        slot,
        unit.target,
        unit.attack_range,
        status,
        tuple(dict.fromkeys([buff.key for buff in unit.buffs])) if unit.buffs else buffs,
        unit.seen_by,
    )


def _pose(world: World, unit: Unit) -> Action:
    """The action to show for a unit that is free to act."""
    if unit.route and unit.rooted_until <= world.tick and world.winner is None:
        return Action.RUN
    return unit.last_action if world.tick < unit.strike_tick + _BACKSWING_TICKS else Action.IDLE


def _status(world: World, unit: Unit) -> int:
    tick = world.tick + 1  # the first on which it could act again
    controlled = unit.rooted_until > tick or unit.silenced_until > tick  # a stun roots too
    status = control_status(unit, tick) if controlled else 0
    for buff in unit.buffs:
        if buff.kind is BuffKind.SLOW:
            status |= Status.SLOWED
        elif buff.kind is BuffKind.STEALTH:
            status |= Status.STEALTHED
        elif buff.stats is not None and buff.stats.speed_percent:
            status |= Status.HASTED
    if not unit.vulnerable:
        return int(status) | _INVULNERABLE
    if unit.step_mm and world.rules.terrain.bush_at(unit.x, unit.y):
        status |= Status.IN_BUSH
    return int(status)


def _hero(world: World, hero: Hero) -> HeroScene:
    rules, stats, kit = world.rules, hero.stats, world.rules.kits[hero.key]
    may_learn = hero.skill_points > 0
    slots = zip(kit, hero.ranks, hero.ready_ticks, hero.cooldown_ticks, strict=True)
    abilities = [
        AbilityScene(rank, ready, whole, spec.cost(rank), may_learn and can_learn(rules, hero, n))
        for n, (spec, rank, ready, whole) in enumerate(slots)
    ]
    return HeroScene(
        seat=hero.seat,
        unit=hero.id,
        hero=hero.key,
        bot=hero.bot,
        level=hero.level,
        experience=hero.experience,
        experience_needed=rules.levels.needed(hero.level),
        skill_points=hero.skill_points,
        mana=hero.mana,
        max_mana=hero.max_mana,
        gold=hero.gold,
        gold_earned=hero.gold_earned,
        items=tuple(hero.items),
        abilities=tuple(abilities),
        stats=HeroStats(
            stats.attack,
            stats.power,
            stats.armour,
            stats.resistance,
            SUBTICKS_PER_100S // hero.attack_period,
            min(stats.crit_percent, 100),
            stats.life_steal_percent,
            cooldown_percent(rules, hero),
            stats.health,
        ),
        kills=hero.kills,
        deaths=hero.deaths,
        assists=hero.assists,
        last_hits=hero.last_hits,
        hero_damage=hero.hero_damage,
        respawn_tick=hero.respawn_tick,
        step_mm=hero.step_mm,
        route=hero.route,
        held_until_tick=_held_until(world, hero),
        buffs=_buffs(hero) if hero.buffs else (),
    )


def _buffs(hero: Hero) -> tuple[BuffScene, ...]:
    """One for each key, which lasts as long as the longest of its parts."""
    shown: dict[str, BuffScene] = {}
    for buff in hero.buffs:
        stacks, end_tick = buff.amount if buff.kind is BuffKind.BOOST else 1, buff.end_tick
        if other := shown.get(buff.key):
            stacks, end_tick = max(stacks, other.stacks), max(end_tick, other.end_tick)
        shown[buff.key] = BuffScene(buff.key, stacks, end_tick)
    return tuple(shown.values())


def _held_until(world: World, hero: Hero) -> int:
    """An attack or a recall does not hold a hero, because walking cancels it."""
    if hero.forced_move is not None:
        return max(hero.rooted_until, hero.strike_tick + 1, world.tick + 2)
    return max(hero.rooted_until, hero.strike_tick if hero.action is Action.CAST else 0)


def _team(world: World, side: int) -> TeamScene:
    team = world.teams[side]
    return TeamScene(
        team.kills,
        team.towers,
        team.vision,
        tuple(team.votes),
        team.vote_end_tick,
        voters(world, side) if team.vote_end_tick else (),
        team.next_vote_tick,
    )


def _missile(world: World, missile: Missile) -> EffectScene:
    x, y, start = missile.x, missile.y, missile.start_tick
    own = 0 if missile.team == NEUTRAL else 1 << missile.team
    return EffectScene(
        missile.id,
        missile.art,
        Shape.MISSILE,
        missile.team,
        missile.source,
        x,
        y,
        *missile.to,
        missile.radius,
        start,
        start,
        world.tick + distance((x, y), missile.to) // missile.step_mm + 1,
        own | teams_seeing(world, x, y),
    )


def _zone(world: World, zone: Zone) -> EffectScene:
    seen_by = teams_seeing_circle(world, zone.x, zone.y, zone.radius)
    seen_by |= teams_seeing(world, *zone.to)
    return EffectScene(
        zone.id,
        zone.cast.key,
        zone.shape,
        zone.team,
        zone.cast.source,
        zone.x,
        zone.y,
        *zone.to,
        zone.radius,
        zone.start_tick,
        zone.strike_tick,
        zone.end_tick,
        seen_by | 1 << zone.team,
    )


def _telegraphs(world: World) -> Iterator[EffectScene]:
    """Warnings of where a wind-up or a leap will strike. Their ids are negative."""
    for hero in world.heroes:
        cast = hero.cast or (hero.forced_move.cast if hero.forced_move else None)
        if cast is None:
            continue
        ability = world.rules.abilities[cast.key]
        shape, radius_mm = ability.footprint
        if not radius_mm or (hero.forced_move and shape is not Shape.CIRCLE):
            continue
        origin, end = (hero.x, hero.y), range_end(world, hero, cast)
        if shape is Shape.CIRCLE:
            origin = end = hero.forced_move.to if hero.forced_move else (cast.x, cast.y)
        yield EffectScene(
            -(hero.action_tick * SEATS + hero.id),
            cast.key,
            shape,
            hero.team,
            hero.id,
            *origin,
            *end,
            radius_mm,
            hero.action_tick,
            hero.strike_tick + 1,
            hero.strike_tick + 1,
            hero.seen_by,
        )
