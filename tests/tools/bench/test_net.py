"""On the virtual clock these figures are exact, so their limits can be held as tests."""

import pytest

from game.client.link_model import PROFILES
from tools.bench.net import measure
from tools.bench.support.output import spread


@pytest.mark.parametrize(
    ("profile", "p99_ms", "down_kb_s"),
    [("lan", 70, 1.5), ("wifi", 105, 2.5), ("mobile", 210, 4.5), ("awful", 370, 7)],
)
def test_latency_and_traffic_stay_within_their_budgets(profile, p99_ms, down_kb_s):
    run = measure(PROFILES[profile], seconds=20, seed=1)
    assert len(run.latencies_s) > 900
    assert spread(run.latencies_s, 1000)["p99"] <= p99_ms
    assert run.down_kb_s <= down_kb_s
    assert run.up_kb_s <= (0.9 if profile == "lan" else 1.5)
