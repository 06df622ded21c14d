"""Rules from a folder of TOML files, or from the bytes that a replay or a peer gives."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from game.errors import LanestepError
from game.logic.map.spec import MapSpec
from game.logic.rules.abilities import Ability, recast_key
from game.logic.rules.bots import BotsSpec
from game.logic.rules.checks import at_most, check, one_of
from game.logic.rules.cost import check_cost, check_route_cost
from game.logic.rules.folder import MANIFEST, PLACED, SHIPPED, RulesFolder
from game.logic.rules.limits import MAX_HEROES, MAX_MOD_NAME, MAX_RECASTS
from game.logic.rules.mod import Manifest, Mod, clean_figure, clean_icon
from game.logic.rules.mod_checks import check_art_size, check_mod
from game.logic.rules.modes import ModeSpec
from game.logic.rules.ruleset import Rules
from game.logic.rules.schema import (
    Blessing,
    Files,
    HeroSpec,
    Item,
    MatchFile,
    MonsterSpec,
    PlacedSpec,
    UnitsFile,
)
from game.logic.rules.toml_file import read_text, read_toml
from game.version import MAX_RULES_BYTES

T = TypeVar("T")

_ABILITY_TABLES = {"passive": "p", "q": "q", "w": "w", "e": "e", "r": "r"}


def load_rules(folder: Path | None = None) -> Rules:
    """The shipped rules, or those with the mod in that folder."""
    return _built_in() if folder is None else _checked(_read_mod(folder))


def unpack_rules(packed: bytes, with_art: bool = True) -> Rules:
    """The bytes are untrusted, and get every check that a folder gets. Art takes the longest."""
    at_most("the rules", len(packed), MAX_RULES_BYTES, "bytes once packed")
    try:
        files = msgspec.msgpack.decode(packed, type=Files)
        return _checked(files if with_art else msgspec.structs.replace(files, mod=None))
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise LanestepError(f"the match's rules cannot be read: {error}") from None


@cache
def _built_in() -> Rules:
    return _checked(_read_rules(RulesFolder(SHIPPED)), shipped=True)


def _checked(files: Files, shipped: bool = False) -> Rules:
    check(files)
    rules = Rules(files)
    at_most("the rules", len(rules.packed), MAX_RULES_BYTES, "bytes once packed")
    check_cost(rules)
    for key, mode in files.modes.items():
        if "combat" in mode.match or {"basic_ranks", "ultimate_ranks"} & set(
            mode.match.get("levels", ())
        ):
            check_cost(rules.for_mode(key))  # it may shorten cooldowns
    for key, spec in rules.maps.items():
        if not shipped and spec != _built_in().maps.get(key):  # building a map checks it
            check_route_cost(rules, key)
    if files.mod:
        check_mod(files.mod, rules)
    return rules


def _read_mod(path: Path) -> Files:
    folder = RulesFolder(path)
    manifest = Manifest(1)
    if MANIFEST in folder.files:
        manifest = _convert(read_toml(folder.files[MANIFEST], ("name",)), Manifest, MANIFEST)
    shipped = _built_in().files
    one_of(
        f"{MANIFEST}: remove",
        manifest.remove,
        [*shipped.heroes, *shipped.items, *_built_in().spells],
    )
    figures, icons = folder.images("art/figures"), folder.images("art/icons")
    if not (figures or icons or any(name.endswith(".toml") for name in folder.files)):
        raise LanestepError(f"{path}: expected a mod, but it has no {MANIFEST}, rules or art")
    check_art_size(len(figures), len(icons), 0)
    files = _read_rules(folder, manifest.remove)
    folder.require_all_read(manifest.remove)
    if not (figures or icons or manifest.effects) and files == shipped:
        return shipped
    mod = Mod(
        (manifest.name or path.resolve().name[:MAX_MOD_NAME] or "mod").strip(),
        {key: clean_figure(read_text(file), str(file)) for key, file in figures.items()},
        {key: clean_icon(read_text(file), str(file)) for key, file in icons.items()},
        manifest.effects,
    )
    return msgspec.structs.replace(files, mod=mod)


def _read_rules(folder: RulesFolder, removed: tuple[str, ...] = ()) -> Files:
    def whole(name: str, kind: type[T]) -> T:
        return _convert(folder.table(name), kind, name)

    def entries(name: str, kind: type[T]) -> dict[str, T]:
        tables = [(key, it) for key, it in folder.table(name).items() if key not in removed]
        return {key: _convert(_keyed(table, key), kind, name, key) for key, table in tables}

    match = whole("match.toml", MatchFile)
    heroes = [key for key in folder.keys("heroes") if key not in removed]
    at_most("heroes", len(heroes), MAX_HEROES, "files")
    return Files(
        match=match,
        units=_read_units(folder),
        spells=entries("spells.toml", Ability),
        items=entries("items.toml", Item),
        blessings=entries("blessings.toml", Blessing),
        heroes={key: _read_hero(folder, key, removed) for key in heroes},
        map=whole("map.toml", MapSpec),
        bots=whole("bots.toml", BotsSpec),
        maps={key: whole(f"maps/{key}.toml", MapSpec) for key in folder.keys("maps")},
        modes={key: whole(f"modes/{key}.toml", ModeSpec) for key in folder.keys("modes")},
        placed={
            key: _convert(table, PlacedSpec, PLACED, key)
            for key, table in folder.table(PLACED).items()
        },
    )


def _read_units(folder: RulesFolder) -> UnitsFile:
    table = folder.table("units.toml")
    monsters = table.get("monsters")
    if isinstance(monsters, dict):  # one by one, because msgspec's errors omit a dict's keys
        for key, monster in monsters.items():
            _convert(monster, MonsterSpec, "units.toml", f"monsters.{key}")
    return _convert(table, UnitsFile, "units.toml")


def _read_hero(folder: RulesFolder, key: str, removed: tuple[str, ...]) -> HeroSpec:
    file = f"heroes/{key}.toml"
    table = folder.table(file)
    if table.get("spell") in removed:
        del table["spell"]
    form = table.get("form")
    if isinstance(form, dict):
        table["form"] = _with_ability_keys(form, str(form.get("key")))
    return _convert(_keyed(_with_ability_keys(table, key), key), HeroSpec, file)


def _with_ability_keys(table: dict[str, Any], key: str) -> dict[str, Any]:
    names = [name for name in _ABILITY_TABLES if name in table]
    return table | {
        it: _with_recast_keys(table[it], f"{key}_{_ABILITY_TABLES[it]}") for it in names
    }


def _with_recast_keys(table: object, key: str, number: int = 1) -> object:
    """The recasts of "orla_r" are "orla_r2", "orla_r3" and so on."""
    if isinstance(table, dict) and "recast" in table and number <= MAX_RECASTS + 1:
        table = table | {"recast": _with_recast_keys(table["recast"], key, number + 1)}
    return _keyed(table, recast_key(key, number))


def _keyed(table: object, key: str) -> object:
    """An item's active takes the item's key and name."""
    if not isinstance(table, dict):
        return table
    if isinstance(table.get("active"), dict) and "name" in table:
        table = {**table, "active": {**table["active"], "key": key, "name": table["name"]}}
    return {**table, "key": key}


def _convert(table: object, kind: type[T], file: str, within: str = "") -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$")
        path = within + where.rstrip("`")
        unknown = problem.startswith(("Invalid", "Object contains unknown"))
        if unknown and (choices := _choices(kind, table, where)):
            problem += f"; expected one of {', '.join(choices)}"
        raise LanestepError(": ".join(filter(None, (file, path.lstrip("."), problem)))) from None


def _choices(kind: type, table: Any, where: str) -> list[str]:
    """The keys or words that the schema allows at the place of an error."""
    info: Any = msgspec.inspect.type_info(kind)
    for part in re.findall(r"\w+", where):
        if isinstance(info, msgspec.inspect.StructType):
            info = next(field.type for field in info.fields if field.name == part)
            table = table[part]
        elif part.isdigit() and hasattr(info, "item_type"):
            info, table = info.item_type, table[int(part)]
        else:
            return []
        if isinstance(info, msgspec.inspect.UnionType):
            structs = [one for one in info.types if isinstance(one, msgspec.inspect.StructType)]
            chosen = [one for one in structs if one.tag in (None, table.get("do"))]
            if not chosen:
                return [str(one.tag) for one in structs]
            info = chosen[0]
    if isinstance(info, msgspec.inspect.LiteralType):
        return [str(value) for value in info.values]
    return [field.name for field in getattr(info, "fields", ()) if field.name != "key"]
