"""A bundle's LICENCES.txt."""

import re
from importlib import metadata
from pathlib import Path

from game.errors import LanestepError
from tools.bundle.contents import dependencies

_LICENCE_FILE = re.compile(r"(.*[-_.])?(licen[cs]e|copying|notice|lgpl)", re.IGNORECASE)
_CODE_SUFFIXES = ".py", ".pyc", ".pyi"
# The wheels of pygame-ce and Python's installers bring native libraries without their licences.
_NATIVE = Path(__file__).with_name("native_licences.txt")
_RULE = "=" * 100


def licences_text() -> str:
    """PyInstaller's is for its bootloader, and mypy's for the runtime in the compiled logic."""
    tools = map(metadata.distribution, ("mypy", "pyinstaller"))
    sections = map(_section, (*dependencies().values(), *tools))
    opening = "Lanestep is built with the software and fonts below, each under its own licence.\n"
    return "\n".join([opening, *sections, _NATIVE.read_text("utf-8")])


def _section(package: metadata.Distribution) -> str:
    texts = [
        f"--- {file}\n\n{Path(file.locate()).read_text('utf-8', 'replace').strip()}\n"
        for file in package.files or ()
        if _LICENCE_FILE.match(file.name) and file.suffix not in _CODE_SUFFIXES
    ]
    if not texts:
        raise LanestepError(f"{package.name} {package.version} came without a licence file")
    return "\n".join([f"{_RULE}\n{package.name} {package.version}\n{_RULE}\n", *texts])
