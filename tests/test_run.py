"""run.py in a checkout of its own. It makes real environments, but pip and the game are faked."""

import runpy
import shutil
import subprocess
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.processes import ROOT


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the game, and returns the names of the environments whose Python was started."""
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    used = set()

    def call(command, **_):
        assert Path(command[0]).exists()
        used.add(Path(command[0]).relative_to(tmp_path).parts[0])
        return 0

    def run_():
        used.clear()
        assert runpy.run_path(str(tmp_path / "run.py"))["main"]([]) == 0
        return used

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", lambda *_: None)
    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(subprocess, "Popen", lambda it: SimpleNamespace(wait=lambda: call(it)))
    return run_


def contents(top):
    return {path: path.is_file() and path.read_bytes() for path in (top, *top.rglob("*"))}


@pytest.mark.parametrize("make", [venv.create, Path.mkdir, Path.touch])
def test_a_venv_of_the_users_own_is_left_as_it_is_and_the_game_still_runs(run, tmp_path, make):
    make(tmp_path / ".venv")
    before = contents(tmp_path / ".venv")
    assert run() == run() == {".venv-lanestep"}
    assert contents(tmp_path / ".venv") == before


def test_its_own_environment_is_made_again_after_an_interruption_or_a_lost_python(
    run, tmp_path, monkeypatch
):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(venv.EnvBuilder, "_setup_pip", interrupt)
        run()
    assert run() == {".venv"}
    for python in list(tmp_path.glob(".venv/*/python*")):
        if not python.is_dir():
            python.unlink()
    assert run() == {".venv"}


def test_with_both_names_taken_it_says_which_to_free(run, tmp_path):
    for name in (".venv", ".venv-lanestep"):
        (tmp_path / name).mkdir()
    with pytest.raises(SystemExit, match=r"\.venv-lanestep.*rename"):
        run()
