"""Reads one file of rules or of a mod, within the limits on its size."""

import tomllib
from pathlib import Path
from stat import S_ISREG
from typing import Any

from game.errors import LanestepError
from game.logic.rules.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from game.logic.rules.values import Text


def read_toml(path: Path, text_keys: tuple[str, ...] = Text.__struct_fields__) -> dict[str, Any]:
    """Its tables, with every string but the texts for players in lower case."""
    text = read_text(path)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            expected = f"at most {MAX_LINE_CHARACTERS:,} characters, not {len(line):,}"
            raise LanestepError(f"{path}: line {number}: expected {expected}")
    try:
        table: dict[str, Any] = _normalised(tomllib.loads(text), text_keys)
    except tomllib.TOMLDecodeError as error:
        raise LanestepError(f"{path}: {error}") from None
    except RecursionError:
        raise LanestepError(f"{path}: its lists or tables are nested too deeply") from None
    return table


def read_text(path: Path) -> str:
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise LanestepError(f"{path}: expected an ordinary file")
        if status.st_size > MAX_FILE_BYTES:
            raise LanestepError(f"{path}: expected at most {MAX_FILE_BYTES >> 10} KiB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise LanestepError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise LanestepError(f"{path}: expected text saved as UTF-8") from None


def _normalised(value: Any, text_keys: tuple[str, ...], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _normalised(inner, text_keys, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_normalised(inner, text_keys) for inner in value]
    is_word = isinstance(value, str) and key not in text_keys
    return value.strip().lower() if is_word else value
