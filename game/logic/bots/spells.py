"""When and where to cast. An ability is known only by its data: its role, aim and steps."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final

from game.logic.bots.bot import Bot, Orders, health_percent, mana_percent
from game.logic.bots.mechanics import (
    anchor_escapes,
    anchor_reaches,
    awaits_marks,
    is_last_charge,
    starts_fight,
    wants_form,
    wants_toggle_on,
)
from game.logic.bots.placing import (
    escape_spot,
    has_spare_trap,
    summon_spot,
    summons_reach,
    wall_spot,
)
from game.logic.combat.casting import can_cast
from game.logic.combat.damage import ability_damage
from game.logic.combat.targeting import in_circle, in_reach
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.geometry import Point, distance, segment_distance_sq, toward
from game.logic.model.scene import Action
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Area, Dash, Recast, Skillshot
from game.logic.rules.effects import Damage
from game.logic.state.slots import ability_of
from game.logic.state.units import Hero, Monster, Unit

_KIT: Final = [Slot.R, Slot.Q, Slot.W, Slot.E]  # in the order of preference
_HARMFUL: Final = ("damage", "control", "execute", "engage", "summon", "trap")
_MAX_LEAD_TICKS: Final = 12  # nobody walks straight for longer with a shot on its way
_LONGEST_SHOT_MM: Final = 16_000
_POKE_MANA_PERCENT: Final = 35
_FARM_MANA_PERCENT: Final = 55
_HEAL_PERCENT: Final = 70
_HURT_TICKS: Final = 20
_ENOUGH_FRIENDS: Final = 3  # to kill a lone enemy without an ultimate
_CLOSE_MM: Final = 3000


def cast_in_fight(bot: Bot, target: Hero) -> Orders | None:
    for slot, ability in _ready(bot):
        useful = _is_worth_it(bot, slot, ability, target)
        if useful and (orders := _aim(bot, slot, ability, target)):
            return orders
    return None


def cast_to_harass(bot: Bot, target: Hero) -> Orders | None:
    """Without moving, and keeping the ultimate and some mana unless this can kill."""
    for slot, ability in _ready(bot):
        if ability.role in _HARMFUL and not (ability.moves_caster or starts_fight(ability)):
            cheap = slot != Slot.R and mana_percent(bot.hero) >= _POKE_MANA_PERCENT
            cheap = cheap and not awaits_marks(bot, ability, target)
            useful = cheap or _kills(bot, slot, target)
            if useful and (orders := _aim(bot, slot, ability, target)):
                return orders
    return None


def cast_to_farm(bot: Bot, target: Unit, crowd: Sequence[Unit]) -> Orders | None:
    """On a monster, or on minions when it would hit several."""
    is_monster = isinstance(target, Monster)
    if mana_percent(bot.hero) < (_POKE_MANA_PERCENT if is_monster else _FARM_MANA_PERCENT):
        return None
    if not is_monster and len(in_circle(crowd, (target.x, target.y), _CLOSE_MM)) < 3:
        return None
    for slot, ability in _ready(bot):
        useful = ability.role == "damage" or (is_monster and ability.role in ("buff", "control"))
        # An enemy hero comes to its minions, and may then step on a trap.
        useful |= ability.role == "summon" or (not is_monster and has_spare_trap(bot, ability))
        useful &= not is_last_charge(bot, slot, ability)
        if useful and slot != Slot.R and (orders := _aim(bot, slot, ability, target)):
            return orders
    return None


def cast_to_escape(bot: Bot, chaser: Hero, retreat_point: Point) -> Orders | None:
    hero, away_mm = bot.hero, bot.away_mm(chaser)
    if away_mm > chaser.attack_range + _CLOSE_MM:
        return None
    for slot, ability in _ready(bot):
        if (slot == Slot.R and not isinstance(ability, Recast)) or starts_fight(ability):
            continue
        if ability.aim == "anchor":
            if anchor_escapes(bot, slot, chaser):
                return [Command(CommandKind.CAST, slot=slot)]
            continue
        if ability.role == "escape" or (ability.moves_caster and ability.aim != "unit"):
            return _leap(bot, slot, ability, retreat_point)
        if spot := escape_spot(bot, ability, chaser):
            return [Command(CommandKind.CAST, *spot, slot=slot)]
        if ability.role == "control" and (orders := _aim(bot, slot, ability, chaser)):
            return orders
    desperate = health_percent(hero) < 20 and bot.tick - hero.combat_tick < _HURT_TICKS
    can_blink = desperate and can_cast(bot.rules, hero, Slot.BLINK, bot.tick)
    if can_blink and bot.chance(bot.level.cast_percent):
        return _leap(bot, Slot.BLINK, ability_of(bot.rules, hero, Slot.BLINK), retreat_point)
    return None


def cast_to_protect(bot: Bot) -> Orders | None:
    """Heals and shields, for whoever in reach needs one most. It also switches toggles."""
    hero = bot.hero
    for slot in _protecting_slots(bot.rules, hero.key):
        ability = ability_of(bot.rules, hero, slot)
        if ability.toggle_ms:
            wrong = wants_toggle_on(bot, slot, ability) != (slot in hero.toggles)
            if wrong and can_cast(bot.rules, hero, slot, bot.tick):
                return [Command(CommandKind.CAST, slot=slot)]
        elif ability.role in ("heal", "shield") and hero.ready_ticks[slot] <= bot.tick:
            if not (bot.foes or (ability.role == "heal" and slot != Slot.R)):
                continue  # with no enemy near, only a basic heal is of use
            reach_mm = ability.range_mm or ability.footprint[1]
            near = [hero, *bot.friends(reach_mm)]
            needy = [one for one in near if _needs(bot, slot, ability, one)]
            can_help = needy and can_cast(bot.rules, hero, slot, bot.tick)
            if can_help and bot.chance(bot.level.cast_percent):
                ally = min(needy, key=health_percent)
                return [Command(CommandKind.CAST, ally.x, ally.y, ally.id, slot)]
    return None


@lru_cache(maxsize=64)
def _protecting_slots(rules: Rules, hero_key: str) -> list[Slot]:
    """Those that can hold a heal, a shield or a toggle. Most heroes have none."""
    abilities = [(rules.abilities[key], slot) for key, slot in rules.own_slots[hero_key].items()]
    slots = [slot for it, slot in abilities if it.toggle_ms or it.role in ("heal", "shield")]
    return [slot for slot in _KIT if slot in slots]


def _needs(bot: Bot, slot: Slot, ability: Ability, ally: Hero) -> bool:
    health = health_percent(ally)
    threatened = bool(bot.foes) and bot.tick - ally.combat_tick < _HURT_TICKS
    if not threatened and health >= _HEAL_PERCENT:
        return False
    if slot == Slot.R:
        return threatened and health < 50
    if ability.role == "shield":
        return threatened and any(foe.target == ally.id or health < 60 for foe in bot.foes)
    return health < _HEAL_PERCENT and (threatened or mana_percent(bot.hero) >= _POKE_MANA_PERCENT)


def _ready(bot: Bot) -> Iterator[tuple[Slot, Ability]]:
    hero = bot.hero
    if hero.action is not Action.ATTACK and bot.chance(bot.level.cast_percent):
        for slot in _KIT:
            if hero.ready_ticks[slot] <= bot.tick and can_cast(bot.rules, hero, slot, bot.tick):
                ability = ability_of(bot.rules, hero, slot)
                if not ability.toggle_ms:
                    yield slot, ability


def _kills(bot: Bot, slot: Slot, target: Unit) -> bool:
    """Whether the ability would kill the target if every step and pulse hit."""
    hero, rank = bot.hero, bot.hero.ranks[slot]
    return target.health <= sum(
        ability_damage(effect, hero, rank, target) * (step.pulses if isinstance(step, Area) else 1)
        for step in ability_of(bot.rules, hero, slot).steps
        for effect in step.effects
        if isinstance(effect, Damage)
    )


def _is_worth_it(bot: Bot, slot: Slot, ability: Ability, target: Hero) -> bool:
    if ability.role == "execute":
        return _kills(bot, slot, target) or health_percent(target) < 35
    if awaits_marks(bot, ability, target):
        return _kills(bot, slot, target)
    if ability.moves_caster and is_last_charge(bot, slot, ability):  # it is kept to get away
        return health_percent(target) < 35 or not in_reach(bot.hero, target, _CLOSE_MM // 2)
    if ability.role == "escape":  # on the attack, it serves to catch someone who is nearly dead
        forward = not _goes_backward(ability) and not in_reach(bot.hero, target)
        return forward and (health_percent(target) < 35 or not ability.moves_caster)
    if slot == Slot.R and ability.role in _HARMFUL and not isinstance(ability, Recast):
        if len(bot.foes) == 1 and len(bot.friends()) >= _ENOUGH_FRIENDS:
            return False
        crowded = len(in_circle(bot.foes, (target.x, target.y), 4500)) > 1
        return crowded or health_percent(target) < 75
    return ability.role in _HARMFUL or ability.role in ("buff", "wall")


def _aim(bot: Bot, slot: Slot, ability: Ability, target: Unit) -> Orders | None:
    away_mm = bot.away_mm(target)
    radius_mm = ability.footprint[1]
    if not target.vulnerable:
        return None
    if ability.transform or ability.aim == "anchor":
        wanted = wants_form(bot, target) if ability.transform else anchor_reaches(bot, slot, target)
        return [Command(CommandKind.CAST, slot=slot)] if wanted else None
    if ability.aim in ("self", "ally"):
        reach_mm = radius_mm or bot.reach_mm(target) + 1000
        wanted = away_mm <= reach_mm or ability.role == "escape"
        wanted = wanted or summons_reach(bot, ability, target)
        return [Command(CommandKind.CAST, slot=slot)] if wanted else None
    reach_mm = min(ability.range_mm, _LONGEST_SHOT_MM)
    if ability.aim == "unit":
        in_range = away_mm <= reach_mm + target.radius
        return [Command(CommandKind.CAST, target=target.id, slot=slot)] if in_range else None
    if ability.role in ("summon", "wall"):
        return _place(bot, slot, ability, target)
    if ability.role == "escape":
        reach_mm += bot.reach_mm(target)
    if away_mm > reach_mm + radius_mm:
        return None
    spot = _lead(bot, target, ability.ticks_to_land(away_mm))
    if distance(bot.here, spot) > reach_mm + (radius_mm // 2 if ability.aim == "point" else 0):
        return None
    if ability.moves_caster and not bot.rules.terrain.clear_line(bot.here, spot):
        return None
    if isinstance(target, Hero) and _is_blocked(bot, ability, spot):
        return None
    return [Command(CommandKind.CAST, *spot, slot=slot)]


def _place(bot: Bot, slot: Slot, ability: Ability, target: Unit) -> Orders | None:
    if ability.role == "wall":
        spot = wall_spot(bot, ability, target, _lead(bot, target, ability.ticks_to_land(0)))
    else:
        spot = summon_spot(bot, ability, target)
    return [Command(CommandKind.CAST, *spot, slot=slot)] if spot else None


def _lead(bot: Bot, target: Unit, flight_ticks: int) -> Point:
    """Where the target will be if it keeps walking, as well as this bot can tell."""
    x, y = target.x, target.y
    if target.route and not target.action and target.rooted_until <= bot.tick:
        walk_mm = target.step_mm * min(flight_ticks, _MAX_LEAD_TICKS)
        lead_mm = walk_mm * bot.level.lead_percent // 100
        x, y = toward((x, y), (x + target.facing[0], y + target.facing[1]), lead_mm)
    error_mm = bot.level.aim_error_mm
    return x + bot.memory.spread(error_mm), y + bot.memory.spread(error_mm)


def _is_blocked(bot: Bot, ability: Ability, spot: Point) -> bool:
    """Whether a minion would take the shot."""
    shot = ability.steps[0]
    if not isinstance(shot, Skillshot) or shot.pierce or shot.heroes_only:
        return False
    return any(
        segment_distance_sq((minion.x, minion.y), bot.here, spot)
        < (shot.radius_mm + minion.radius) ** 2
        for minion in bot.their_minions
    )


def _goes_backward(ability: Ability) -> bool:
    return any(isinstance(step, Dash) and step.backward for step in ability.steps)


def _leap(bot: Bot, slot: Slot, ability: Ability, goal: Point) -> Orders:
    length_mm = -ability.range_mm if _goes_backward(ability) else ability.range_mm
    return [Command(CommandKind.CAST, *toward(bot.here, goal, length_mm), slot=slot)]
