"""What a hero does about its standing order."""

from game.logic.combat.actions import chase, head_for
from game.logic.combat.attacks import strike, swing
from game.logic.combat.buffs import is_stealthed
from game.logic.combat.casting import release, run_queued_cast
from game.logic.combat.targeting import can_target, enemies_near, in_reach, nearest
from game.logic.model.geometry import within
from game.logic.model.scene import NEUTRAL
from game.logic.state.units import Hero, Order, Unit
from game.logic.state.world import World

_SCAN_TICKS = 3
LUNGE_MM = 1500  # how far beyond its reach an attack-move looks for a target
_CAMP_MM = 3000  # an attack-move wakes only monsters that are this near to its goal


def drive_heroes(world: World) -> None:
    tick = world.tick
    for hero in world.heroes:
        if not hero.alive:
            continue
        if hero.action and hero.strike_tick <= tick and hero.flight is None:
            if hero.cast is None:
                strike(world, hero)
            else:
                release(world, hero, hero.cast)
        if hero.action or (hero.wish is not None and run_queued_cast(world, hero, hero.wish)):
            continue
        if hero.stunned_until <= tick:
            _follow_order(world, hero)


def find_target(world: World, hero: Hero) -> Unit | None:
    """For an attack-move."""
    reach_mm = hero.attack_range + hero.radius + LUNGE_MM
    near = enemies_near(world, hero.team, hero.x, hero.y, reach_mm)
    near += [
        monster
        for monster in world.grid.near(NEUTRAL, hero.x, hero.y, reach_mm)
        if can_target(hero.team, monster)
        and (monster.target or within((monster.x, monster.y), hero.goal, _CAMP_MM))
    ]
    return nearest(near, hero.x, hero.y)


def _follow_order(world: World, hero: Hero) -> None:
    order = hero.order
    if order is Order.MOVE:
        _walk_on(world, hero)
    elif order is not Order.HOLD:
        target = _keep_target(world, hero)
        if target is None and world.tick % _SCAN_TICKS == 0:
            target = (
                find_target(world, hero) if order is Order.ATTACK_MOVE else _bystander(world, hero)
            )
        hero.target = target.id if target else 0
        if target is None:
            if order is Order.ATTACK_MOVE:
                _walk_on(world, hero)
        elif in_reach(hero, target):
            swing(world, hero, target)
        else:
            chase(world, hero, target)


def _walk_on(world: World, hero: Hero) -> None:
    """A dash, a hook or a fight may have taken the route away."""
    if not hero.route or hero.heading != hero.goal:
        hero.route = ()
        head_for(world, hero, hero.goal)
        if not hero.route:
            hero.order = Order.IDLE


def _keep_target(world: World, hero: Hero) -> Unit | None:
    target = world.units.get(hero.target)
    if target is not None and can_target(hero.team, target):
        if hero.order is Order.ATTACK:
            return target
        if in_reach(hero, target, LUNGE_MM if hero.order is Order.ATTACK_MOVE else 0):
            return target
    if hero.order is Order.ATTACK:
        hero.order = Order.IDLE
        if target is None or not target.alive:  # else it walks on to where it last saw it
            hero.route = ()
    return None


def _bystander(world: World, hero: Hero) -> Unit | None:
    """An idle hero attacks what is in reach, unless that would give it away."""
    if hero.route or is_stealthed(hero) or world.rules.terrain.bush_at(hero.x, hero.y):
        return None
    near = enemies_near(world, hero.team, hero.x, hero.y, hero.attack_range + hero.radius)
    return nearest(near, hero.x, hero.y)
