"""On the virtual clock these figures are exact, so their limits can be held as tests."""

import json

import pytest
from typer.testing import CliRunner

from tools.cli import app


def test_on_the_worst_link_traffic_events_feel_and_rejoin_stay_within_their_budgets():
    pytest.importorskip("zstandard")
    arguments = ["bench", "state", "--profile", "awful", "--seconds", "12", "--json"]
    figures = json.loads(CliRunner().invoke(app, arguments).stdout)["awful"]
    assert 0 < figures["payload_kb_s"] <= figures["zstd_payload_kb_s"] / 2
    assert figures["events"] and not any(figures["wrong_events"].values())
    assert figures["rejoins"] and figures["rejoin_round_trips"]["max"] <= 3
    assert 0 < figures["fight_datagram_bytes"] <= 1200
    assert figures["first_motion_frames"] == figures["windup_frames"] == 1


def test_the_rooms_of_a_real_worker_go_on_after_it_is_killed(monkeypatch):
    monkeypatch.setattr("tools.bench.support.worker_load.LATE_TICK", 60)
    monkeypatch.setattr("tools.bench.support.worker_load.SETTLE_S", 0)
    monkeypatch.setattr("tools.bench.state.LOAD_S", 1)
    figures = json.loads(CliRunner().invoke(app, "bench state --rooms 2 --json").stdout)
    assert figures["2 rooms"]["resumed_after_kill_s"] > 0
