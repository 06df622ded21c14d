"""The mistakes that types cannot catch: references between files, and steps that fit no aim."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NoReturn

from msgspec.structs import asdict

from game.errors import LanestepError
from game.logic.model.geometry import distance
from game.logic.rules.abilities import (
    Ability,
    AbilityStep,
    Area,
    Caster,
    Homing,
    Placement,
    Skillshot,
    Summon,
    Target,
    Transform,
    Trap,
    Trigger,
    Wall,
    Ward,
    recast_key,
)
from game.logic.rules.limits import (
    MAX_BUILD_TREE,
    MAX_CAMPS,
    MAX_HEROES,
    MAX_ITEMS,
    MAX_KINDS,
    MAX_LIST,
    MAX_MAP_OUTLINE_M,
    MAX_MAP_POINTS,
    MAX_MAPS,
    MAX_MODES,
    MAX_RECASTS,
    MAX_SPELLS,
    MAX_TEXT,
)
from game.logic.rules.placeholders import PLACEHOLDER, Described, placeholders
from game.logic.rules.ruleset import map_file, maps_of, match_in_mode
from game.logic.rules.schema import COMMON_SPELLS, Files, HeroSpec, Waves
from game.logic.rules.values import NO_STATS, Data, Stats, Text, ticks
from game.version import CLASSIC

_KEY = re.compile(r"[a-z][a-z0-9_]{0,29}")


def check(files: Files) -> None:
    check_sizes(files)
    _check_maps(files)
    _check_modes(files)
    if not files.heroes:
        _fail("heroes", "at least one hero's .toml file")
    for key, hero in files.heroes.items():
        _check_hero(f"heroes/{key}.toml: ", hero, files)
    _check_spells(files)
    _check_items(files)
    for key, blessing in files.blessings.items():
        _check_trigger(f"blessings.toml: {key}.trigger", blessing.trigger)
        _check_text(f"blessings.toml: {key}", blessing)
    for key, monster in files.units.monsters.items():
        if monster.blessing:
            where = f"units.toml: monsters.{key}.blessing"
            _defined_in("blessings.toml", where, [monster.blessing], files.blessings)
    _check_placements(files)
    _check_keys(files)


def check_sizes(files: Files) -> None:
    """All that is needed before rules are only shown, and never run."""
    at_most("heroes", len(files.heroes), MAX_HEROES, "files")
    at_most("items.toml", len(files.items), MAX_ITEMS, "items")
    at_most("spells.toml", len(files.spells) - len(COMMON_SPELLS), MAX_SPELLS, "spells to choose")
    at_most("blessings.toml", len(files.blessings), MAX_KINDS, "blessings")
    at_most("units.toml", len(files.units.monsters), MAX_KINDS, "monsters")
    at_most("placed.toml", len(files.placed), MAX_KINDS, "units")
    at_most("modes", len(files.modes), MAX_MODES, "files")
    at_most("maps", len(files.maps), MAX_MAPS, "files")
    for key, spec in maps_of(files).items():
        strokes = spec.river, *spec.walls, *spec.bushes
        points = sum(len(stroke.points) for stroke in strokes)
        points += sum(len(lane.path) for lane in spec.lanes)
        at_most(map_file(key), points, MAX_MAP_POINTS, "points")
        at_most(map_file(key), len(spec.camps), MAX_CAMPS, "camps")
        lengths = (distance(a, b) + 2 * it.radius_mm for it in strokes for a, b in it.segments())
        at_most(map_file(key), sum(lengths) // 1000, MAX_MAP_OUTLINE_M, "metres of outlines")
    for name, part in asdict(files).items():
        _check_lengths(name, part)


def _count_recasts(ability: Ability) -> int:
    """Without recursion, since the chain may be of any length."""
    count = 0
    while ability.recast:
        ability, count = ability.recast, count + 1
    return count


def _check_lengths(where: str, value: object) -> None:
    if isinstance(value, Text):
        for text in (value.en, value.zh):
            at_most(where, len(text), MAX_TEXT, "characters")
            if "\0" in text:
                _fail(where, "no null character")
    elif isinstance(value, tuple):
        at_most(where, len(value), MAX_LIST, "entries")
        for index, entry in enumerate(value):
            _check_lengths(f"{where}[{index}]", entry)
    elif isinstance(value, Data | dict):
        if isinstance(value, Ability):
            at_most(where, _count_recasts(value), MAX_RECASTS, "recasts in a row")
        for key, entry in (value if isinstance(value, dict) else asdict(value)).items():
            if not isinstance(entry, int | str):
                _check_lengths(f"{where}.{key[:40]}", entry)


def at_most(where: str, count: int, limit: int, what: str) -> None:
    if count > limit:
        _fail(where, f"at most {limit:,} {what}, not {count:,}")


def _check_maps(files: Files) -> None:
    if CLASSIC in files.maps:
        _fail(f"maps/{CLASSIC}.toml", "another name, since map.toml is that map")
    for key, spec in maps_of(files).items():
        file = map_file(key)
        _check_key(file, key)
        camped = [camp.monster for camp in spec.camps]
        _defined_in("units.toml: monsters", f"{file}: camps", camped, files.units.monsters)


def _check_modes(files: Files) -> None:
    _check_waves("match.toml: ", files.match.waves)
    for key, mode in files.modes.items():
        file = f"modes/{key}.toml"
        _check_key(file, key)
        one_of(f"{file}: map", [mode.map], maps_of(files))
        _check_waves(f"{file}: match.", match_in_mode(files, key).waves)


def _check_waves(where: str, waves: Waves) -> None:
    if (waves.melee + waves.ranged + 1) * ticks(waves.spacing_ms) >= ticks(waves.period_ms):
        _fail(f"{where}waves.period_ms", "time for a whole wave to set out")


def _check_key(where: str, key: str) -> None:
    if not _KEY.fullmatch(key):
        _fail(where, "a name of up to 30 lower-case letters, digits and underscores")


def _check_keys(files: Files) -> None:
    """A scene names a hero, an ability, an item or a buff by its key alone."""
    named = [(f"spells.toml: {key}", key, spell.key) for key, spell in files.spells.items()]
    named += [(f"heroes/{key}.toml", key, hero.key) for key, hero in files.heroes.items()]
    named += [(f"items.toml: {key}", key, item.key) for key, item in files.items.items()]
    named += [(f"blessings.toml: {key}", key, one.key) for key, one in files.blessings.items()]
    named += [(f"units.toml: monsters.{key}", key, key) for key in files.units.monsters]
    named += [(f"placed.toml: {key}", key, key) for key in files.placed]
    taken = ["core", "fountain", "tower"]
    for key, hero in files.heroes.items():
        taken.append(f"{key}_p")
        taken += [it.key for _, first in hero.first_casts() for it in first.with_recasts]
        if hero.form:
            named.append((f"heroes/{key}.toml: form.key", hero.form.key, hero.form.key))
    for where, key, own_key in named:
        _check_key(where, key if key == own_key else "")
        if key in taken or key.startswith(("minion_", "tower_")):
            _fail(where, f"a name that nothing else has, but {key} is taken")
        taken.append(key)


def _check_hero(file: str, hero: HeroSpec, files: Files) -> None:
    if not hero.stats.health or not hero.stats.speed_mm_s:
        _fail(f"{file}stats", "health and speed_mm_s above 0")
    if hero.art:
        one_of(f"{file}art", [hero.art], files.heroes)
    if sorted(hero.skill_order) != ["e", "q", "w"]:
        _fail(f"{file}skill_order", "q, w and e, once each")
    _defined_in("items.toml", f"{file}build", hero.build, files.items)
    if hero.spell:
        one_of(f"{file}spell", [hero.spell], [it for it in files.spells if it not in COMMON_SPELLS])
    _check_no_supplies(f"{file}build", hero.build, files)
    one_of(f"{file}passive.key", [hero.passive.key], [f"{hero.key}_p"])
    _check_trigger(f"{file}passive", hero.passive)
    _check_text(f"{file}passive", hero.passive)
    for letter, ability in zip("qwer", (hero.q, hero.w, hero.e, hero.r), strict=True):
        _check_own_ability(file + letter, ability, f"{hero.key}_{letter}", letter == "r")
    if bool(hero.form) != bool(hero.r.transform):
        _fail(f"{file}form", "both this table and a transform step in r, or neither")
    if form := hero.form:
        one_of(f"{file}form.art", filter(None, [form.art]), files.heroes)
        for letter, ability in zip("qwe", (form.q, form.w, form.e), strict=True):
            _check_own_ability(f"{file}form.{letter}", ability, f"{form.key}_{letter}", False)


def _check_own_ability(where: str, first: Ability, key: str, may_transform: bool) -> None:
    """Only a hero's own four can have charges, a toggle or recasts."""
    if sum(map(bool, (first.charges, first.toggle_ms, first.recast))) > 1:
        _fail(where, "only one of charges, toggle_ms and recast")
    if first.toggle_ms:
        if first.aim != "self" or first.windup_ms or first.channel:
            _fail(where, 'aim = "self" and no wind-up for a toggle')
        if any(type(step) not in (Caster, Area) for step in first.steps):
            _fail(f"{where}.steps", "only caster and area steps in a toggle")
    _check_steps(where, first, key, may_transform)
    if first.aim == "anchor":
        _fail(f"{where}.aim", 'another aim, since "anchor" is for a recast')
    before, number = first, 1
    while recast := before.recast:
        where, number = f"{where}.recast", number + 1
        if recast.charges or recast.toggle_ms:
            _fail(where, "no charges or toggle_ms in a recast")
        shots = sum(isinstance(step, Skillshot) for step in before.steps)
        if recast.aim == "anchor" and shots != 1:
            _fail(f"{where}.aim", 'exactly one skillshot in the cast before, for "anchor"')
        _check_steps(where, recast, recast_key(key, number), False)
        before = recast


def _check_spells(files: Files) -> None:
    for key in COMMON_SPELLS:
        if key not in files.spells:
            _fail("spells.toml", f"a table for {key}")
    if len(files.spells) == len(COMMON_SPELLS):
        _fail("spells.toml", f"a spell to choose, beside {' and '.join(COMMON_SPELLS)}")
    for key, spell in files.spells.items():
        _check_ability(f"spells.toml: {key}", spell, key)


def _check_items(files: Files) -> None:
    earlier: dict[str, int] = {}  # the size of each one's build tree
    for key, item in files.items.items():
        where = f"items.toml: {key}"
        # Parts come first in the file, so a build tree cannot loop.
        one_of(f"{where}.parts", item.parts, earlier)
        parts_price = sum(files.items[part].price for part in item.parts)
        if item.price < parts_price:
            _fail(f"{where}.price", f"at least {parts_price}, the price of its parts")
        _check_trigger(f"{where}.trigger", item.trigger)
        _check_text(where, item)
        if item.active:
            if item.trigger:  # both would have the item's key
                _fail(where, "an active or a trigger, not both")
            _check_ability(f"{where}.active", item.active, key)
        if item.trinket and item.stack:
            _fail(where, "a trinket or a stack, not both")
        if item.is_supply and (item.active is None or item.parts or item.stats != NO_STATS):
            _fail(where, "a trinket or a stack to have an active, and no parts or stats")
        _check_no_supplies(f"{where}.parts", item.parts, files)
        earlier[key] = 1 + sum(earlier[part] for part in item.parts)
        at_most(f"{where}.parts", earlier[key], MAX_BUILD_TREE, "items in its whole tree")


def _check_no_supplies(where: str, keys: Iterable[str], files: Files) -> None:
    for key in keys:
        if files.items[key].is_supply:
            _fail(where, f"no trinket or stack, but {key} is one")


def _check_ability(where: str, ability: Ability, key: str) -> None:
    """A spell, or an item's active."""
    if ability.charges or ability.toggle_ms or ability.recast or ability.aim == "anchor":
        _fail(where, "no charges, toggle_ms, recast or anchor, which are for q, w, e and r")
    _check_steps(where, ability, key, False)


def _check_steps(where: str, ability: Ability, key: str, may_transform: bool) -> None:
    one_of(f"{where}.key", [ability.key], [key])
    if ability.aim != "self" and not ability.range_mm:
        _fail(f"{where}.range_mm", f'a range above 0 for aim = "{ability.aim}"')
    for index, step in enumerate(ability.steps):
        if isinstance(step, Target | Homing) and ability.aim not in ("unit", "ally", "anchor"):
            _fail(f"{where}.steps[{index}]", 'aim = "unit" or "ally" for this step')
        if isinstance(step, Transform) and not (may_transform and step is ability.transform):
            _fail(f"{where}.steps[{index}]", "a transform only in a hero's r, and only once")
        if ability.aim == "self" and step.needs_direction:
            _fail(f"{where}.steps[{index}]", 'an aim other than "self" for this step')
    _check_text(where, ability)


def _check_trigger(where: str, trigger: Trigger | None) -> None:
    for index, step in enumerate(trigger.steps if trigger else ()):
        if (
            not isinstance(step, Caster | Target | Homing | Area | Placement)
            or step.needs_direction
            or isinstance(step, Transform)
        ):
            _fail(
                f"{where}.steps[{index}]",
                "caster, target, homing, a circular area or a placement",
            )


def _check_placements(files: Files) -> None:
    for where, step in _steps_in("", files):
        if isinstance(step, Wall) and any(distance(*it) < 500 for it in pairwise(step.points_mm)):
            _fail(f"{where}.points_mm", "each point at least 500 from the one before")
        if not isinstance(step, Placement):
            continue
        _defined_in("placed.toml", f"{where}.unit", [step.unit], files.placed)
        if isinstance(step, Summon) and step.count > step.at_most:
            _fail(f"{where}.at_most", f"at least its count, {step.count}")
        if isinstance(step, Trap) and step.arm_ms >= step.duration_ms:
            _fail(f"{where}.arm_ms", "less than its duration_ms")
        if isinstance(step, Ward) and step.effects:
            _fail(f"{where}.effects", "none, since a ward affects nobody")


def _steps_in(where: str, value: object) -> Iterator[tuple[str, AbilityStep]]:
    """Every step in a part of the rules, with its file and its place there."""
    if isinstance(value, AbilityStep):
        yield where, value
    elif isinstance(value, Files):
        for key, hero in value.heroes.items():
            yield from _steps_in(f"heroes/{key}.toml: ", hero)
        for name in ("spells", "items", "blessings"):
            yield from _steps_in(f"{name}.toml: ", getattr(value, name))
    elif isinstance(value, tuple):
        for index, entry in enumerate(value):
            yield from _steps_in(f"{where}[{index}]", entry)
    elif isinstance(value, Data | dict) and not isinstance(value, Text | Stats):
        for key, entry in (value if isinstance(value, dict) else asdict(value)).items():
            if not isinstance(entry, int | str):
                yield from _steps_in(
                    where + key if where.endswith(" ") else f"{where}.{key}", entry
                )


def _check_text(where: str, owner: Described) -> None:
    used = PLACEHOLDER.findall(owner.text.en + owner.text.zh)
    one_of(f"{where}.text", used, placeholders(owner, 1, str))


def _defined_in(file: str, where: str, keys: Iterable[str], defined: Collection[str]) -> None:
    """`where` refers to tables of another file. If that has none at all, the mistake is there."""
    for key in keys:
        if not defined:
            _fail(file, f"a table for {key!r}, which {where} names, but there are no tables")
        if key not in defined:
            _fail(where, f"one of {', '.join(defined)}, not {key!r}, which {file} lacks")


def one_of(where: str, words: Iterable[str], known: Collection[str]) -> None:
    for word in words:
        if word not in known:
            _fail(where, f"one of {', '.join(known) or 'none'}, not {word!r}")


def _fail(where: str, expected: str) -> NoReturn:
    raise LanestepError(f"{where}: expected {expected}")
