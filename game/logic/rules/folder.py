"""A folder of rules or a mod, read on top of the shipped rules.

A mod's tables are merged into the shipped ones, key by key, and its lists replace theirs. A folder
that has all of `WHOLE_COPY` and no mod.toml replaces those files and the heroes instead, so what
was deleted from it stays deleted.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Final

from assets import ASSETS
from game.errors import LanestepError
from game.logic.rules.limits import MAX_FOLDER_ENTRIES
from game.logic.rules.toml_file import read_toml

SHIPPED: Final = ASSETS / "rules"
MANIFEST: Final = "mod.toml"
PLACED: Final = "placed.toml"  # no part of a whole copy, since the first release had none
WHOLE_COPY: Final = tuple(
    f"{name}.toml" for name in ("match", "units", "spells", "items", "blessings", "map", "bots")
)


class RulesFolder:
    """Files are named by their path within it, in lower case, as in `heroes/wren.toml`."""

    def __init__(self, path: Path) -> None:
        self.files = _files_in(path)
        self._shipped = _files_in(SHIPPED)
        self.is_whole_copy = MANIFEST not in self.files and self.files.keys() >= set(WHOLE_COPY)
        if self.is_whole_copy:
            kept = self._shipped.items()
            self._shipped = {name: it for name, it in kept if not name.startswith("heroes/")}
        self._unread = {name for name in self.files if name.endswith(".toml")} - {MANIFEST}

    def table(self, name: str) -> dict[str, Any]:
        self._unread.discard(name)
        own, shipped = self.files.get(name), self._shipped.get(name)
        if own is None:
            return read_toml(self._shipped[name])
        if shipped is None or self.is_whole_copy:
            return read_toml(own)
        merged: dict[str, Any] = _merged(read_toml(shipped), read_toml(own))
        return merged

    def keys(self, folder: str) -> list[str]:
        """Of the TOML files in a subfolder, sorted, since systems list files in any order."""
        paths = map(Path, {*self.files, *self._shipped})
        return sorted(it.stem for it in paths if it.suffix == ".toml" and it.parent == Path(folder))

    def images(self, folder: str) -> dict[str, Path]:
        """By key, from any depth within that subfolder."""
        found: dict[str, Path] = {}
        for name, path in sorted(self.files.items()):
            if name.startswith(f"{folder}/") and name.endswith(".svg"):
                if (key := Path(name).stem) in found:
                    raise LanestepError(f"{name}: expected only one {key}.svg in {folder}")
                found[key] = path
        return found

    def require_all_read(self, removed: Collection[str]) -> None:
        """In a mod a misnamed file would otherwise change nothing, in silence."""
        for name in self.files:
            is_art = name.startswith("art/") and name.endswith(".svg")
            if is_art and not name.startswith(("art/figures/", "art/icons/")):
                raise LanestepError(f"{name}: expected it in art/figures or art/icons")
        unread = sorted(self._unread - {f"heroes/{key}.toml" for key in removed})
        if unread and not self.is_whole_copy:
            folders = sorted({f"{name.split('/')[0]}/" for name in self._shipped if "/" in name})
            expected = f"{', '.join(WHOLE_COPY)}, {PLACED}, or a file in {' or '.join(folders)}"
            raise LanestepError(f"{unread[0]}: expected {expected}")


def _merged(shipped: Any, own: Any) -> Any:
    if not (isinstance(shipped, dict) and isinstance(own, dict)):
        return own
    if "en" in own:  # a new text must not keep the old one's translation
        return own
    return shipped | {key: _merged(shipped.get(key), value) for key, value in own.items()}


def _files_in(top: Path) -> dict[str, Path]:
    """Editors and version control leave hidden files and folders among them."""
    found: dict[str, Path] = {}
    folders, entries = [top], 0
    while folders:
        try:
            listed = list(folders.pop().iterdir())
        except OSError as error:
            raise LanestepError(f"{error.filename}: {error.strerror}") from None
        entries += len(listed)
        if entries > MAX_FOLDER_ENTRIES:
            raise LanestepError(f"{top}: expected at most {MAX_FOLDER_ENTRIES:,} files in a mod")
        for path in listed:
            name = path.relative_to(top).as_posix().lower()
            if path.name.startswith((".", "__MACOSX")):
                continue
            if path.is_dir():
                folders.append(path)
            elif found.setdefault(name, path) != path:
                raise LanestepError(f"{path}: expected no other file of that name in another case")
    return found
