"""A monster sleeps until it is hurt, fights near its camp, and goes home healed when left."""

from game.logic.combat.actions import head_for, interrupt
from game.logic.combat.attacks import attack_or_chase, finish_attack
from game.logic.combat.forced_orders import follow_forced_order
from game.logic.combat.targeting import in_circle, nearest
from game.logic.model.scene import Action, EventKind
from game.logic.rules.values import ticks
from game.logic.state.stats import refresh
from game.logic.state.units import Monster
from game.logic.state.world import World
from game.logic.systems.spawn import apply_growth


def drive_monsters(world: World) -> None:
    tick = world.tick
    for monster in world.monsters:
        if not monster.alive:
            if monster.respawn_tick <= tick:
                _respawn(world, monster)
        elif monster.action:
            if monster.strike_tick <= tick and monster.forced_move is None:
                finish_attack(world, monster)
        elif monster.forced_order is not None:
            follow_forced_order(world, monster, monster.forced_order)
        elif not monster.vulnerable:
            head_for(world, monster, monster.home)
            monster.vulnerable = not monster.route
        elif monster.target and monster.stunned_until <= tick:
            _fight(world, monster)


def _respawn(world: World, monster: Monster) -> None:
    monster.alive, monster.action = True, Action.IDLE
    monster.x, monster.y = monster.home
    world.grid.place(monster)
    apply_growth(world, monster)
    if world.rules.monsters[monster.key].boss:
        world.announce(EventKind.BOSS_SPAWN, target=monster.id, name=monster.key)


def _fight(world: World, monster: Monster) -> None:
    """It turns on the nearest targetable hero who fights within its leash, or waits for one."""
    leash_mm = world.rules.monsters[monster.key].leash_mm
    since = world.tick - ticks(world.rules.combat.calm_ms)
    fighters = [hero for hero in world.heroes if hero.combat_tick > since and hero.alive]
    fighters = in_circle(fighters, monster.home, leash_mm)
    hero = nearest([hero for hero in fighters if hero.vulnerable], monster.x, monster.y)
    if not fighters:
        _reset(world, monster)
    elif hero is None:
        monster.route = ()
    else:
        monster.target = hero.id
        attack_or_chase(world, monster, hero)


def _reset(world: World, monster: Monster) -> None:
    interrupt(world, monster)
    monster.target, monster.buffs, monster.vulnerable = 0, [], False
    monster.health = monster.max_health
    refresh(world.rules, monster)
    head_for(world, monster, monster.home)
