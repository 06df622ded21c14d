"""A scene's values by name, so that they keep their meaning when the scene's classes change.

A record becomes a map of its fields and an enum its member's name. On the way back, a field that
the class no longer has is dropped, and one that it has gained takes its default or else a blank.
"""

from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints


@cache
def fields_of(record: Any) -> dict[str, Any]:
    """Empty for any type but a NamedTuple."""
    return get_type_hints(record) if hasattr(record, "_fields") else {}


def item_types(hint: Any, count: int) -> tuple[Any, ...]:
    declared = get_args(hint)
    return declared[:1] * count if declared[-1] is ... else declared


def named(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.name
    if hasattr(value, "_fields"):  # a field that is declared a number may hold an IntEnum
        pairs = zip(fields_of(value.__class__).items(), value, strict=True)
        return {name: int(it) if hint is int else named(it) for (name, hint), it in pairs}
    return [named(item) for item in value] if isinstance(value, tuple) else value


def typed(value: Any, hint: Any) -> Any:
    """Raises TypeError, ValueError or KeyError for a value that is not of that type."""
    if type(value) is hint:
        return value
    if (fields := fields_of(hint)) and isinstance(value, dict):
        return hint._make(
            typed(value[name], kind) if name in value else default_of(hint, name)
            for name, kind in fields.items()
        )
    if get_origin(hint) is tuple and isinstance(value, list):
        pairs = zip(value, item_types(hint, len(value)), strict=True)
        return tuple([typed(item, kind) for item, kind in pairs])
    if isinstance(hint, UnionType):
        return None if value is None else typed(value, get_args(hint)[0])
    if isinstance(hint, type) and issubclass(hint, Enum):
        return hint[value]
    raise TypeError(f"expected {hint}")


def default_of(record: Any, name: str) -> Any:
    defaults = record._field_defaults
    return defaults[name] if name in defaults else _blank(fields_of(record)[name])


def _blank(hint: Any) -> Any:
    if fields_of(hint):
        return typed({}, hint)
    if get_origin(hint) is tuple:
        return tuple(map(_blank, item_types(hint, 0)))
    if NoneType in get_args(hint):
        return None
    return next(iter(hint)) if issubclass(hint, Enum) else hint()
