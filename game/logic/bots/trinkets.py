"""How a bot places a ward, and when it looks for the enemy's and destroys them."""

from typing import Final

from game.logic.bots.bot import Bot, Orders
from game.logic.combat.casting import can_cast
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import Point, within
from game.logic.model.scene import Action, UnitKind
from game.logic.state.slots import ability_of
from game.logic.state.units import Monster

_TRINKET: Final = Slot.TRINKET.value
_DETOUR_MM: Final = 7500


def ward_range_mm(bot: Bot) -> int:
    """How far away it could place a ward now; 0 if it cannot."""
    return ability_of(bot.rules, bot.hero, _TRINKET).range_mm if _is_ready(bot, "ward") else 0


def place_ward(bot: Bot, point: Point) -> Orders | None:
    range_mm = ward_range_mm(bot)
    if not (range_mm and within(bot.here, point, range_mm)):
        return None
    return [Command(CommandKind.CAST, *point, slot=_TRINKET)]


def clear_wards(bot: Bot) -> Orders | None:
    """With no enemy near. It looks where wards usually are: in bushes, and at a boss."""
    busy = bot.memory.urgent or bot.memory.flee_until > bot.tick
    if bot.foes or busy or bot.hero.action is Action.RECALL:
        return None
    for unit in bot.perception.placed():
        hostile = unit.team != bot.team and unit.kind is UnitKind.WARD
        if hostile and bot.is_within(unit, _DETOUR_MM) and not bot.tower_guarding(unit):
            return bot.attack(unit)
    if not _is_ready(bot, "true_sight"):
        return None
    target = bot.perception.unit(bot.hero.target)
    at_boss = isinstance(target, Monster) and bot.rules.monsters[target.key].boss
    if at_boss or bot.rules.terrain.bush_at(bot.x, bot.y):
        return [Command(CommandKind.CAST, slot=_TRINKET)]
    return None


def _is_ready(bot: Bot, role: str) -> bool:
    hero = bot.hero
    if hero.ready_ticks[_TRINKET] > bot.tick or ability_of(bot.rules, hero, _TRINKET).role != role:
        return False
    return can_cast(bot.rules, hero, _TRINKET, bot.tick)
