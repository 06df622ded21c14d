"""Values derived from a unit's level, items, buffs and crowd control."""

from typing import Final

from msgspec.structs import replace

from game.logic.model.scene import Status
from game.logic.rules import Rules
from game.logic.rules.values import Stats, total
from game.logic.state.structs import BuffKind
from game.logic.state.units import SUBTICKS, Hero, Unit
from game.version import TICK_RATE

MAX_TENACITY_PERCENT: Final = 75
_STEALTH: Final = BuffKind.STEALTH
_UNTARGETABLE: Final = BuffKind.UNTARGETABLE


def attack_period(period_ms: int, faster_percent: int = 0) -> int:
    return max(period_ms * TICK_RATE * SUBTICKS // 1000 * 100 // (100 + faster_percent), SUBTICKS)


def refresh(rules: Rules, unit: Unit) -> None:
    """Recompute the derived fields. Call it whenever the level, items or buffs change.

    It never adds health or mana, or buying and selling an item would heal.
    """
    if isinstance(unit, Hero):
        _refresh_hero(rules, unit)
    refresh_speed(rules, unit)


def refresh_speed(rules: Rules, unit: Unit) -> None:
    """All of `refresh` that a buff other than a boost can affect."""
    if isinstance(unit, Hero):
        refresh_targetable(unit)
        speed_mm_s = unit.stats.speed_mm_s * (100 + unit.stats.speed_percent) // 100
    else:
        speed_mm_s = rules.unit_specs[unit.key].speed_mm_s
    slow = 0
    for buff in unit.buffs:
        if buff.kind is BuffKind.SLOW:
            slow = max(slow, buff.amount)
    unit.step_mm = speed_mm_s * (100 - slow) // (100 * TICK_RATE)


def refresh_targetable(hero: Hero) -> None:
    hero.vulnerable = not any(buff.kind is _UNTARGETABLE for buff in hero.buffs)


def refresh_and_fill(rules: Rules, unit: Unit) -> None:
    """As `refresh`, for a new level or a boost: health and mana rise as much as their maximums."""
    if not (isinstance(unit, Hero) and unit.alive):
        refresh(rules, unit)
        return
    before = unit.stats
    refresh(rules, unit)
    unit.health += max(unit.stats.health - before.health, 0)
    unit.mana += max(unit.stats.mana - before.mana, 0)


def cooldown_percent(rules: Rules, hero: Hero) -> int:
    return min(hero.stats.cooldown_percent, rules.combat.max_cooldown_percent)


def after_tenacity(unit: Unit, length_ticks: int) -> int:
    if not isinstance(unit, Hero):
        return length_ticks
    percent = 100 - min(unit.stats.tenacity_percent, MAX_TENACITY_PERCENT)
    return (length_ticks * percent + 99) // 100


def after_wounds(unit: Unit, healing: int) -> int:
    percent = 0
    for buff in unit.buffs:
        if buff.kind is BuffKind.WOUND:
            percent = max(percent, buff.amount)
    return healing * (100 - percent) // 100


def control_status(unit: Unit, tick: int) -> int:
    """The crowd control that the unit is under on that tick, and INVULNERABLE, as Status bits."""
    status = Status.SILENCED.value if unit.silenced_until > tick else 0
    if not unit.vulnerable:
        status |= Status.INVULNERABLE.value
    if unit.stunned_until > tick:
        status |= Status.STUNNED.value
    elif unit.rooted_until > tick:
        status |= Status.ROOTED.value
    if (order := unit.forced_order) is not None and order.until > tick:
        status |= Status.TAUNTED.value if order.away is None else Status.FEARED.value
    return status | Status.AIRBORNE.value if unit.airborne_until > tick else status


def is_stealthed(unit: Unit) -> bool:
    for buff in unit.buffs:
        if buff.kind is _STEALTH:
            return True
    return False


def _refresh_hero(rules: Rules, hero: Hero) -> None:
    spec = rules.heroes[hero.key]
    stats = total(
        [
            (spec.stats, 1),
            (spec.per_level, hero.level - 1),
            *((rules.items[key].stats, 1) for key in hero.items if key),
            *((buff.stats, buff.amount) for buff in hero.buffs if buff.stats is not None),
        ]
    )
    if hero.handicap_percent:
        stats = _handicapped(stats, 100 - hero.handicap_percent)
    hero.stats = stats
    hero.health, hero.mana = min(hero.health, stats.health), min(hero.mana, stats.mana)
    hero.max_health = stats.health
    hero.attack = stats.attack
    hero.armour = stats.armour
    hero.resistance = stats.resistance
    faster = min(stats.attack_speed_percent, rules.combat.max_attack_speed_percent)
    changed = any(buff.kind is BuffKind.FORM for buff in hero.buffs)
    hero.form = spec.form.key if spec.form and changed else ""
    weapon = rules.weapons[hero.form or hero.key]
    hero.attack_range, hero.attack_period = weapon.range_mm, attack_period(weapon.period_ms, faster)
    # Two of one item trigger once.
    boosts = [buff.key for buff in hero.buffs if buff.kind is BuffKind.BOOST]
    blessings = [key for key in boosts if key in rules.blessings]
    keys = dict.fromkeys([spec.passive.key, *hero.items, *blessings])
    hero.triggers = [key for key in keys if key in rules.triggers and not hero.dummy]


def _handicapped(stats: Stats, percent: int) -> Stats:
    health, attack = max(stats.health * percent // 100, 1), stats.attack * percent // 100
    return replace(stats, health=health, attack=attack, power=stats.power * percent // 100)
