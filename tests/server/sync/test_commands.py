"""`--sync` on real processes, and the benchmark."""

from game.presentation.prediction.modes import PredictMode
from tests.processes import Processes, report_of, wait_for_log
from tools.scenarios import busy_match


def test_a_relays_scheme_is_the_default_and_whoever_opens_a_room_may_choose_another(tmp_path):
    with Processes(tmp_path) as processes:
        server, port = processes.server("--sync", "Pipelined", "--referee", "off")
        pair = [processes.join(port, name, "--players", 2, "--ticks", 30) for name in "ab"]
        wait_for_log(server, "begins (pipelined")
        alone = processes.join(port, "c", "--room", "other", "--sync", "strict", "--ticks", 30)
        wait_for_log(server, "begins (strict")
        first, second, third = map(report_of, (*pair, alone))
    assert first["hash"] == second["hash"]
    assert third["commands_applied"] == third["commands_sent"] > 0


def test_the_benchmark_shows_the_input_delay_and_that_prediction_hides_it():
    row = busy_match.measure("strict", ["lan"] * 3, seconds=3, clicks=1, seed=1)
    assert (row["tick_hz"], row["stalls_per_min"]) == (15, 0)
    assert 200 < row["latency_ms"]["p50"] < 267
    assert row["response_ms"].keys() == set(PredictMode)
    assert row["response_ms"]["presentation"] < 50 < 200 < row["response_ms"]["off"]
