"""Where bots place wards: in the river's bushes, through which ganks come, and at a boss."""

from functools import lru_cache
from typing import Final

from game.logic.bots.bot import Bot, Orders
from game.logic.bots.trinkets import place_ward, ward_range_mm
from game.logic.combat.targeting import in_circle
from game.logic.map.terrain import Terrain
from game.logic.model.geometry import Point, within
from game.logic.model.scene import Action, UnitKind
from game.logic.state.bot_memory import Task

_DETOUR_MM: Final = 6000
_RIVER_DEPTH_MM: Final = 17_000  # as `depth_mm`: from further off, no bush is within a detour
_COVERED_MM: Final = 8000  # by a ward that is there already
_BOSS_TICKS: Final = 450  # a boss's place is worth a ward from this long before it appears


def ward(bot: Bot) -> Orders | None:
    """With nothing else near. Only a bot that roams leaves its way for it."""
    memory = bot.memory
    busy = bot.foes or memory.urgent or memory.task is Task.HOME or bot.hero.action is Action.RECALL
    off_river = abs(bot.x - bot.y) > _RIVER_DEPTH_MM and memory.task is not Task.BOSS
    if busy or off_river or not (range_mm := ward_range_mm(bot)):
        return None
    at_leisure = not bot.their_minions and memory.obey_until <= bot.tick and not bot.hero.target
    reach_mm = range_mm + _DETOUR_MM * (bot.level.roams and at_leisure)
    bosses = [boss.home for boss in bot.perception.bosses(_BOSS_TICKS)]
    for spot in bosses + _river_bushes(bot.rules.terrain):
        if within(bot.here, spot, reach_mm) and not _is_covered(bot, spot):
            return place_ward(bot, spot) or bot.move(spot)
    return None


def _is_covered(bot: Bot, spot: Point) -> bool:
    placed = in_circle(bot.perception.placed(), spot, _COVERED_MM)
    return any(unit.kind is UnitKind.WARD and unit.team == bot.team for unit in placed)


@lru_cache(maxsize=4)
def _river_bushes(terrain: Terrain) -> list[Point]:
    """The points of bushes on the river's axis, which are the same for both teams."""
    points = [point for bush in terrain.spec.bushes for point in bush.points]
    return [(x, y) for x, y in points if x == y and terrain.is_open(x, y)]
