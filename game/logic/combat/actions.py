"""A unit does one thing at a time: it winds up an attack or a cast, is force-moved, or walks."""

from typing import Final

from game.logic.combat.lag_compensation import forget_position
from game.logic.map.pathfinding import plan_route
from game.logic.model.geometry import distance, toward, within
from game.logic.model.scene import Action, Point
from game.logic.state.structs import ForcedMove, Missile
from game.logic.state.units import SUBTICKS, Hero, Structure, Unit
from game.logic.state.world import World

_REPLAN_MM: Final = 500  # a goal that has moved less than this keeps its route
_APPROACH_GAP_MM: Final = 300  # beyond the ground that a structure makes solid


def begin(world: World, unit: Unit, action: Action, length_ticks: int, facing: Point) -> None:
    unit.action = action
    unit.action_tick = world.tick
    unit.strike_tick = world.tick + length_ticks
    if facing != (unit.x, unit.y):
        unit.facing = facing[0] - unit.x, facing[1] - unit.y


def finish(unit: Unit) -> None:
    unit.last_action, unit.action = unit.action, Action.IDLE


def interrupt(world: World, unit: Unit) -> None:
    """Cancel a wind-up, and refund its mana and cooldown."""
    if unit.action is Action.ATTACK:
        unit.attack_ready = world.tick * SUBTICKS
    elif isinstance(unit, Hero) and unit.cast is not None:
        ability = world.rules.abilities[unit.cast.key]
        unit.mana = min(unit.mana + ability.cost(unit.cast.rank), unit.max_mana)
        if ability.charges:
            unit.full_ticks[unit.slot] -= unit.cooldown_ticks[unit.slot]
        unit.ready_ticks[unit.slot] = world.tick
        unit.cast = None
    else:
        return
    unit.action = unit.last_action = Action.IDLE


def start_forced_move(world: World, unit: Unit, move: ForcedMove) -> None:
    interrupt(world, unit)
    length_ticks = distance((unit.x, unit.y), move.to) // move.step_mm if move.step_mm else 0
    begin(world, unit, Action.DASH, length_ticks, move.to)
    unit.forced_move = move
    unit.route = ()


def end_forced_move(world: World, unit: Unit) -> None:
    unit.x, unit.y = world.rules.terrain.nearest_open((unit.x, unit.y))
    world.grid.place(unit)
    unit.forced_move = None
    forget_position(world, unit)
    unit.action = unit.last_action = Action.IDLE


def head_for(world: World, unit: Unit, goal: Point) -> None:
    if not (unit.route and within(unit.heading, goal, _REPLAN_MM)):
        replan(world, unit, goal)


def replan(world: World, unit: Unit, goal: Point) -> None:
    unit.heading = goal
    unit.route = plan_route(world.rules.terrain, (unit.x, unit.y), goal)


def chase(world: World, unit: Unit, target: Unit) -> None:
    goal = target.x, target.y
    if isinstance(target, Structure):
        edge_mm = target.radius + world.rules.terrain.clearance_mm + _APPROACH_GAP_MM
        goal = toward(goal, (unit.x, unit.y), edge_mm)
    head_for(world, unit, goal)


def launch_missile(world: World, unit: Unit, art: str, to: Point, step_mm: int) -> Missile:
    """Add a missile at the unit's position. The caller fills in what it carries."""
    x, y = unit.x, unit.y
    missile = Missile(world.new_effect_id(), art, unit.team, unit.id, x, y, to, step_mm, world.tick)
    world.missiles.append(missile)
    return missile
