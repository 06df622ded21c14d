"""Runs Lanestep from a checkout with nothing but Python, in a virtual environment of its own.

python run.py               the game
python run.py test          the quick tests; `test -m slow` runs the rest
python run.py build         a folder that runs with no Python, and its archive, in dist/
python run.py server ...    any other `lanestep` command
"""

import contextlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENTS = ROOT / ".venv", ROOT / ".venv-lanestep"
OURS, HAS_PIP = "made-by-lanestep", "installed-pip"  # empty files that only this script writes
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"
EXTRAS = {"test": "test", "bench": "bench", "build": "build", "check": "dev"}
ON_ALL_CORES = "-n", "auto", "--dist", "worksteal"
CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("mypy",),
    ("lint-imports",),
)


def choose_environment() -> Path:
    """One that this script made, or else a new one. Any other is the user's, and is left alone."""
    for folder in ENVIRONMENTS:
        if (folder / OURS).exists() or (folder / HAS_PIP).exists():
            return folder
    for folder in ENVIRONMENTS:
        if not os.path.lexists(folder):
            return folder
    sys.exit(f"run.py did not make {ENVIRONMENTS[-1]}, and needs that name: rename it")


def install(environment: Path, extra: str) -> None:
    """Once, and again whenever the dependencies change or the checkout moves."""
    python, stamp = environment / PYTHON, environment / f"installed-{extra or 'game'}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if python.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {environment}. This takes a minute, once.", file=sys.stderr, flush=True)
    if not (environment / HAS_PIP).exists() or not python.exists():
        builder = venv.EnvBuilder(with_pip=True, symlinks=os.name != "nt")
        environment.mkdir(exist_ok=True)
        builder.clear_directory(environment)
        (environment / OURS).touch()  # first, so that an interrupted set-up is ours to repeat
        builder.create(environment)
        (environment / HAS_PIP).touch()
    command = [str(python), "-m", "pip", "install", "--quiet", "-e"]
    if subprocess.call([*command, f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the dependencies: see its message above")
    stamp.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that older Pythons meet
        sys.exit(f"Lanestep needs Python 3.11 or newer, and this is {sys.version.split()[0]}")
    word = arguments[0] if arguments else ""
    environment = choose_environment()
    install(environment, EXTRAS.get(word, ""))
    python = environment / PYTHON
    if word == "check":
        return max(subprocess.call([python.parent / c[0], *c[1:]], cwd=ROOT) for c in CHECKS)
    if word == "test":
        chosen = arguments[1:] or ["-m", "not slow"]
        return subprocess.call([python, "-m", "pytest", *ON_ALL_CORES, *chosen], cwd=ROOT)
    command = ["tools.bundle", *arguments[1:]] if word == "build" else ["tools", *arguments]
    game = subprocess.Popen([python, "-P", "-m", *command])
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # the game got it too, and is winding up
            return game.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
