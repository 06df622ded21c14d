"""Searching heroes and items by what a player types, in either language."""

import unicodedata
from functools import lru_cache
from typing import get_args

from game.logic.rules import Rules, tooltips
from game.ui.settings import Language

MAX_QUERY = 30


def matches(rules: Rules, key: str, query: str) -> bool:
    """Whether each word of the query is in the name or the description of that hero or item."""
    return all(word in _text_of(rules, key) for word in _folded(query).split())


def best_match(rules: Rules, keys: list[str], query: str) -> str:
    """Best is a name with a word that the query begins, and then one that has it anywhere."""
    wanted = _folded(query).strip()

    def rank(key: str) -> tuple[bool, bool]:
        names = _folded("".join(f" {tooltips.name(rules, key, it)}" for it in get_args(Language)))
        return f" {wanted}" in names, wanted in names

    return max(keys, key=rank)


@lru_cache(maxsize=512)
def _text_of(rules: Rules, key: str) -> str:
    """A hero is also found by its role and its abilities' names."""
    texts = []
    for language in get_args(Language):
        texts += [tooltips.name(rules, key, language), tooltips.tooltip(rules, key, language)]
        if hero := rules.heroes.get(key):
            texts.append(tooltips.role_name(hero.role, language))
            texts += [tooltips.name(rules, it, language) for it in rules.own_slots[key]]
    return _folded("\n".join(texts))


def _folded(text: str) -> str:
    """An input method may give full-width letters, and a keyboard either apostrophe."""
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "").replace("'", "")
