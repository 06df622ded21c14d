import re
import sys
from pathlib import Path

import pytest

from game.command_line import run_alone
from tests.processes import ROOT


@pytest.mark.parametrize("typed", ["pa$$word", "$PATH", "%PATH%", "100%%", "~", "*", "[a-z]*"])
def test_an_argument_arrives_as_typed(monkeypatch, typed):
    """Typer would expand these on Windows only, where `.ci/wine` runs this."""
    arrived = []

    def command(password: str = ""):
        arrived.append(password)

    monkeypatch.setattr(sys, "argv", ["lanestep", "--password", typed])
    with pytest.raises(SystemExit, match="0"):
        run_alone(command)
    assert arrived == [typed]


@pytest.mark.parametrize(("typed", "meant"), [("~/mod", Path.home() / "mod"), ("$a*", Path("$a*"))])
def test_a_path_may_begin_with_the_home_folder(monkeypatch, typed, meant):
    arrived = []

    def command(rules: Path):
        arrived.append(rules)

    monkeypatch.setattr(sys, "argv", ["lanestep", typed])
    with pytest.raises(SystemExit, match="0"):
        run_alone(command)
    assert arrived == [meant]


def test_every_command_is_started_by_that_one_module():
    sources = [path for top in ("game", "server", "tools") for path in (ROOT / top).rglob("*.py")]
    starters = [it for it in sources if re.search(r"typer\.(run|Typer)\(", it.read_text("utf-8"))]
    assert starters == [ROOT / "game" / "command_line.py"]
