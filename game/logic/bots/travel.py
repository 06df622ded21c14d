"""Long-distance movement: across the map, out of danger and home."""

from itertools import pairwise
from typing import Final

from game.logic.bots.bot import NEAR_MM, Bot, Orders
from game.logic.bots.lanes import depth_mm
from game.logic.bots.perception import Perception
from game.logic.combat.targeting import in_circle, nearest
from game.logic.map.pathfinding import plan_route
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import Point, approach, distance, segment_distance_sq, toward, within
from game.logic.model.scene import Action
from game.logic.state.structs import Order
from game.logic.state.units import Hero
from game.version import TICK_RATE

# A bot that is this short a walk from a ping answers it, and takes the shortest safe way.
CALLED_TICKS: Final = 16 * TICK_RATE
_RECALL_SAVES_MM: Final = 32_000  # a little more than a hero walks in the time of a recall
_PAST_RIVER_MM: Final = 9000  # as `depth_mm`: beyond this the enemy's outer towers begin
_CROSSING_MM: Final = 9000  # along a lane from the river: past that line, so no bot stops there
_SHORT_TRIP_MM: Final = 20_000
_CALLED_MM: Final = 60_000  # the least that counts as such a walk, however slowed it is
_MARGIN_MM: Final = 1200
_QUIET_TICKS: Final = 20
_CLEAR_MM: Final = 18_000  # of enemy heroes, to begin a recall
_STRIKE_MM: Final = 8000  # about the reach of an attack or a basic ability
_LAST_TICKS: Final = 10  # of a recall: running is no safer by then
_MINION_NOTICE_MM: Final = 11_000
_FALL_BACK_MM: Final = 12_000
_BREAK_AWAY_TICKS: Final = 20
_DITHER_TICKS: Final = 30
_SPOT_MM: Final = 2000
_BEHIND_TOWER_MM: Final = 3500


def travel(bot: Bot, goal: Point) -> Orders:
    """By recall if that is quicker, and otherwise by a way that passes no enemy tower."""
    fountain = bot.rules.terrain.fountains[bot.team]
    saving_mm = distance(bot.here, goal) - distance(fountain, goal)
    obeying = bot.memory.obey_until > bot.tick
    called = obeying and within(bot.here, goal, max(bot.hero.step_mm * CALLED_TICKS, _CALLED_MM))
    hero = bot.hero
    if called and hero.order is Order.MOVE and hero.route and within(hero.goal, goal, _SPOT_MM):
        return []
    if saving_mm > _RECALL_SAVES_MM and bot.rules.mode.recall:
        if hero.action is Action.RECALL:
            if not called or hero.strike_tick - bot.tick < TICK_RATE:
                return []
        elif not called and _is_undisturbed(bot):
            return [Command(CommandKind.CAST, slot=Slot.RECALL)]
    direct = called and not passes_tower(bot.perception, shortest_way(bot.perception, hero, goal))
    if called and not direct:
        bot.memory.detour_tick = bot.tick
    stop = goal if direct else _next_stop(bot, goal)
    turns_round = (stop[0] - hero.x) * hero.facing[0] + (stop[1] - hero.y) * hero.facing[1] < 0
    dithers = turns_round and hero.route and bot.tick < bot.memory.steady_until
    return [] if dithers else bot.move(stop)


def shortest_way(perception: Perception, hero: Hero, goal: Point) -> list[Point]:
    """From where the hero stands."""
    here = hero.x, hero.y
    return [here, *plan_route(perception.rules.terrain, here, goal)]


def passes_tower(perception: Perception, way: list[Point]) -> bool:
    """Whether it leads through the range of an enemy structure, other than one at its end."""
    for tower in perception.structures(1 - perception.team):
        place, reach_mm = (tower.x, tower.y), tower.attack_range + tower.radius + _MARGIN_MM
        passed = any(segment_distance_sq(place, a, b) < reach_mm**2 for a, b in pairwise(way))
        if passed and not within(way[-1], place, reach_mm):
            return True
    return False


def blocks_way(foes: list[Hero], start: Point, goal: Point) -> bool:
    """Whether there are several, and one of them is nearer to the goal."""
    return len(foes) > 1 and bool(in_circle(foes, goal, distance(start, goal)))


def healing_point(bot: Bot) -> Point:
    """Its spawn point, or nearer to the fountain if that would not heal it there."""
    terrain, reach_mm = bot.rules.terrain, bot.rules.towers.fountain_heal_mm * 3 // 4
    return approach(terrain.fountains[bot.team], terrain.spawn_points[bot.hero.seat], reach_mm)


def retreat_point(bot: Bot) -> Point:
    """Where to run: back down the lane, behind the nearest tower, or home if that is no shelter."""
    team, fountain = bot.team, bot.rules.terrain.fountains[bot.team]
    lane, along_mm, in_lane = bot.lanes.locate(team, *bot.here)
    if in_lane:
        behind_mm = along_mm - _FALL_BACK_MM
        x, y = bot.lanes.point(team, lane, behind_mm)
        return (x + bot.memory.drift_mm, y + bot.memory.drift_mm) if behind_mm > 0 else fountain
    towers = in_circle(bot.perception.structures(team), fountain, distance(bot.here, fountain))
    tower = nearest(towers, *bot.here)
    goal = toward((tower.x, tower.y), fountain, _BEHIND_TOWER_MM) if tower else fountain
    return _next_stop(bot, goal)


def break_away(bot: Bot) -> Orders:
    """Make for safety, and keep to that for long enough to get somewhere."""
    bot.memory.flee_until = bot.tick + _BREAK_AWAY_TICKS
    return bot.move(retreat_point(bot))


def is_dithering(bot: Bot) -> bool:
    """Whether two behaviours that undo each other have kept it walking on the spot."""
    hero, memory = bot.hero, bot.memory
    walking = hero.route and not hero.action and hero.rooted_until <= bot.tick
    if not walking or not within(bot.here, memory.anchor, _SPOT_MM):
        memory.anchor, memory.anchor_tick = bot.here, bot.tick
    return bot.tick - memory.anchor_tick >= _DITHER_TICKS


def can_finish_recall(bot: Bot) -> bool:
    """Whether it is recalling, and no enemy hero is about to break that."""
    if bot.hero.action is not Action.RECALL:
        return False
    left_ticks = bot.hero.strike_tick - bot.tick
    return left_ticks < _LAST_TICKS or not any(
        bot.is_within(foe, _STRIKE_MM + (foe.step_mm * left_ticks if _comes(bot, foe) else 0))
        for foe in bot.foes
    )


def _comes(bot: Bot, foe: Hero) -> bool:
    return bool(foe.route) and not bot.sees_back_of(foe)


def _is_undisturbed(bot: Bot) -> bool:
    clear_mm = NEAR_MM if bot.memory.urgent else _CLEAR_MM
    return (
        not in_circle(bot.perception.enemies, bot.here, clear_mm)
        and (bot.memory.urgent or bot.tick - bot.memory.met_tick > _QUIET_TICKS)
        and bot.tick - bot.hero.combat_tick > _QUIET_TICKS
        and bot.tower_over(bot.here, 1500) is None
        and all(bot.away_mm(minion) > _MINION_NOTICE_MM for minion in bot.their_minions)
    )


def _next_stop(bot: Bot, goal: Point) -> Point:
    """The enemy's half is entered and left along the lane that is being pushed."""
    team, lanes = bot.team, bot.lanes
    inside = depth_mm(team, bot.here) > _PAST_RIVER_MM
    entering = depth_mm(team, goal) > _PAST_RIVER_MM
    if not (inside or entering) or within(bot.here, goal, _SHORT_TRIP_MM):
        return goal
    spot, target = lanes.locate(team, *bot.here), lanes.locate(team, *goal)
    if not inside:
        return lanes.point(team, target.lane, lanes.river_mm(target.lane) + _CROSSING_MM)
    if spot.lane == target.lane:
        return goal
    if spot.in_lane:
        return lanes.point(team, spot.lane, lanes.river_mm(spot.lane))
    on_river_mm = (bot.here[0] + bot.here[1]) // 2
    return on_river_mm, on_river_mm
