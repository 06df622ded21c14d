"""`LANESTEP_MYPYC=1 pip install .` compiles the logic with mypyc. pyproject.toml has the rest.

Only a wheel is ever compiled, in a temporary folder. A compiled module takes precedence over its
source, so one that was left in the checkout would hide later edits.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

BUILD_REQUIREMENTS = ["mypy>=2.5,<3", "msgspec>=0.19"]
# msgspec and the replay track read the annotations of these modules' classes, and mypyc drops them.
INTERPRETED = (
    "__init__.py",
    "map/spec.py",
    "model/scene.py",
    "rules/abilities.py",
    "rules/bots.py",
    "rules/effects.py",
    "rules/schema.py",
    "rules/values.py",
    "state/bot_memory.py",
    "state/units.py",
    "state/world.py",
    # These are seldom run, and handle values of any type, which compiled code would refuse.
    "rules/checks.py",
    "rules/limits.py",
    "rules/loading.py",
    "rules/placeholders.py",
    "rules/toml_file.py",
    "rules/tooltips.py",
    "state/diff.py",
)


def compiled_logic(folder: str) -> list[Extension]:
    from mypyc.build import mypycify

    modules = sorted(Path("game/logic").rglob("*.py"))
    paths = [path.as_posix() for path in modules if not any(map(path.match, INTERPRETED))]
    options = ["--config-file=", "--strict", f"--cache-dir={folder}/mypy"]
    extensions = mypycify(
        [*options, *paths],
        opt_level="2",
        debug_level="0",
        target_dir=folder,
        group_name="game.logic.native",
    )
    # The first extension holds all the code. The others are a stub for each module.
    for source in map(Path, extensions[0].sources):
        source.write_bytes(Path("tools/slot_cache.h").read_bytes() + source.read_bytes())
    return extensions


wanted = os.environ.get("LANESTEP_MYPYC") == "1"
with TemporaryDirectory() as build:
    setup(
        setup_requires=BUILD_REQUIREMENTS if wanted else [],
        ext_modules=compiled_logic(build) if wanted and "bdist_wheel" in sys.argv else [],
        options={"build": {"build_base": build}},
    )
