import inspect
import os
import sys

import pytest

if build := os.environ.get("LANESTEP_COMPILED"):  # the tests import that instead of the checkout
    sys.path.insert(0, build)

SYSTEM_FOLDERS = {"io", "replay", "windows"}
SYSTEM_NAMES = {"home", "tmp_path", "socket", "subprocess", "processes", "Processes", "launch"}
SLOW_FILES = (
    "client/io/test_two_machines.py",
    "tests/test_real_processes.py",
    "tools/bench/test_render.py",
    "tools/bench/test_waits.py",
    "ui/test_held_window.py",
    "ui/test_journey.py",
)


def uses_system(item):
    """Whether a test uses files, sockets or processes: by its folder, or the names in its code."""
    code = inspect.unwrap(item.function).__code__
    names = {*code.co_names, *code.co_varnames}
    return item.path.parent.name in SYSTEM_FOLDERS or bool(names & SYSTEM_NAMES)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in filter(uses_system, items):
        item.add_marker("system")
    for item in items:
        if any(map(item.path.match, SLOW_FILES)):
            item.add_marker("slow")
    # The whole matches take longest, so they start first and the rest run beside them.
    items.sort(key=lambda item: item.path.name != "test_whole_matches.py")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real home folder."""
    monkeypatch.setenv("LANESTEP_HOME", str(tmp_path))
    return tmp_path
