"""Windows processes, under Wine, against Linux ones. `.ci/wine` sets Wine up and runs these."""

import json
import os
import subprocess
import sys

import pytest

from tests.processes import Processes, report_of, virtual_display, wait_for_log

WINDOWS_PYTHON = os.environ.get("LANESTEP_WINDOWS_PYTHON")
HELD_WINDOW = "tests.windows.held_window"
pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not WINDOWS_PYTHON, reason="run by .ci/wine"
)


@pytest.fixture
def linux(tmp_path):
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def windows(tmp_path):
    """Wine's current drive is the root folder, so a Linux path names the same file there."""
    (home := tmp_path / "游戏 é").mkdir()
    with Processes(home, python=("wine", WINDOWS_PYTHON)) as started:
        yield started


def test_a_match_of_bots_has_one_hash_and_its_replay_verifies_on_the_other_system(linux, windows):
    def simulate(system):
        replay = system.home / "bots.replay"
        status, out, errors = system.run("simulate", "--ticks", 300, "--record", replay, "--json")
        assert status == 0, errors
        return json.loads(out), replay

    (on_linux, linux_replay), (on_windows, windows_replay) = simulate(linux), simulate(windows)
    assert on_windows == on_linux
    assert linux.run("replay", "verify", windows_replay)[0] == 0
    assert windows.run("replay", "verify", linux_replay)[0] == 0


def test_a_windows_window_plays_a_linux_client_to_one_hash_though_its_title_bar_is_held(
    linux, windows, monkeypatch
):
    password = "--password", "pa$$word %OS% ~ *"
    common = "--players", 2, "--create", *password
    with virtual_display() as display:
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
        server, port = windows.server()
        ann = linux.join(port, "Ann", *common)
        wait_for_log(server, "'Ann' joined")
        report = windows.home / "Bob.json"
        options = f"127.0.0.1:{port}", "--name", "Bob", "--autoplay", "--report", report, *common
        window = windows.start("join", *options, module=HELD_WINDOW, stderr=subprocess.STDOUT)
        window.wait()
    os.set_blocking(window.stdout.fileno(), False)  # Wine's desktop process keeps the pipe open
    out = window.stdout.buffer.read().decode()
    assert window.returncode == 0, out
    assert {"driver: windows", "held: True, present: True"} <= set(out.splitlines()), out
    bob = json.loads(report.read_text("utf-8"))
    watcher = linux.join(port, "Cat", "--spectate", "--ticks", bob["tick"], *password)
    assert report_of(watcher)["hash"] == bob["hash"]
    ann[0].terminate()
    for player in (report_of(ann), bob):
        assert (player["desyncs"], player["commands_applied"] > 0) == (0, True)
