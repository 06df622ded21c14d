"""The tables of docs/playing.md, made from the rules. Each sits between two HTML comments."""

import re
from pathlib import Path

from game.logic.rules import load_rules, tooltips
from game.logic.rules.placeholders import thousandths

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = DOCS / "playing.md"


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def clock(duration_ms):
    return f"{duration_ms // 60_000}:{duration_ms // 1000 % 60:02}"


def tip(rules, key):
    sentences = re.sub(r"\.\n|\n(?=[A-Z])", ". ", tooltips.tooltip(rules, key, "en"))
    return sentences.replace("\n", ", ")


def abilities(rules, keys):
    rows = [
        (
            button,
            tooltips.name(rules, key, "en"),
            tip(rules, key),
            tooltips.cost_line(rules, key, "en"),
        )
        for button, key in keys
    ]
    return table(("Key", "Name", "Effect", "Cost"), rows)


def heroes(rules):
    sections = []
    for key, hero in rules.heroes.items():
        stats, build = hero.stats, ", ".join(rules.items[item].name.en for item in hero.build)
        keys = [
            ("Passive", f"{key}_p"),
            *((letter.upper(), f"{key}_{letter}") for letter in "qwer"),
        ]
        if form := hero.form:
            keys += [(f"{it.upper()} as {form.name.en}", f"{form.key}_{it}") for it in "qwe"]
        sections.append(
            f"### {hero.name.en}, {hero.title.en}\n\n"
            f"{tooltips.role_name(hero.role, 'en')}: {stats.health} health, {stats.attack} attack, "
            f"{thousandths(hero.weapon.range_mm)} m range. Build: {build}.\n\n"
            + abilities(rules, keys)
        )
    return "\n\n".join(sections)


def spells(rules):
    return abilities(
        rules, [("D", "blink"), *(("F", key) for key in rules.spells), ("B", "recall")]
    )


def items(rules):
    rows = [
        (
            item.name.en,
            item.price,
            " + ".join(rules.items[p].name.en for p in item.parts),
            " ".join(filter(None, (tip(rules, key), tooltips.cost_line(rules, key, "en")))),
            ", ".join(item.counters),
        )
        for key, item in rules.items.items()
    ]
    return table(("Item", "Price", "Made of", "Gives", "Against"), rows)


def jungle(rules):
    rows = []
    for monster in rules.monsters.values():
        blessing = rules.blessings.get(monster.blessing)
        gift = (
            f"For {blessing.duration_ms // 1000} s: {tip(rules, blessing.key)}" if blessing else ""
        )
        times = clock(monster.first_ms), clock(monster.respawn_ms)
        rows.append((monster.name.en, *times, monster.gold, gift))
    return table(("Monster", "Appears", "Returns after", "Gold", "Blessing"), rows)


def numbers(rules):
    waves, economy, levels, towers = rules.waves, rules.economy, rules.levels, rules.towers
    sudden_death = rules.sudden_death
    last_wait_ms = levels.respawn_ms + levels.respawn_per_level_ms * (levels.last - 1)
    rows = {
        "Waves": f"From {clock(waves.first_ms)}, every {waves.period_ms // 1000} s: {waves.melee} "
        f"melee and {waves.ranged} ranged minions, and a cannon in one wave of {waves.siege_every}",
        "Each tower shot at a hero": f"{towers.heat_percent}% harder, "
        f"up to {towers.max_heat} times",
        "A tower with no enemy minion near": f"Takes {towers.unescorted_percent}% of the damage",
        "Gold": f"{economy.starting_gold} at the start, then {economy.gold_per_second} a second",
        "Sharing": f"Within {thousandths(economy.share_mm)} m; the last hit adds "
        f"{economy.last_hit_percent}% of the gold. A hero who has not attacked or cast for "
        f"{thousandths(economy.assist_ms)} s loses {economy.bystander_cut_percent}% of its share",
        "A kill": f"{economy.kill_gold} gold, "
        f"and up to {economy.max_streak_gold} more for a streak. "
        f"Assists within {economy.assist_ms // 1000} s split a further {economy.assist_percent}%",
        "Ranks": f"Q, W and E at levels {', '.join(map(str, levels.basic_ranks))}; "
        f"R at {', '.join(map(str, levels.ultimate_ranks))}",
        "Respawn": f"{levels.respawn_ms // 1000} s at level 1, "
        f"{last_wait_ms // 1000} s at level {levels.last}",
        "Critical hit": f"{rules.combat.crit_damage_percent}% damage, never on a structure",
        "Cooldown reduction": f"At most {rules.combat.max_cooldown_percent}%, for Q, W, E and R",
        "Selling": f"{economy.sell_percent}% of the price",
        "Surrender": f"From {clock(rules.surrender.earliest_ms)}. A player who left counts for "
        f"{rules.surrender.absence_ms // 1000} s more",
        "Sudden death": f"From {clock(sudden_death.start_ms)}. "
        f"A core at full health lasts until {clock(sudden_death.start_ms + sudden_death.decay_ms)}",
    }
    return table(("Rule", "Value"), rows.items())


def with_current_tables(text):
    for make in (numbers, jungle, spells, heroes, items):
        start, end = f"<!-- {make.__name__} -->", f"<!-- /{make.__name__} -->"
        before, _, after = re.split(f"{start}|{end}", text)
        text = f"{before}{start}\n{make(load_rules())}\n{end}{after}"
    return text
