"""Rules from a folder of TOML files, or from the bytes that a match's header holds."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from assets import ASSETS
from game.errors import LanestepError
from game.logic.map.spec import MapSpec
from game.logic.rules.bots import BotsSpec
from game.logic.rules.checks import at_most, check
from game.logic.rules.limits import MAX_HEROES, MAX_PACKED_BYTES
from game.logic.rules.ruleset import Rules
from game.logic.rules.schema import (
    Blessing,
    Files,
    HeroSpec,
    Item,
    MatchFile,
    MonsterSpec,
    SpellsFile,
    UnitsFile,
)
from game.logic.rules.toml_file import read_toml

T = TypeVar("T")

_ABILITY_TABLES = {"passive": "p", "q": "q", "w": "w", "e": "e", "r": "r"}


def load_rules(folder: Path | None = None) -> Rules:
    return _built_in() if folder is None else _checked(_read_folder(folder))


def unpack_rules(packed: bytes) -> Rules:
    try:
        return _checked(msgspec.msgpack.decode(packed, type=Files))
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise LanestepError(f"the match's rules cannot be read: {error}") from None


@cache
def _built_in() -> Rules:
    return load_rules(ASSETS / "rules")


def _checked(files: Files) -> Rules:
    check(files)
    rules = Rules(files)
    at_most("the rules", len(rules.packed), MAX_PACKED_BYTES, "bytes once packed")
    return rules


def _read_folder(folder: Path) -> Files:
    def whole(name: str, kind: type[T]) -> T:
        return _convert(read_toml(folder / name), kind, name)

    def entries(name: str, kind: type[T]) -> dict[str, T]:
        tables = read_toml(folder / name).items()
        return {key: _convert(_keyed(table, key), kind, name, key) for key, table in tables}

    match = whole("match.toml", MatchFile)
    spells = {key: _keyed(table, key) for key, table in read_toml(folder / "spells.toml").items()}
    # Folders list their files in any order, and editors leave hidden files among them.
    paths = {
        path.stem.lower(): path
        for path in folder.glob("heroes/*")
        if path.suffix.lower() == ".toml" and not path.name.startswith(".")
    }
    at_most("heroes", len(paths), MAX_HEROES, "files")
    return Files(
        match=match,
        units=_read_units(folder / "units.toml"),
        spells=_convert(spells, SpellsFile, "spells.toml"),
        items=entries("items.toml", Item),
        blessings=entries("blessings.toml", Blessing),
        heroes={key: _read_hero(key, paths[key]) for key in sorted(paths)},
        map=whole("map.toml", MapSpec),
        bots=whole("bots.toml", BotsSpec),
    )


def _read_units(path: Path) -> UnitsFile:
    table = read_toml(path)
    monsters = table.get("monsters")
    if isinstance(monsters, dict):  # one by one, because msgspec's errors omit a dict's keys
        for key, monster in monsters.items():
            _convert(monster, MonsterSpec, path.name, f"monsters.{key}")
    return _convert(table, UnitsFile, path.name)


def _read_hero(key: str, path: Path) -> HeroSpec:
    table = read_toml(path)
    for name, letter in _ABILITY_TABLES.items():
        if name in table:
            table[name] = _keyed(table[name], f"{key}_{letter}")
    return _convert(_keyed(table, key), HeroSpec, f"heroes/{path.name}")


def _keyed(table: object, key: str) -> object:
    return {**table, "key": key} if isinstance(table, dict) else table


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
