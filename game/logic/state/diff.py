"""Field-by-field comparison of two snapshots of one tick, for desync reports.

Either may come from anyone, and a faulty one may hold a float or worse where an integer belongs.
So they are decoded without types, and the declared types supply only the field names.
"""

import itertools
import reprlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from game.logic.state.snapshot import MAX_SNAPSHOT_BYTES, SNAPSHOT_HEADER
from game.logic.state.stored import STORED_STATE
from game.version import LOGIC_VERSION

MAX_DIFFERENCES = 40
WORLD = "world"  # as the unit of a field that belongs to none
ABSENT = "(absent)"

_STATE = inspect.type_info(STORED_STATE)
_MEMBER_OF = {
    "teams": "team",
    "heroes": "hero",
    "structures": "structure",
    "monsters": "monster",
    "minions": "minion",
    "placed": "placed unit",
    "missiles": "missile",
    "zones": "zone",
    "walls": "wall",
}
_shortened = reprlib.Repr()
_shortened.maxlevel, _shortened.maxstring, _shortened.maxother = 3, 60, 60


class Difference(NamedTuple):
    """One field that differs. Every part is short, printable ASCII."""

    unit: str  # "hero 3 (kaida)", "minion 212 (minion_siege)", "team 0" or WORLD
    field: str  # "gold", "buffs[0].end_tick"
    first: str  # the value in the first snapshot
    second: str


class _Record(dict[str, Any]):
    """A struct's values by field name."""


def differences(first: bytes, second: bytes) -> list[Difference]:
    """In the order of the state, at most MAX_DIFFERENCES. Empty only for equal bytes."""
    if first == second:
        return []
    states = [_read(first), _read(second)]
    if not (isinstance(states[0], _Record) and isinstance(states[1], _Record)):
        faults = [state if isinstance(state, str) else "readable" for state in states]
        return [Difference(WORLD, "snapshot", *faults)]
    found = list(itertools.islice(_compare_units(states[0], states[1]), MAX_DIFFERENCES))
    return found or [Difference(WORLD, "encoding", *_first_unequal_bytes(first, second))]


def format_report(tick: int, first_name: str, second_name: str, found: list[Difference]) -> str:
    """The lines that the referee and `replay diff` share. `found` is of the first bad tick."""
    lines = [f"First bad tick: {tick}"]
    lines += [
        f"  {it.unit}, {it.field}: {first_name} has {it.first}, {second_name} has {it.second}"
        for it in found
    ]
    if len(found) == MAX_DIFFERENCES:
        lines.append(f"  (only the first {MAX_DIFFERENCES} differences are listed)")
    return "\n".join(lines)


def _read(snapshot: bytes) -> _Record | str:
    """The state, or what is wrong with it."""
    if len(snapshot) > MAX_SNAPSHOT_BYTES:
        return f"more than {MAX_SNAPSHOT_BYTES} bytes"
    if not snapshot.startswith(SNAPSHOT_HEADER):
        return f"no snapshot of logic version {LOGIC_VERSION}"
    try:
        state = _named(msgspec.msgpack.decode(snapshot[len(SNAPSHOT_HEADER) :]), _STATE)
    except (ValueError, TypeError, OverflowError, RecursionError, msgspec.MsgspecError):
        return "bytes that cannot be decoded"
    return state if isinstance(state, _Record) else "something other than a state"


def _named(value: Any, kind: inspect.Type) -> Any:
    """Gives names to whatever has the declared shape, and leaves the rest as it is."""
    match kind:
        case inspect.Metadata():
            return _named(value, kind.type)
        case inspect.UnionType():
            return _named(value, kind.types[0])  # the other is None
        case inspect.StructType() if isinstance(value, list) and len(value) == len(kind.fields):
            pairs = zip(kind.fields, value, strict=True)
            return _Record({field.name: _named(item, field.type) for field, item in pairs})
        case inspect.ListType() if isinstance(value, list):
            return [_named(item, kind.item_type) for item in value]
        case inspect.TupleType() if isinstance(value, list) and len(value) == len(kind.item_types):
            return [_named(*pair) for pair in zip(value, kind.item_types, strict=True)]
    return value


def _compare_units(first: _Record, second: _Record) -> Iterator[Difference]:
    for name in first:
        ours, theirs = _members(name, first[name]), _members(name, second[name])
        if ours is None or theirs is None:
            yield from _compare(WORLD, name, first[name], second[name])
            continue
        for unit in ours | theirs:
            if unit in ours and unit in theirs:
                yield from _compare(_title(unit, ours[unit]), "", ours[unit], theirs[unit])
            elif unit in ours:
                yield Difference(_title(unit, ours[unit]), "existence", "it", ABSENT)
            else:
                yield Difference(_title(unit, theirs[unit]), "existence", ABSENT, "it")
        if ours.keys() == theirs.keys() and list(ours) != list(theirs):
            moved = next(pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1])
            yield Difference(WORLD, f"order of {name}", *(f"{unit} earlier" for unit in moved))


def _members(name: str, group: Any) -> dict[str, _Record] | None:
    """By id, so that one unit too many is one difference. None if it is not a list of units."""
    if name not in _MEMBER_OF or not isinstance(group, list):
        return None
    members = {
        f"{_MEMBER_OF[name]} {_show(member.get('id', index))}": member
        for index, member in enumerate(group)
        if isinstance(member, _Record)
    }
    return members if len(members) == len(group) else None


def _title(unit: str, member: _Record) -> str:
    key = member.get("key", member.get("art"))
    return f"{unit} ({_plain(key)})" if key else unit


def _compare(unit: str, path: str, first: Any, second: Any, depth: int = 0) -> Iterator[Difference]:
    parts: list[tuple[str, Any, Any]] = []
    alike = type(first) is type(second) and depth < 8  # no true state nests that deep
    if alike and isinstance(first, dict) and list(first) == list(second):
        parts = [(f"{path}.{_plain(key)}".lstrip("."), first[key], second[key]) for key in first]
    elif alike and isinstance(first, list | bytes) and len(first) == len(second):
        pairs = enumerate(zip(first, second, strict=True))
        parts = [(f"{path}[{index}]", *pair) for index, pair in pairs]
    elif alike and isinstance(first, dict):
        yield Difference(unit, path, _show(list(first.items())), _show(list(second.items())))
    elif alike and isinstance(first, list):
        yield Difference(unit, path, *(f"{len(it)} of them: {_show(it)}" for it in (first, second)))
    elif not alike or first != second:  # 1, 1.0 and True are equal, and hash differently
        yield Difference(unit, path, _show(first), _show(second))
    for part in parts:
        yield from _compare(unit, *part, depth + 1)


def _first_unequal_bytes(first: bytes, second: bytes) -> list[str]:
    pairs = enumerate(zip(first, second, strict=False))
    at = next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
    return [f"{data[at : at + 8].hex()} at byte {at}" for data in (first, second)]


def _show(value: Any) -> str:
    return _shortened.repr(value).encode("ascii", "backslashreplace").decode()[:200]


def _plain(key: Any) -> str:
    return _show(key).strip("'")
