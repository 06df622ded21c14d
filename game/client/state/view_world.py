"""A stand-in `World` made from a team's views, for `--autoplay` to decide from.

It is never stepped. What a view lacks is estimated as a player would: an enemy's stats from its
level and items, a minion's lane from where it stands, and a walk from where a unit faces.
"""

from game.logic.bots.lanes import lane_map_of
from game.logic.model.scene import (
    DAMAGE_EVENTS,
    FORCED_ORDER,
    AbilityScene,
    Action,
    EventKind,
    HeroScene,
    PlacedScene,
    Scene,
    Shape,
    Status,
    UnitKind,
    UnitScene,
)
from game.logic.rules import Rules
from game.logic.rules.values import ticks
from game.logic.setup import SeatSetup, create_world
from game.logic.state.stats import refresh
from game.logic.state.structs import OWN_SLOTS, Buff, BuffKind, Cast, Missile, Order, RecastWindow
from game.logic.state.units import SUBTICKS, Hero, Minion, Placed, Unit
from game.logic.state.world import FIRST_PLACED_ID, World
from game.logic.systems.spawn import apply_growth, spawn_unit
from game.version import SEATS

_WALK_AHEAD_MM = 5000


class ViewWorld:
    """Give it the view of every tick."""

    def __init__(self, rules: Rules, first_view: Scene, team: int) -> None:
        setups = {it.seat: SeatSetup(it.hero, True, spell=it.spell) for it in first_view.heroes}
        self._world = create_world(rules, 0, [setups.get(seat) for seat in range(SEATS)])
        self._team = team

    def update(self, view: Scene) -> World:
        world, team = self._world, self._team
        world.tick, world.winner = view.tick, view.winner
        world.teams[team].vision = view.teams[team].vision
        world.teams[team].enemy_items = view.teams[team].enemy_items
        for hero, scene in zip(world.heroes, view.heroes, strict=True):
            self._update_hero(hero, scene, view)
        for unit in world.units.values():
            unit.seen_by = 0
        for seen in view.units:
            if seen.id < FIRST_PLACED_ID:
                self._update_unit(world.units.get(seen.id) or self._add_minion(seen), seen)
        self._update_placed(view)
        for minion in world.minions:
            if not minion.seen_by:
                del world.units[minion.id]
                world.grid.remove(minion)
        world.minions = [minion for minion in world.minions if minion.seen_by]
        # Bots dodge a missile as they do an area: by its line and its radius.
        world.missiles = [
            Missile(it.id, it.art, it.team, 0, it.x, it.y, (it.to_x, it.to_y), 0, it.start_tick)
            for it in view.effects
            if it.radius and it.team != team and it.shape not in (Shape.CONE, Shape.WALL)
        ]
        radii = {effect.id: effect.radius for effect in view.effects}
        for missile in world.missiles:
            missile.radius = radii[missile.id]
        self._apply_events(view)
        return world

    def _update_hero(self, hero: Hero, scene: HeroScene, view: Scene) -> None:
        if scene.level and (hero.level, hero.items) != (scene.level, list(scene.items)):
            hero.level, hero.items = scene.level, list(scene.items)
            refresh(self._world.rules, hero)
        hero.bot, hero.mana, hero.gold = scene.bot, scene.mana, scene.gold
        hero.alive, hero.respawn_tick = not scene.respawn_tick, scene.respawn_tick
        hero.step_mm, hero.route = scene.step_mm, scene.route
        if scene.abilities:
            hero.trinket, hero.item_counts = scene.trinket, list(scene.item_counts)
            hero.ranks = [ability.rank for ability in scene.abilities]
            hero.ready_ticks = [ability.ready_tick for ability in scene.abilities]
            hero.cooldown_ticks = [ability.cooldown_ticks for ability in scene.abilities]
            own = list(enumerate(scene.abilities[:OWN_SLOTS]))
            hero.full_ticks = [ability.full_tick for _, ability in own]
            hero.toggles = {slot: view.tick for slot, ability in own if ability.on}
            hero.recasts = [_recast(view, hero, slot, it) for slot, it in own if it.recast]
        hero.form = scene.form

    def _add_minion(self, seen: UnitScene) -> Minion:
        world, place = self._world, (seen.x, seen.y)
        lane = lane_map_of(world.rules.terrain).locate(seen.team, *place).lane
        own = {"lane": lane, "waypoint": 0, "phase": 0}
        world.next_id = seen.id
        minion = spawn_unit(world, Minion, UnitKind.MINION, seen.art, seen.team, place, **own)
        apply_growth(world, minion)
        world.minions.append(minion)
        return minion

    def _update_placed(self, view: Scene) -> None:
        """A view does not say which cast placed a unit, nor whose an enemy's is."""
        world = self._world
        for unit in world.placed:
            del world.units[unit.id]
        known = {it.unit: (hero.unit, it) for hero in view.heroes for it in hero.placed}
        world.placed = []
        for seen in view.units:
            if seen.id >= FIRST_PLACED_ID:
                owner, times = known.get(seen.id, (0, PlacedScene(seen.id, 0, 0, view.tick + 1)))
                unit = world.units[seen.id] = Placed(
                    id=seen.id,
                    kind=seen.kind,
                    key=seen.art,
                    team=seen.team,
                    x=seen.x,
                    y=seen.y,
                    radius=seen.radius,
                    attack_range=seen.attack_range,
                    owner=owner,
                    cast=Cast("", owner, 1, seen.x, seen.y),
                    step=0,
                    start_tick=times.start_tick,
                    armed_tick=times.armed_tick,
                    end_tick=times.end_tick,
                    stealthed=bool(seen.status & Status.STEALTHED),
                    true_sight_mm=0,
                )
                self._update_unit(unit, seen)
                world.placed.append(unit)

    def _update_unit(self, unit: Unit, seen: UnitScene) -> None:
        until = self._world.tick + 2
        unit.x, unit.y, unit.facing, unit.target = seen.x, seen.y, seen.facing, seen.target
        unit.health, unit.max_health, unit.seen_by = seen.health, seen.max_health, 1 << self._team
        # Whose marks they are is not shown, so each ally counts them as its own.
        allies = [it.id for it in self._world.heroes if it.team == self._team] if seen.marks else []
        unit.buffs = [Buff("", BuffKind.MARK, ally, 0, 0, seen.marks) for ally in allies]
        unit.alive = seen.action is not Action.DEAD
        unit.vulnerable = not seen.status & Status.INVULNERABLE.value
        if not isinstance(unit, Hero):
            return
        unit.attack_range = seen.attack_range
        unit.stunned_until = until if seen.status & Status.STUNNED else 0
        unit.rooted_until = until if seen.status & (Status.STUNNED | Status.ROOTED) else 0
        if seen.status & FORCED_ORDER:  # it takes no orders either
            unit.stunned_until = until
        # A view goes on showing an attack or a cast for a moment after it has struck.
        struck = seen.action in (Action.ATTACK, Action.CAST) and seen.strike_tick < until - 1
        unit.action = Action.IDLE if struck or seen.action is Action.RUN else seen.action
        if seen.action is Action.ATTACK:
            unit.attack_ready = seen.action_tick * SUBTICKS + unit.attack_period
        if unit.team != self._team and seen.action is Action.RUN:
            scale = _WALK_AHEAD_MM // max(abs(seen.facing[0]), abs(seen.facing[1]), 1)
            unit.route = ((seen.x + seen.facing[0] * scale, seen.y + seen.facing[1] * scale),)
        unit.order = Order.ATTACK if seen.target else Order.MOVE if unit.route else Order.IDLE
        unit.goal = unit.route[-1] if unit.route else (seen.x, seen.y)

    def _apply_events(self, view: Scene) -> None:
        world = self._world
        for event in view.events:
            if event.what in DAMAGE_EVENTS:
                source, target = world.hero(event.source), world.hero(event.target)
                for hero in filter(None, (source, target)):
                    hero.combat_tick = view.tick
                if source and target:
                    source.offence_tick, source.offence_victim = view.tick, target.id
            elif event.what in (EventKind.BOSS_SPAWN, EventKind.BOSS_KILL):
                for monster in world.monsters:
                    if monster.key == event.name:
                        monster.alive = event.what is EventKind.BOSS_SPAWN
                        wait_ticks = ticks(world.rules.monsters[monster.key].respawn_ms)
                        monster.respawn_tick = view.tick + wait_ticks


def _recast(view: Scene, hero: Hero, slot: int, state: AbilityScene) -> RecastWindow:
    anchors = [
        (it.x, it.y) for it in view.effects if (it.source, it.art) == (hero.id, state.recast)
    ]
    return RecastWindow(
        slot, state.recast, 0, 0, state.recast_end_tick, next(iter(anchors), (0, 0))
    )
