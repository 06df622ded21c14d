"""Where a bot puts a summon, a trap or a wall."""

from typing import Final

from game.logic.bots.bot import Bot, health_percent
from game.logic.model.geometry import Point, approach, distance, toward, within
from game.logic.model.scene import UnitKind
from game.logic.rules.abilities import Ability, Area, Trap
from game.logic.state.units import Unit

_SUMMON_RUN_MM: Final = 3000  # how far beyond the ability's range a summon is sent to run
_BEHIND_MM: Final = 1200
_BETWEEN_MM: Final = 2500


def summon_spot(bot: Bot, ability: Ability, target: Unit) -> Point | None:
    if not bot.is_within(target, ability.range_mm + _SUMMON_RUN_MM):
        return None
    return approach(bot.here, (target.x, target.y), ability.range_mm)


def wall_spot(bot: Bot, ability: Ability, target: Unit, lead: Point) -> Point | None:
    """Behind a weaker enemy, to cut off its retreat. Under a stronger one, to hurt it."""
    weaker = health_percent(target) <= health_percent(bot.hero)
    away_mm = distance(bot.here, lead) + (_BEHIND_MM if weaker else 0)
    return toward(bot.here, lead, away_mm) if away_mm <= ability.range_mm else None


def escape_spot(bot: Bot, ability: Ability, chaser: Unit) -> Point | None:
    """A trap goes at the bot's feet, and a wall between the two while there is room for it."""
    if ability.role == "trap":
        return bot.here
    if ability.role == "wall" and not bot.is_within(chaser, _BETWEEN_MM):
        return toward(bot.here, (chaser.x, chaser.y), min(bot.away_mm(chaser) // 3, _BETWEEN_MM))
    return None


def has_spare_trap(bot: Bot, ability: Ability) -> bool:
    """Whether it can set one without ending another."""
    step = ability.steps[0]
    own = [it for it in bot.perception.placed() if it.owner == bot.hero.id]
    return isinstance(step, Trap) and sum(it.key == step.unit for it in own) < step.at_most


def summons_reach(bot: Bot, ability: Ability, target: Unit) -> bool:
    """Whether an area around each of its summons would hit the target."""
    return any(
        within((unit.x, unit.y), (target.x, target.y), step.radius_mm)
        for step in ability.steps
        if isinstance(step, Area) and step.at == "summons"
        for unit in bot.perception.placed()
        if unit.owner == bot.hero.id and unit.kind is UnitKind.SUMMON
    )
