"""When to use the chosen spell, items' actives and potions. Each is known only by its data."""

from typing import Final

from game.logic.bots.bot import Bot, Orders, health_percent, mana_percent
from game.logic.bots.shopping import DRINK_HEALTH_PERCENT, DRINK_MANA_PERCENT, wants_potion
from game.logic.bots.travel import retreat_point
from game.logic.combat.casting import can_cast
from game.logic.combat.damage import ability_damage
from game.logic.combat.targeting import in_reach
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import toward
from game.logic.model.scene import Action
from game.logic.rules.abilities import Ability
from game.logic.rules.effects import Damage
from game.logic.state.bot_memory import Task
from game.logic.state.slots import ability_of
from game.logic.state.units import Hero, Monster, Unit

_ITEM: Final = Slot.ITEM.value
_SLOTS: Final = [Slot.SPELL.value, *range(_ITEM, Slot.TRINKET.value)]
_HURT_TICKS: Final = 20
_LONG_CONTROL_TICKS: Final = 10  # less is over before a cleanse would gain anything
_CLOSE_MM: Final = 3000
# The health under which each is worth its cooldown:
_HEAL_PERCENT: Final = 25
_SHIELD_PERCENT: Final = 55
_STASIS_PERCENT: Final = 25
_FLEE_PERCENT: Final = 45
_EXECUTE_PERCENT: Final = 30
_CHASE_PERCENT: Final = 45


def use_item_or_spell(bot: Bot) -> Orders | None:
    """It may also be asked while the bot is stunned, which a cleanse can end."""
    hero = bot.hero
    if hero.action is Action.RECALL or not (bot.foes or _may_need_one_alone(bot)):
        return None
    for slot in _SLOTS:
        if hero.ranks[slot] and hero.ready_ticks[slot] <= bot.tick:
            command = _use(bot, slot, ability_of(bot.rules, hero, slot))
            possible = command is not None and can_cast(bot.rules, hero, slot, bot.tick)
            if command is not None and possible and bot.chance(bot.level.cast_percent):
                return [command]
    return None


def _may_need_one_alone(bot: Bot) -> bool:
    """For a potion, or to finish a monster."""
    hero = bot.hero
    low = health_percent(hero) < DRINK_HEALTH_PERCENT or mana_percent(hero) < DRINK_MANA_PERCENT
    return low or isinstance(bot.perception.unit(hero.target), Monster)


def _use(bot: Bot, slot: int, ability: Ability) -> Command | None:
    """The cast that would help now, if any."""
    hero, role = bot.hero, ability.role
    if slot >= _ITEM and bot.rules.items[ability.key].stack and role in ("heal", "mana"):
        idle = hero.action is not Action.ATTACK and (bot.foes or bot.memory.task is not Task.HOME)
        return _at(slot, hero) if idle and wants_potion(bot.rules, hero, role) else None
    if role == "execute" and (monster := _monster_to_finish(bot, slot, ability)):
        return _at(slot, monster)
    if not bot.foes:
        return None
    if role in ("heal", "shield"):
        below = _HEAL_PERCENT if role == "heal" else _SHIELD_PERCENT
        near = [hero, *bot.friends(_reach_mm(ability))] if _reach_mm(ability) else [hero]
        needy = [ally for ally in near if _in_danger(bot, ally, below)]
        return _at(slot, min(needy, key=health_percent)) if needy else None
    if role in ("haste", "escape", "engage"):
        return _run(bot, slot, ability)
    if role in ("damage", "control", "execute"):
        return _strike(bot, slot, ability)
    return _at(slot, hero) if _needs_it_itself(bot, role) else None


def _needs_it_itself(bot: Bot, role: str) -> bool:
    hero = bot.hero
    if role != "buff" and not hero.vulnerable:  # it is safe already
        return False
    if role == "cleanse":
        forced_until = hero.forced_order.until if hero.forced_order is not None else 0
        held = max(hero.rooted_until, hero.silenced_until, forced_until) - bot.tick
        return held >= _LONG_CONTROL_TICKS and bot.tick - hero.combat_tick < _HURT_TICKS
    if role == "stasis":
        return _in_danger(bot, hero, _STASIS_PERCENT)
    return role == "buff" and _is_fighting(bot)


def _run(bot: Bot, slot: int, ability: Ability) -> Command | None:
    """Away from a chaser when it is hurt, or after a hurt enemy who is just out of reach."""
    hero = bot.hero
    if bot.memory.flee_until > bot.tick:
        if ability.role == "engage" or not _in_danger(bot, hero, _FLEE_PERCENT):
            return None
        x, y = toward(bot.here, retreat_point(bot), ability.range_mm)
        return Command(CommandKind.CAST, x, y, slot=slot)
    for foe in bot.foes:
        if foe.id == hero.target and health_percent(foe) < _CHASE_PERCENT:
            escaping = not in_reach(hero, foe, 500) and in_reach(hero, foe, _CLOSE_MM + 1000)
            if escaping and not bot.tower_over((foe.x, foe.y)):
                return _at(slot, foe if ability.moves_caster else hero)
    return None


def _strike(bot: Bot, slot: int, ability: Ability) -> Command | None:
    fleeing = ability.role == "control" and bot.memory.flee_until > bot.tick
    near = [foe for foe in bot.foes if foe.vulnerable and bot.is_within(foe, _reach_mm(ability))]
    if not near:
        return None
    weakest = min(near, key=health_percent)
    if ability.role == "execute":
        wanted = health_percent(weakest) < _EXECUTE_PERCENT
    else:
        wanted = fleeing or _is_fighting(bot)
    return _at(slot, weakest) if wanted else None


def _monster_to_finish(bot: Bot, slot: int, ability: Ability) -> Unit | None:
    """The one that it attacks, if the ability is made for monsters and would kill it."""
    hero = bot.hero
    monster = bot.perception.unit(hero.target) if hero.target else None
    if not (isinstance(monster, Monster) and bot.is_within(monster, _reach_mm(ability))):
        return None
    damage = 0
    for step in ability.steps:
        for effect in step.effects:
            if isinstance(effect, Damage) and effect.monster_bonus:
                damage += ability_damage(effect, hero, hero.ranks[slot], monster)
    boss = bot.rules.monsters[monster.key].boss  # which is worth it for the last point of health
    return monster if damage >= monster.health >= (0 if boss else damage // 3) else None


def _in_danger(bot: Bot, hero: Hero, below_percent: int) -> bool:
    return health_percent(hero) < below_percent and bot.tick - hero.combat_tick < _HURT_TICKS


def _is_fighting(bot: Bot) -> bool:
    return bot.memory.fight_until > bot.tick


def _reach_mm(ability: Ability) -> int:
    return ability.range_mm or ability.footprint[1]


def _at(slot: int, unit: Unit) -> Command:
    return Command(CommandKind.CAST, unit.x, unit.y, unit.id, slot)
