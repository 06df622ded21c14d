"""Installs Lanestep in a temporary folder, runs PyInstaller on that, and packs the result."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from game.errors import LanestepError
from game.io.child_process import SOURCE_ROOT, last_error_line
from game.version import VERSION

_BUILD_PROBE = """
from setuptools import Extension, setup
setup(ext_modules=[Extension("probe", ["probe.c"])], script_args=["build_ext"])
"""
_QUIET = {"PYI_LOG_LEVEL": "ERROR", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
_PROBE = "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n"


def build(
    pure: Annotated[bool, typer.Option("--pure", help="Do not compile the logic.")] = False,
    installed: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Bundle this target of `pip install --target`."),
    ] = None,
    archive: Annotated[bool, typer.Option(help="Also pack the folder.")] = True,
    dist: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="For the results; dist without.")
    ] = None,
) -> None:
    """Make a folder that runs on this system with no Python, and its archive."""
    folder = (dist or SOURCE_ROOT / "dist").absolute() / "lanestep"
    if folder.exists() and not _is_bundle(folder):
        raise LanestepError(f"{folder} is not a bundle, and would be replaced: move it")
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        bundle = _freeze((installed or _install(work, pure)).absolute(), work)
        if folder.exists():
            shutil.rmtree(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(bundle, folder)
    _check_runs(folder)
    print(folder)
    if archive:
        packed = _pack(folder)
        print(f"{packed} ({packed.stat().st_size / 1e6:.1f} MB)")


def _is_bundle(folder: Path) -> bool:
    """Or what is left of one that could not be deleted whole, since it was running."""
    names = {path.name.lower() for path in folder.iterdir()}
    return not names or bool(names & {"_internal", "lanestep.app"})


def _install(work: Path, pure: bool) -> Path:
    compiled = not pure and _has_c_compiler(work)
    if compiled:
        _progress("Compiling the logic. This takes about two minutes.")
    elif not pure:
        _progress("No C compiler with Python's headers was found, so the logic stays pure Python.")
    target = work / "installed"
    arguments = "install", "--quiet", "--no-deps", "--no-compile", "--target", str(target), "."
    _run("pip", *arguments, cwd=SOURCE_ROOT, LANESTEP_MYPYC=str(int(compiled)))
    return target


def _has_c_compiler(work: Path) -> bool:
    """Asked first, so that an error in compiling the logic stops the build."""
    (work / "probe.c").write_text(_PROBE, "utf-8")
    command = [sys.executable, "-c", _BUILD_PROBE]
    return subprocess.run(command, cwd=work, capture_output=True, check=False).returncode == 0


def _freeze(installed: Path, work: Path) -> Path:
    spec = installed / "tools" / "bundle" / "lanestep.spec"
    if not spec.is_file():
        raise LanestepError(f"{installed} holds no installed Lanestep")
    _progress("Running PyInstaller.")
    folders = f"--distpath={work / 'dist'}", f"--workpath={work / 'build'}"
    # `-m` puts the current folder first on the path, so the checkout's modules are not taken.
    _run("PyInstaller", *folders, str(spec), cwd=installed, **_QUIET)
    bundle = work / "dist" / "lanestep"
    if sys.platform == "linux":
        _strip_python(bundle / "_internal")
    if sys.platform == "darwin":  # the app holds a second copy of the program
        shutil.rmtree(bundle)
        bundle.mkdir()
        (work / "dist" / "Lanestep.app").rename(bundle / "Lanestep.app")
        (bundle / "lanestep").symlink_to("Lanestep.app/Contents/MacOS/lanestep")
    for text in (spec.with_name("README.txt"), work / "build" / "lanestep" / "LICENCES.txt"):
        shutil.copy(text, bundle)
    return bundle


def _strip_python(libraries: Path) -> None:
    """Its debug symbols can take 25 MB. The wheels' libraries are left: `strip` breaks some."""
    paths = *libraries.glob("libpython*"), *libraries.glob("python3*/lib-dynload/*.so")
    subprocess.run(["strip", "--strip-debug", *paths], check=True)  # PyInstaller needs binutils too


def _check_runs(folder: Path) -> None:
    command = [str(folder / "lanestep"), "simulate", "--ticks=1"]
    if (done := subprocess.run(command, capture_output=True, check=False)).returncode:
        raise LanestepError(f"the bundle does not run: {last_error_line(done.stderr)}")


def _pack(folder: Path) -> Path:
    """Outside Windows a bundle has symbolic links and executable files, which tar keeps."""
    _progress("Packing.")
    system = platform.system().replace("Darwin", "macOS")
    name = f"lanestep-{VERSION}-{system}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "xztar"
    return Path(shutil.make_archive(str(folder.with_name(name)), kind, folder.parent, folder.name))


def _run(module: str, *arguments: str, cwd: Path, **environment: str) -> None:
    command = [sys.executable, "-m", module, *arguments]
    if subprocess.call(command, cwd=cwd, env=os.environ | environment, stdout=sys.stderr):
        raise LanestepError(f"{module} failed: see its message above")


def _progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
