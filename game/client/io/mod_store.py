"""Mods in the home folder: the player's own in `mods`, and those of rooms in `received-mods`."""

import contextlib
import logging
from pathlib import Path

from game.client.mod_exchange import LoadedMod, open_mod
from game.errors import LanestepError
from game.io.files import write_atomically
from game.io.home import files_in, home_folder
from game.protocol.mods import MAX_MOD_BYTES, ModInfo, PackedMod

KEPT_MODS = 40  # the most recently played: at most 10 MiB

log = logging.getLogger(__name__)


def own_mods_folder() -> Path:
    return home_folder() / "mods"


def own_mods() -> list[Path]:
    found = files_in(own_mods_folder(), "*")
    folders = [path for path in found if path.is_dir() and not path.name.startswith((".", "__"))]
    return sorted(folders, key=lambda path: path.name.casefold())


def find_stored(info: ModInfo) -> LoadedMod | None:
    """It is checked again, so a damaged file is only a mod that has to be received again."""
    try:
        with _path(info).open("rb") as file:
            return open_mod(info, file.read(MAX_MOD_BYTES))
    except (OSError, LanestepError):
        return None


def store(mod: PackedMod) -> None:
    path = _path(mod.info)
    try:
        write_atomically(path, mod.data)
    except OSError as error:
        log.warning("the mod is not kept, so a return would receive it again: %s", error)
        return
    with contextlib.suppress(OSError):  # another window is deleting them too
        by_age = sorted(files_in(path.parent, "*.mod"), key=lambda it: it.stat().st_mtime)
        for old in by_age[:-KEPT_MODS]:
            old.unlink()


def _path(info: ModInfo) -> Path:
    """One file, named by the hash of its contents. Nothing in a mod is ever used as a path."""
    return home_folder() / "received-mods" / f"{info.id.hex()}.mod"
