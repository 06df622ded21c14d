"""Translations, from assets/texts/<language>/*.toml."""

import tomllib
from functools import cache

from assets import ASSETS
from game.ui.settings import Language

LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "简体中文"}


@cache
def catalogue(language: Language) -> dict[str, str]:
    """Every text of a language by "table.key". Files only group tables."""
    return {
        f"{table}.{key}": text
        for path in sorted((ASSETS / "texts" / language).glob("*.toml"))
        for table, texts in tomllib.loads(path.read_text(encoding="utf-8-sig")).items()
        for key, text in texts.items()
    }


def translate(language: Language, key: str, /, **values: object) -> str:
    return catalogue(language)[key].format(**values)
