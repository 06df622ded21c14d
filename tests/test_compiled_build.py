"""The build that LANESTEP_COMPILED names, against the checkout. `.ci/compiled` makes one.

With that variable every other test runs on the build too, the pinned hashes among them.
"""

import inspect
import json
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from game.logic.tick import step
from tests.processes import ROOT, Processes, report_of

BUILD = os.environ.get("LANESTEP_COMPILED")
pytestmark = pytest.mark.skipif(not BUILD, reason="run by .ci/compiled")


@pytest.fixture
def pure(tmp_path):
    """Its processes start in the checkout, which comes before PYTHONPATH."""
    with Processes(tmp_path) as started:
        yield started


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", BUILD)
    with Processes(tmp_path, python=(sys.executable, "-P")) as started:
        yield started


def test_these_tests_run_on_the_compiled_logic_of_this_very_source():
    assert inspect.isbuiltin(step)
    for source in (ROOT / "game" / "logic").rglob("*.py"):
        assert Path(BUILD, source.relative_to(ROOT)).read_bytes() == source.read_bytes(), source


def test_building_leaves_no_compiled_module_in_the_checkout():
    found = [*ROOT.glob("game/**/*"), *ROOT.glob("build/**/*"), *ROOT.glob("*")]
    assert [path for path in found if path.name.endswith(tuple(EXTENSION_SUFFIXES))] == []


def test_simulate_says_which_build_it_is_and_nothing_else_differs(pure, compiled):
    options = "simulate", "--seed", 7, "--ticks", 2000, "--lag-compensation", 200, "--json"
    slow, fast = (json.loads(build.run(*options)[1]) for build in (pure, compiled))
    assert (slow.pop("compiled"), fast.pop("compiled")) == (False, True)
    assert slow == fast


def test_a_compiled_and_a_pure_client_share_a_room(pure, compiled):
    _, port = compiled.server()
    common = "--players", 2, "--ticks", 150
    joined = pure.join(port, "Ann", *common), compiled.join(port, "Bob", *common)
    ann, bob = map(report_of, joined)
    assert (ann["tick"], ann["hash"]) == (150, bob["hash"])
    for report in (ann, bob):
        assert (report["desyncs"], report["commands_applied"] > 0) == (0, True)
