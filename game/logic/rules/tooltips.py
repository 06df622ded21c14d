"""Names and tooltips, with the numbers that the logic really uses. `language` is "en" or "zh"."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict

from game.logic.model.commands import Slot
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.logic.rules.abilities import Ability, Recast
from game.logic.rules.effects import Scaled
from game.logic.rules.placeholders import Described, fill, placeholders, thousandths
from game.logic.rules.values import Stats, Text
from game.version import TICK_RATE

_STATS = {
    "health": Text("+{} health", "+{} 生命值"),
    "mana": Text("+{} mana", "+{} 法力值"),
    "attack": Text("+{} attack", "+{} 攻击力"),
    "power": Text("+{} power", "+{} 法术强度"),
    "armour": Text("+{} armour", "+{} 护甲"),
    "resistance": Text("+{} resistance", "+{} 魔法抗性"),
    "attack_speed_percent": Text("+{}% attack speed", "+{}% 攻击速度"),
    "crit_percent": Text("+{}% critical chance", "+{}% 暴击率"),
    "life_steal_percent": Text("+{}% life steal", "+{}% 生命偷取"),
    "cooldown_percent": Text("+{}% cooldown reduction", "+{}% 冷却缩减"),
    "speed_mm_s": Text("+{} m/s speed", "+{} 米/秒移动速度"),
    "speed_percent": Text("+{}% speed", "+{}% 移动速度"),
    "health_per_5s": Text("+{} health every 5 s", "每5秒 +{} 生命值"),
    "mana_per_5s": Text("+{} mana every 5 s", "每5秒 +{} 法力值"),
    "armour_pen_percent": Text("+{}% armour penetration", "+{}% 护甲穿透"),
    "magic_pen_percent": Text("+{}% magic penetration", "+{}% 法术穿透"),
    "tenacity_percent": Text("+{}% tenacity", "+{}% 韧性"),
}
_GROWTH = {
    "per_level": Text("{} a level", "每级{}"),
    "attack_percent": Text("{}% attack", "{}%攻击力"),
    "power_percent": Text("{}% power", "{}%法术强度"),
    "health_percent": Text("{}% health", "{}%最大生命值"),
}
_ROLES = {
    "tank": Text("Tank", "坦克"),
    "fighter": Text("Fighter", "战士"),
    "assassin": Text("Assassin", "刺客"),
    "mage": Text("Mage", "法师"),
    "marksman": Text("Marksman", "射手"),
    "support": Text("Support", "辅助"),
}
_ACTIVE = Text("Active: {}", "主动：{}")
_RECAST = Text("Cast again within {} s, {}: {}", "{}秒内可再次施放「{}」：{}")
_CHARGES = Text("{} charges", "可储存 {} 次")
_MANA_WHILE_ON = Text("{} mana every {} s", "每 {1} 秒 {0} 法力")
_MANA = Text("{} mana", "{} 法力")
_COOLDOWN = Text("{} s cooldown", "冷却 {} 秒")
_RANGE = Text("{} m range", "距离 {} 米")
_NEXT_RANK = Text("Rank {}, from level {}", "第{}级（英雄{}级可学）")
# What a rank can change: an ability's costs, and the amounts of its effects.
_CHANGES = {
    "damage": Text("Damage", "伤害"),
    "detonate": Text("Damage for each mark", "每层印记伤害"),
    "burn": Text("Burn", "灼烧"),
    "heal": Text("Healing", "治疗"),
    "shield": Text("Shield", "护盾"),
    "cost": Text("Mana", "法力消耗"),
    "cooldown": Text("Cooldown", "冷却"),
}


class RankChange(NamedTuple):
    what: str
    now: str
    next: str


def name(rules: Rules, key: str, language: str) -> str:
    """Of a hero, an ability, a passive, an item, a blessing or any other unit's art."""
    tables = (
        rules.heroes,
        rules.forms,
        rules.abilities,
        rules.passives,
        rules.items,
        rules.blessings,
    )
    for table in (*tables, rules.unit_specs):
        if key in table:
            return table[key].name.say(language)
    return rules.unit_specs["tower_outer"].name.say(language) if key == "tower" else key


def role_name(role: str, language: str) -> str:
    return _ROLES[role].say(language)


def tooltip(
    rules: Rules, key: str, language: str, rank: int = 1, hero: HeroScene | None = None
) -> str:
    """Plain lines. Amounts are formulas, after the hero's totals if there is a hero."""
    rank = max(rank, 1)

    def show(effect: Scaled) -> str:
        base, growth = effect.base + effect.per_rank * (rank - 1), _growth(effect, language)
        if not growth:
            return str(base)
        if hero is None:
            return f"{base} (+{', +'.join(growth)})" if base else f"({' + '.join(growth)})"
        return f"{_total(hero, rank, effect)} ({' + '.join([str(base)] * bool(base) + growth)})"

    def text(owner: Described) -> str:
        return fill(owner.text.say(language), placeholders(owner, rank, show))

    if item := rules.items.get(key):
        active = text(item.active) if item.active else ""
        if active and not (item.stack or item.trinket):
            active = _ACTIVE.say(language).format(active)
        return "\n".join(filter(None, [*stat_lines(item.stats, language), text(item), active]))
    if ability := rules.abilities.get(key):
        lines = [text(ability)]
        while recast := ability.recast:
            words = thousandths(recast.window_ms), recast.name.say(language), text(recast)
            lines.append(_RECAST.say(language).format(*words))
            ability = recast
        return "\n".join(lines)
    if owner := rules.passives.get(key) or rules.blessings.get(key):
        return text(owner)
    return rules.heroes[key].title.say(language) if key in rules.heroes else ""


def cost_line(
    rules: Rules, key: str, language: str, rank: int = 1, hero: HeroScene | None = None
) -> str:
    """An ability's mana, cooldown and range; "" for any other key."""
    ability = rules.abilities.get(key)
    if ability is None:
        return ""
    parts = (
        (_MANA_WHILE_ON if ability.toggle_ms else _MANA, str(ability.cost(rank))),
        (_CHARGES, str(ability.charges)),
        (_COOLDOWN, _cooldown_s(rules, ability, rank, hero)),
        (_RANGE, thousandths(ability.range_mm)),
    )
    period_s = thousandths(ability.toggle_ms)
    return " · ".join(
        it.say(language).format(value, period_s) for it, value in parts if value != "0"
    )


def next_rank(
    rules: Rules, key: str, language: str, rank: int, hero: HeroScene
) -> tuple[str, list[RankChange]]:
    """A heading, and what the rank after this one changes; nothing if there is no such rank."""
    slot = rules.own_slots[hero.hero].get(key)
    levels = rules.levels.ultimate_ranks if slot == Slot.R else rules.levels.basic_ranks
    if slot is None or not 0 < rank < len(levels):
        return "", []
    ability = rules.abilities[key]
    now, then = (
        placeholders(ability, it, partial(_total, hero, it))
        | {"cooldown": _cooldown_s(rules, ability, it, hero), "cost": str(ability.cost(it))}
        for it in (rank, rank + 1)
    )
    changes = [
        _change(name.rstrip("0123456789"), now.get(name, "0"), value, language)
        for name, value in then.items()
        if value != now.get(name)
    ]
    return _NEXT_RANK.say(language).format(rank + 1, levels[rank]), changes


def stat_lines(stats: Stats, language: str) -> list[str]:
    return [
        _STATS[stat].say(language).format(_stat_value(stat, value))
        for stat, value in asdict(stats).items()
        if value
    ]


def _stat_value(stat: str, value: int) -> str:
    return thousandths(value) if stat == "speed_mm_s" else str(value)


def _change(name: str, now: str, then: str, language: str) -> RankChange:
    if name in _CHANGES:
        return RankChange(_CHANGES[name].say(language), now, then)
    before, _, after = _STATS[name].say(language).partition("+{}")
    unit = "%" * after.startswith("%")
    label = (before + after.removeprefix("%").strip()).capitalize()
    return RankChange(label, *(_stat_value(name, int(value)) + unit for value in (now, then)))


def _cooldown_s(rules: Rules, ability: Ability, rank: int, hero: HeroScene | None) -> str:
    if isinstance(ability, Recast):  # its short wait is no cooldown to a player
        return "0"
    own = hero and ability.key in rules.own_slots[hero.hero]
    reduction = hero.stats.cooldown_percent if hero and own else 0
    cooldown_ticks = ability.cooldown_ticks(rank, reduction)
    return thousandths((cooldown_ticks * 10 + TICK_RATE // 2) // TICK_RATE * 100)


def _total(hero: HeroScene, rank: int, effect: Scaled) -> str:
    stats = Stats(health=hero.stats.health, attack=hero.stats.attack, power=hero.stats.power)
    return str(effect.amount(rank, hero.level, stats))


def _growth(effect: Scaled, language: str) -> list[str]:
    return [
        text.say(language).format(getattr(effect, field))
        for field, text in _GROWTH.items()
        if getattr(effect, field)
    ]
