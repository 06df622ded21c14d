import json
import os
import subprocess
import sys

import pytest


def test_it_runs_every_command_and_if_asked_reaches_every_screen():
    pytest.importorskip("psutil")
    screens = bool(os.environ.get("LANESTEP_ALL_WAITS"))
    words = "-m tools bench waits --json --seed 1 --minutes 0.05 --runs 1 --height 360"
    command = [sys.executable, *words.split(), "--screens" if screens else "--no-screens"]
    result = json.loads(subprocess.check_output(command))
    waits = result["any match"] | result["0.05 minutes"]
    assert {"--help", "main menu", "join, to tick 1", "replay diff"} < waits.keys()
    assert ("load a match, warm cache" in waits, "result screen" in waits) == (screens, screens)
    assert min(waits["replay verify"].values()) > 0
