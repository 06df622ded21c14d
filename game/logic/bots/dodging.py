"""Stepping out of skillshots and marked ground."""

from typing import Final

from game.logic.bots.bot import Bot, Orders
from game.logic.bots.perception import Hazard
from game.logic.model.geometry import Point, nearest_on_segment, toward, within
from game.logic.rules.values import ticks
from game.version import TEAM_SIZE

_MARGIN_MM: Final = 1000


def dodge(bot: Bot) -> Orders | None:
    for hazard in bot.perception.hazards():
        closest = nearest_on_segment(bot.here, hazard.start, hazard.end)
        reach_mm = hazard.radius_mm + bot.hero.radius
        entering_mm = _MARGIN_MM if bot.hero.route else 0  # so that it does not walk back in
        if within(bot.here, closest, reach_mm + entering_mm) and _notices(bot, hazard):
            for side_mm in (reach_mm + _MARGIN_MM, -reach_mm - _MARGIN_MM):
                spot = toward(closest, _way_out(bot, hazard, closest), side_mm)
                if bot.rules.terrain.is_open(*spot) and bot.tower_over(spot) is None:
                    return bot.move(spot)
    return None


def _notices(bot: Bot, hazard: Hazard) -> bool:
    """The same answer in every decision, or a bot would get several tries at one shot."""
    luck = (hazard.id * 61 + bot.hero.seat % TEAM_SIZE * 37) % 100
    age_ticks = bot.tick - hazard.start_tick
    return age_ticks >= ticks(bot.level.reaction_ms) and luck < bot.level.dodge_percent


def _way_out(bot: Bot, hazard: Hazard, closest: Point) -> Point:
    """Outward; from the very middle, across the line or else toward home."""
    if not within(bot.here, closest, 50):
        return bot.here
    (ax, ay), (bx, by) = hazard.start, hazard.end
    if (ax, ay) == (bx, by):
        return bot.rules.terrain.fountains[bot.team]
    turn = 1 if bot.team else -1  # the mirror swaps left and right
    return closest[0] + turn * (by - ay), closest[1] - turn * (bx - ax)
