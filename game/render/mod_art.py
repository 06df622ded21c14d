"""The art of the mod that is being shown, which takes the place of shipped art of the same key.

A window shows one mod at a time. Caches in memory are emptied when it changes, and the image cache
on disk knows a mod's image by a hash of its SVG, so two mods never share a picture by its name.
"""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

from game.logic.rules.mod import Mod

_Function = TypeVar("_Function", bound=Callable[..., Any])

_NO_MOD = Mod("none", {}, {}, {})
_shown = _NO_MOD
_on_change: list[Callable[[], None]] = []


def show(mod: Mod | None) -> None:
    """The mod must have passed `check_mod`, as that of any `Rules` from outside has."""
    global _shown
    mod = mod or _NO_MOD
    changed = mod is not _shown and mod != _shown
    _shown = mod
    if changed:
        for clear in _on_change:
            clear()


def shown() -> Mod:
    return _shown


def on_change(clear: Callable[[], None]) -> None:
    _on_change.append(clear)


def cached(maxsize: int | None) -> Callable[[_Function], _Function]:
    """`lru_cache`, for a function whose result depends on the art."""

    def decorate(function: _Function) -> _Function:
        wrapped = lru_cache(maxsize)(function)
        on_change(wrapped.cache_clear)
        return cast(_Function, wrapped)

    return decorate


@cached(None)
def figure_hash(key: str) -> str:
    """Empty unless the mod has that figure."""
    return _hash(_shown.figures.get(key))


@cached(None)
def icon_hash(key: str) -> str:
    return _hash(_shown.icons.get(key))


def _hash(svg: str | None) -> str:
    return hashlib.blake2b(svg.encode(), digest_size=16).hexdigest() if svg else ""
