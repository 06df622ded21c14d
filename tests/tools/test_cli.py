import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from game.version import VERSION
from tests.processes import ROOT
from tools.cli import app, main


@pytest.fixture
def printed(monkeypatch, capsys):
    def run(words):
        monkeypatch.setattr(sys, "argv", ["__main__.py", *words.split()])
        with pytest.raises(SystemExit, match=r"^0$"):
            main()
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.mark.parametrize("command", ["", "join ", "replay ", "replay verify ", "bench net "])
def test_help_names_the_program_and_gives_a_flag_no_value(printed, command):
    text = printed(f"{command}--help")
    assert text.startswith(f"Usage: lanestep {command}[OPTIONS]")
    assert "--help Show this message and exit." in text
    assert "bool" not in text.lower()


@pytest.mark.parametrize("command", ["", "server ", "replay info "])
def test_h_is_short_for_help(printed, command):
    assert printed(f"{command}-h") == printed(f"{command}--help")


def test_help_lists_each_command_with_its_whole_summary(printed):
    assert "the same command returns to the same seat." in printed("--help")
    assert "..." not in printed("replay --help").partition("Commands:")[2]


def test_version_is_the_newest_in_the_changelog(printed):
    assert printed("--version").split()[:2] == ["lanestep", VERSION]
    assert (ROOT / "CHANGELOG.md").read_text("utf-8").split("\n## ")[1].split()[0] == VERSION


def test_a_command_imports_no_other():
    script = "import sys, tools.cli\ntry: tools.cli.main()\nfinally: print(*sys.modules)"
    command = [sys.executable, "-c", script, "replay", "info", "absent"]
    modules = subprocess.run(command, capture_output=True, text=True).stdout.split()
    assert "tools.replay" in modules
    assert not {"server", "tools.bench", "tools.simnet", "pygame", "numpy"} & set(modules)


def test_every_benchmark_is_listed():
    listed = CliRunner().invoke(app, ["bench", "--help"]).stdout
    names = [path.stem for path in ROOT.glob("tools/bench/[a-z]*.py")]
    assert names
    assert [name for name in names if f" {name}  " not in listed] == []


@pytest.mark.parametrize(("typed", "meant"), [("simulat", "simulate"), ("bench nett", "net")])
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    done = CliRunner().invoke(app, typed)
    assert (done.exit_code, f"Did you mean '{meant}'" in done.output) == (2, True)


def test_a_path_may_begin_with_the_home_folder():
    done = CliRunner().invoke(app, ["play", "--rules", "~/no such rules"])
    assert str(Path.home() / "no such rules") in str(done.exception)


def test_simulate_plays_the_mode_and_team_size_that_it_is_given():
    def simulate(options):
        return CliRunner().invoke(app, f"simulate --ticks 30 --json {options}")

    brawl, classic = (simulate(f"--mode {mode} --team-size 2") for mode in ("Brawl", "classic"))
    brawl, classic = json.loads(brawl.stdout), json.loads(classic.stdout)
    assert (len(brawl["heroes"]), brawl["kills"]) == (4, [0] * 4)
    assert brawl["hash"] != classic["hash"]
    assert simulate("--team-size 6").exit_code == 2
    unknown = simulate("--mode tag")
    assert (unknown.exit_code, "classic, brawl" in unknown.output) == (2, True)
