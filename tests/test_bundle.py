"""The bundle that LANESTEP_BUNDLE names, with nothing on PATH. `.ci/bundle` makes one."""

import json
import os
from pathlib import Path

import pytest

from game.replay.format import load_replay
from game.replay.parallel_verify import MIN_TICKS
from game.replay.store import ReplayStore
from game.version import VERSION
from tests.processes import Processes, report_of, wait_for_log, wait_until

EXECUTABLE = os.environ.get("LANESTEP_BUNDLE")
pytestmark = pytest.mark.skipif(not EXECUTABLE, reason="run by .ci/bundle")


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with Processes(tmp_path, executable=(EXECUTABLE,)) as started:
        yield started


def output_of(processes, *arguments):
    status, out, errors = processes.run(*arguments)
    assert status == 0, errors
    return out


def test_it_has_every_command_and_its_exit_statuses(bundle):
    assert output_of(bundle, "--version").startswith(f"lanestep {VERSION} ")
    assert "Usage: lanestep " in output_of(bundle, "--help")
    assert " relay " in output_of(bundle, "bench", "--help")
    assert bundle.run("-m", "pip")[0] == 2
    status, _, errors = bundle.run("replay", "info", "没有")
    assert (status, errors.count("\n"), "没有" in errors) == (1, 1, True)


def test_it_simulates_as_the_source_does_and_verifies_on_several_cores(bundle, tmp_path):
    options = "simulate", "--mode", "brawl", "--team-size", 2, "--ticks", MIN_TICKS + 1, "--json"
    frozen = json.loads(output_of(bundle, *options, "--record", tmp_path / "bots.replay"))
    with Processes(tmp_path) as source:
        assert frozen["hash"] == json.loads(output_of(source, *options))["hash"]
    assert frozen["tick"] > MIN_TICKS
    assert frozen["compiled"] == any(Path(EXECUTABLE).parent.rglob("*__mypyc*"))
    output_of(bundle, "replay", "verify", tmp_path / "bots.replay")


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_its_relay_children_and_indexer_run_a_locked_room_with_a_mod(bundle, tmp_path, sync):
    output_of(bundle, "mod", "new", tmp_path / "my mod")
    server, port = bundle.server("--sync", sync, "--workers", int(sync == "state"))
    wait_for_log(server, "worker is ready" if sync == "state" else "the referee is ready")
    options = "--rules", tmp_path / "my mod", "--password", "sesame", "--create", "--players", 1
    report = report_of(bundle.join(port, "Ann", *options, "--ticks", 30))
    assert (report["tick"], report["desyncs"], report["commands_applied"] > 0) == (30, 0, True)
    store = ReplayStore(tmp_path)
    wait_until(lambda: store.listings()[0].summary)
    assert load_replay(store.listings()[0].path).track


def test_it_draws_the_menu(bundle):
    assert json.loads(output_of(bundle, "bench", "start", "--runs", 1, "--json"))["cpu_s"] > 0


def test_it_comes_with_the_licences():
    text = Path(EXECUTABLE).with_name("LICENCES.txt").read_text("utf-8")
    for words in ("GNU LESSER GENERAL PUBLIC", "SIL OPEN FONT", "PYTHON SOFTWARE FOUNDATION"):
        assert words in text
