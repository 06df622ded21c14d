"""Names and tooltips, with the numbers that the logic really uses. `language` is "en" or "zh"."""

from msgspec.structs import asdict

from game.logic.model.scene import HeroScene
from game.logic.rules import Rules
from game.logic.rules.effects import Scaled
from game.logic.rules.placeholders import fill, placeholders, thousandths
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
_MANA = Text("{} mana", "{} 法力")
_COOLDOWN = Text("{} s cooldown", "冷却 {} 秒")
_RANGE = Text("{} m range", "距离 {} 米")


def name(rules: Rules, key: str, language: str) -> str:
    """Of a hero, an ability, a passive, an item, a blessing or any other unit's art."""
    tables = (rules.heroes, rules.abilities, rules.passives, rules.items, rules.blessings)
    for table in (*tables, rules.unit_specs):
        if key in table:
            return table[key].name.say(language)
    return rules.unit_specs["tower_outer"].name.say(language) if key == "tower" else key


def role_name(role: str, language: str) -> str:
    return _ROLES[role].say(language)


def tooltip(
    rules: Rules, key: str, language: str, rank: int = 1, hero: HeroScene | None = None
) -> str:
    """Plain lines. Amounts are those of the hero, or without one, formulas."""
    rank = max(rank, 1)

    def show(effect: Scaled) -> str:
        if hero is None:
            return _formula(effect, rank, language)
        stats = Stats(health=hero.stats.health, attack=hero.stats.attack, power=hero.stats.power)
        return str(effect.amount(rank, hero.level, stats))

    if owner := rules.abilities.get(key) or rules.passives.get(key) or rules.blessings.get(key):
        return fill(owner.text.say(language), placeholders(owner, rank, show))
    if item := rules.items.get(key):
        effect = fill(item.text.say(language), placeholders(item, rank, show))
        return "\n".join(filter(None, [*stat_lines(item.stats, language), effect]))
    return rules.heroes[key].title.say(language) if key in rules.heroes else ""


def cost_line(
    rules: Rules, key: str, language: str, rank: int = 1, hero: HeroScene | None = None
) -> str:
    """An ability's mana, cooldown and range; "" for any other key."""
    ability = rules.abilities.get(key)
    if ability is None:
        return ""
    reduction = hero.stats.cooldown_percent if hero and ability in rules.kits[hero.hero][:4] else 0
    cooldown_ticks = ability.cooldown_ticks(rank, reduction)
    parts = (
        (_MANA, str(ability.cost(rank))),
        (_COOLDOWN, thousandths((cooldown_ticks * 10 + TICK_RATE // 2) // TICK_RATE * 100)),
        (_RANGE, thousandths(ability.range_mm)),
    )
    return " · ".join(text.say(language).format(value) for text, value in parts if value != "0")


def stat_lines(stats: Stats, language: str) -> list[str]:
    return [
        _STATS[stat].say(language).format(thousandths(value) if stat == "speed_mm_s" else value)
        for stat, value in asdict(stats).items()
        if value
    ]


def _formula(effect: Scaled, rank: int, language: str) -> str:
    growth = [
        text.say(language).format(getattr(effect, field))
        for field, text in _GROWTH.items()
        if getattr(effect, field)
    ]
    base = effect.base + effect.per_rank * (rank - 1)
    if not growth:
        return str(base)
    return f"{base} (+{', +'.join(growth)})" if base else f"({' + '.join(growth)})"
