"""On the virtual clock these figures are exact, so their limits can be held as tests."""

import json

from typer.testing import CliRunner

from tools.cli import app

BUDGETS = {"lan": (70, 1.5), "wifi": (105, 2.5), "mobile": (210, 4.5), "awful": (370, 7)}


def test_latency_and_traffic_stay_within_their_budgets():
    figures = json.loads(
        CliRunner().invoke(app, ["bench", "net", "--seconds", "20", "--json"]).stdout
    )
    for profile, (p99_ms, down_kb_s) in BUDGETS.items():
        run = figures[profile]
        assert run["commands"] > 900
        assert run["latency_ms"]["p99"] <= p99_ms
        assert run["down_kb_s"] <= down_kb_s
        assert run["up_kb_s"] <= (0.9 if profile == "lan" else 1.5)
