"""When to use toggles, recasts, charges, marks, taunts and a second form. `spells` asks these."""

from typing import Final

from game.logic.bots.bot import Bot, health_percent, mana_percent
from game.logic.combat.cast_rules import charges_left
from game.logic.combat.marks import marks_on
from game.logic.combat.recasts import open_recast
from game.logic.combat.targeting import in_reach
from game.logic.model.geometry import distance, within
from game.logic.rules.abilities import Ability
from game.logic.rules.effects import Detonate, Taunt
from game.logic.state.units import Monster, Unit

_ON_MANA_PERCENT: Final = 45  # outside a fight, a toggle goes on with this much,
_OFF_MANA_PERCENT: Final = 30  # and off again at this
_FIGHT_MANA_PERCENT: Final = 15
_HURT_PERCENT: Final = 65
_MENDED_PERCENT: Final = 85
_LINGER_MM: Final = 1200  # a toggle that is on stays on for an enemy this far outside it
_ENOUGH_MARKS: Final = 3
_ANCHOR_MISS_MM: Final = 2500  # from the anchor to the target
_FORM_ENGAGE_MM: Final = 6500


def wants_toggle_on(bot: Bot, slot: int, ability: Ability) -> bool:
    """It asks less of staying on than of going on, so that the bot does not switch to and fro."""
    hero, radius_mm = bot.hero, ability.footprint[1]
    on = slot in hero.toggles
    spare = mana_percent(hero) >= (_OFF_MANA_PERCENT if on else _ON_MANA_PERCENT)
    enough = spare or (bool(bot.foes) and mana_percent(hero) >= _FIGHT_MANA_PERCENT * (2 - on))
    if ability.role in ("heal", "shield"):
        limit = _MENDED_PERCENT if on else _HURT_PERCENT
        hurt = any(health_percent(it) < limit for it in [hero, *bot.friends(radius_mm)])
        return enough and hurt
    reach_mm = (radius_mm or hero.attack_range) + _LINGER_MM * on
    if any(foe.vulnerable and bot.is_within(foe, reach_mm + foe.radius) for foe in bot.foes):
        return enough and bot.tower_over(bot.here) is None
    target = bot.perception.unit(hero.target)
    camp = isinstance(target, Monster) and bot.is_within(target, reach_mm)
    wave = sum([bot.is_within(minion, reach_mm) for minion in bot.their_minions]) >= 3 - on
    return spare and (camp or wave)


def anchor_reaches(bot: Bot, slot: int, target: Unit) -> bool:
    """Whether leaping to the anchor would bring the bot to its target."""
    window = open_recast(bot.hero, slot)
    return window is not None and within(window.anchor, (target.x, target.y), _ANCHOR_MISS_MM)


def anchor_escapes(bot: Bot, slot: int, chaser: Unit) -> bool:
    window = open_recast(bot.hero, slot)
    gap_mm = 0 if window is None else distance(window.anchor, (chaser.x, chaser.y))
    return gap_mm > bot.away_mm(chaser) + _ANCHOR_MISS_MM


def awaits_marks(bot: Bot, ability: Ability, target: Unit) -> bool:
    """Marks are worth more later, while there are few and the bot can add to them."""
    if not any(isinstance(it, Detonate) for step in ability.steps for it in step.effects):
        return False
    marks = marks_on(target, bot.hero)
    return marks < _ENOUGH_MARKS and (marks == 0 or in_reach(bot.hero, target))


def is_last_charge(bot: Bot, slot: int, ability: Ability) -> bool:
    if ability.charges < 2:
        return False
    hero = bot.hero
    return charges_left(ability, hero.full_ticks[slot], hero.cooldown_ticks[slot], bot.tick) == 1


def starts_fight(ability: Ability) -> bool:
    """Such an ability is no way to harass or to get away."""
    taunts = any(isinstance(it, Taunt) for step in ability.steps for it in step.effects)
    return taunts or ability.transform is not None


def wants_form(bot: Bot, target: Unit) -> bool:
    """Only the second, and while it is healthy enough to close in."""
    healthy = health_percent(bot.hero) > 40
    return not bot.hero.form and healthy and bot.is_within(target, _FORM_ENGAGE_MM)
