"""Which modules and files go into a bundle. `lanestep.spec` gives these lists to PyInstaller."""

import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.machinery import all_suffixes
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from game.io.child_process import SOURCE_ROOT

_PACKAGES = "assets", "game", "server", "tools"
_FOR_DEVELOPERS = "tools.bundle", "tools.trailer", "tools.train_view_codec"
# Only imports that never run lead to these. Readline would also bring the GPL.
_UNUSED_MODULES = (
    *("_curses", "_uuid", "doctest", "pdb", "pydoc_data", "readline", "tkinter"),
    *("markdown_it", "numpy.distutils", "numpy.f2py", "numpy.testing", "pygments"),
)
# Linux's graphics drivers need the system's own, which may be newer. Windows ignores a copy.
_SYSTEM_LIBRARIES = "libstdc++.so*", "libgcc_s.so*", "ucrtbase.dll", "api-ms-win-*.dll"
_SECOND_COPIES = "pygame/*.dll"  # pygame's hook puts each in the top folder
_UNUSED_FONTS = tuple(
    f"NotoSans{face}*" for face in ("JP", "Arabic", "Georgian", "Hebrew", "-Italic", "-BoldItalic")
)

Entry = tuple[str, str, str]  # PyInstaller's: the name in the bundle, the source, and a type


def own_modules() -> list[str]:
    """All are named, since commands and child processes are imported by name."""
    names = set()
    for path in _own_files():
        if path.name.endswith(tuple(all_suffixes())):
            parts = *path.parent.parts, path.name.partition(".")[0]
            names.add(".".join(parts).removesuffix(".__init__"))
    return sorted(name for name in names if not name.startswith(_FOR_DEVELOPERS))


def own_data() -> list[tuple[str, str]]:
    """The assets and the source. `state/stored.py` runs source, and tracebacks quote it."""
    return [
        (str(SOURCE_ROOT / path), str(path.parent))
        for path in _own_files()
        if path.suffix == ".py" or path.parts[0] == "assets"
    ]


def _own_files() -> list[Path]:
    paths = (path for package in _PACKAGES for path in (SOURCE_ROOT / package).rglob("*.*"))
    return [it.relative_to(SOURCE_ROOT) for it in paths if "__pycache__" not in it.parts]


def dependencies() -> dict[str, metadata.Distribution]:
    """Lanestep's own, without its extras, and theirs in turn."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution("lanestep")]
    while waiting:
        for needed in map(Requirement, waiting.pop().requires or ()):
            name = canonicalize_name(needed.name)
            if name not in found and (not needed.marker or needed.marker.evaluate({"extra": ""})):
                found[name] = metadata.distribution(name)
                waiting.append(found[name])
    return dict(sorted(found.items()))


def excluded_modules() -> list[str]:
    """With every other installed package, so that the environment does not change the bundle."""
    needed = dependencies().keys()
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if needed.isdisjoint(map(canonicalize_name, owners))
        and module not in (*_PACKAGES, *sys.stdlib_module_names)
    ]
    return [*others, *_UNUSED_MODULES]


def without_unused(entries: Iterable[Entry]) -> list[Entry]:
    patterns = *_SYSTEM_LIBRARIES, _SECOND_COPIES, *_UNUSED_FONTS
    return [entry for entry in entries if not any(map(PurePath(entry[0]).match, patterns))]
