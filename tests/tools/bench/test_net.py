"""On the virtual clock these figures are exact, so their limits can be held as tests."""

import json

import pytest
from typer.testing import CliRunner

from game.client.link_model import PROFILES
from game.client.report import spread
from game.version import SEATS
from tools.cli import app
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import busy_room


@pytest.mark.parametrize(("profile", "p99_ms"), [("lan", 70), ("wifi", 95), ("awful", 330)])
def test_latency_stays_within_its_budget(profile, p99_ms):
    """Over fewer commands the p99 moves by 8 ms with the seed. Without logic a minute is quick."""
    network = VirtualNetwork(1)
    nodes = busy_room(network, [PROFILES[profile]] * SEATS)
    network.run(60)
    latencies_s = [latency for node in nodes for latency in node.report.latencies_s]
    assert len(latencies_s) > 2600
    assert spread(latencies_s, 1000)["p99"] <= p99_ms


@pytest.mark.parametrize(
    ("profile", "up_kb_s", "down_kb_s"),
    [("lan", 0.7, 1.7), ("wifi", 1.7, 2.5), ("awful", 1.8, 5.0)],
)
@pytest.mark.slow
def test_traffic_stays_within_its_budget(profile, up_kb_s, down_kb_s):
    options = "--seconds", "15", "--profile", profile, "--json"
    run = json.loads(CliRunner().invoke(app, ["bench", "net", *options]).stdout)[profile]
    assert run["commands"] > 650
    assert run["latency_ms"]["p50"] < run["latency_ms"]["p99"]
    assert run["up_kb_s"] <= up_kb_s
    assert run["down_kb_s"] <= down_kb_s
