"""On the virtual clock these figures are exact, so their limits can be held as tests."""

import json

import pytest
from typer.testing import CliRunner

from tools.cli import app

# p99 in ms, and kB/s up and down
BUDGETS = {"lan": (70, 0.7, 1.7), "wifi": (100, 1.7, 2.5), "awful": (330, 1.8, 5.0)}


@pytest.mark.parametrize("profile", BUDGETS)
def test_latency_and_traffic_stay_within_their_budgets(profile):
    options = "--seconds", "15", "--profile", profile, "--json"
    run = json.loads(CliRunner().invoke(app, ["bench", "net", *options]).stdout)[profile]
    p99_ms, up_kb_s, down_kb_s = BUDGETS[profile]
    assert run["commands"] > 650
    assert run["latency_ms"]["p99"] <= p99_ms
    assert run["up_kb_s"] <= up_kb_s
    assert run["down_kb_s"] <= down_kb_s
