"""The state as a snapshot stores it: nested arrays, with each unit as its `row`.

The units and the world are dataclasses, because mypyc compiles those to C structs. msgspec would
store a dataclass with its field names, so each gets an array-like Struct of the same fields here.
"""

import runpy
from dataclasses import fields
from functools import cache
from importlib.resources import files
from types import FunctionType
from typing import Any, get_args

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from game.logic.state.structs import StateStruct
from game.logic.state.units import Unit
from game.logic.state.world import State

STATE_FIELDS = tuple(field.name for field in fields(State))


def _declared_types(cls: type) -> dict[str, Any]:
    return {field.name: field.type for field in fields(_source(cls.__module__)[cls.__name__])}


@cache
def _source(module: str) -> dict[str, Any]:
    """mypyc keeps only a rough type for each field, so the types come from running the source."""
    package, _, name = module.rpartition(".")
    return runpy.run_path(str(files(package) / f"{name}.py"))


def _struct(cls: type, types: dict[str, Any]) -> type[Struct]:
    return defstruct(cls.__name__, list(types.items()), bases=(StateStruct,))


_STATE_TYPES = _declared_types(State)
# The fields of the state that are lists of units, each with its units' class.
UNIT_LISTS: dict[str, type[Unit]] = {
    name: member
    for name, hint in _STATE_TYPES.items()
    for member in get_args(hint)[:1]
    if member in Unit.__subclasses__()
}
_STORED_LISTS = {
    name: list.__class_getitem__(_struct(cls, _declared_types(cls)))
    for name, cls in UNIT_LISTS.items()
}
STORED_STATE = _struct(State, _STATE_TYPES | _STORED_LISTS)

# CPython specialises a function's attribute reads for one class at a time. A copy for each class
# halves the time of an interpreted snapshot.
if isinstance(_shared_row := vars(Unit)["shared_row"], FunctionType):
    for _cls in UNIT_LISTS.values():
        _cls.shared_row = FunctionType(_shared_row.__code__.replace(), {})  # type: ignore[method-assign]


def state_fields(stored: Struct) -> dict[str, Any]:
    """The arguments of `State`, from a `STORED_STATE`."""
    values = asdict(stored)
    for name, cls in UNIT_LISTS.items():
        values[name] = [cls(**asdict(unit)) for unit in values[name]]
    return values
