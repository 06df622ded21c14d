"""`LANESTEP_MYPYC=1 pip install .` compiles the logic with mypyc. pyproject.toml has the rest.

Only a wheel is ever compiled, in a temporary folder. A compiled module takes precedence over its
source, so one that was left in the checkout would hide later edits.
"""

import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup

BUILD_REQUIREMENTS = ["mypy>=2.5,<3", "msgspec>=0.19"]
# mypyc drops the annotations of a class, which msgspec and the replay track need. So these modules
# stay interpreted, as does any that defines a Struct.
INTERPRETED = ("__init__.py", "model/scene.py", "rules/*.py", "state/diff.py", "state/stored.py")
COMPILED_ANYWAY = "rules/ruleset.py"  # read on every tick
DEFINES_STRUCT = re.compile(r"^class \w+\((\w*Struct|Data)\b", re.MULTILINE)


def can_compile(module: Path) -> bool:
    if DEFINES_STRUCT.search(module.read_text("utf-8")):
        return False
    return module.match(COMPILED_ANYWAY) or not any(map(module.match, INTERPRETED))


def compiled_logic(folder: str) -> list[Extension]:
    from mypyc.build import mypycify

    paths = sorted(it.as_posix() for it in Path("game/logic").rglob("*.py") if can_compile(it))
    options = ["--config-file=", "--strict", f"--cache-dir={folder}/mypy"]
    return mypycify(
        [*options, *paths],
        opt_level="2",
        debug_level="0",
        target_dir=folder,
        group_name="game.logic.native",
    )


wanted = os.environ.get("LANESTEP_MYPYC") == "1"
with TemporaryDirectory() as build:
    setup(
        setup_requires=BUILD_REQUIREMENTS if wanted else [],
        ext_modules=compiled_logic(build) if wanted and "bdist_wheel" in sys.argv else [],
        options={"build": {"build_base": build}},
    )
