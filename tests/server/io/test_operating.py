import contextlib
import gc
import http.client
import json
import os
import socket
import weakref

import pytest
from prometheus_client.parser import text_string_to_metric_families

from game.protocol.messages import NoticeKind
from server.io.console import table
from server.io.status import counted_percentile, take_status
from tests.network import enter, relay_match, start_match, topics
from tests.processes import Processes, report_of, wait_for_log, wait_until
from tools.simnet.network import VirtualNetwork


def read_metrics(port):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as web:
        web.request("GET", "/metrics")
        families = text_string_to_metric_families(web.getresponse().read().decode())
    return {sample.name: sample.value for family in families for sample in family.samples}


def test_the_table_lists_rooms_and_players_with_their_names_as_plain_text():
    network = VirtualNetwork()
    _, gone = start_match(network, 2, room="[red]房间")
    enter(network, "[/b]Eye", room="[red]房间", spectate=True)
    gone.leave()
    network.run(65)
    enter(network, "Ann", room="next")
    status = take_status(network.relay, 0, 0)
    assert table(status, height=20).plain.splitlines() == [
        "2 rooms, 3 connected, p99 1 ms late",
        "[red]房间  playing 1:04",
        "  azure  p0 (1 ms)",
        "  ember  p1 (away)",
        "  watch  [/b]Eye (1 ms)",
        "next  lobby 0:00",
        "  azure  Ann (0 ms)",
    ]
    assert table(status, height=8).plain.endswith("and 1 more rooms")


def test_percentiles_of_counted_values():
    assert [counted_percentile({1: 98, 5: 1, 9: 1, 20: 0}, p) for p in (50, 99, 100)] == [1, 5, 9]
    assert counted_percentile({}, 99) == 0


def test_stopping_tells_the_clients():
    network = VirtualNetwork()
    (node,) = start_match(network, 1)
    network.run(1)
    for data, _ in network.relay.stop()[1]:
        node.deliver(data)
    assert topics(node)[-1] is NoticeKind.RELAY_STOPPING


def test_a_room_that_is_over_leaves_nothing_in_memory_or_on_disk(tmp_path):
    network = VirtualNetwork(home=tmp_path)
    for node in start_match(network, 2):
        node.leave()
    match = weakref.ref(relay_match(network).desyncs)
    network.run(610)
    gc.collect()
    assert (match(), network.relay.sessions, list(tmp_path.rglob("*.*"))) == (None, {}, [])
    network.kill_relay()


def test_journals_that_were_left_behind_are_bounded_but_never_deleted(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("game.io.home.MAX_FOLDER_BYTES", 5)
    (tmp_path / "port-1").mkdir()
    (tmp_path / "port-1" / "old.journal").write_bytes(b"precious")
    network = VirtualNetwork(home=tmp_path)
    start_match(network, 1)
    assert "so delete some" in caplog.text
    assert [path.name for path in tmp_path.rglob("*.journal")] == ["old.journal"]
    network.kill_relay()


def test_metrics_are_served_on_loopback_and_the_log_is_plain_lines(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        metrics_port = probe.getsockname()[1]
    with Processes(tmp_path) as processes:
        server, port = processes.server("--metrics", metrics_port, "--referee", "off")
        assert f"http://127.0.0.1:{metrics_port}/metrics" in server.stderr.readline()
        joined = processes.join(port, "Ann", "--ticks", 45)
        wait_for_log(server, "INFO room 'main': 'Ann' joined\n")
        wait_until(lambda: read_metrics(metrics_port)["lanestep_frame_late_seconds_count"] > 0)
        assert read_metrics(metrics_port)["lanestep_rooms"] == 1
        assert report_of(joined)["tick"] == 45


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_terminal_gets_the_live_table(tmp_path, monkeypatch):
    import pty

    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with Processes(tmp_path) as processes, os.fdopen(screen, "rb", buffering=0) as shown:
        options = "--bind", "127.0.0.1", "--port", 0, "--json", "--referee", "off"
        server = processes.start("server", *options, stderr=terminal)
        os.close(terminal)
        processes.join(json.loads(server.stdout.readline())["port"], "Ann")
        seen = bytearray()
        wait_until(lambda: seen.extend(shown.read(4096)) or b"azure  Ann (" in seen)
    assert b"1 rooms, 1 connected" in seen


@pytest.mark.slow
def test_the_load_benchmark_loses_no_command(tmp_path):
    with Processes(tmp_path) as processes:
        status, out, errors = processes.run(
            "bench", "relay", "--rooms", 2, "--seconds", 1, "--json"
        )
    assert status == 0, errors
    figures = json.loads(out)
    assert (figures["rooms"], figures["players"], figures["commands_lost"]) == (2, 20, 0)
    assert figures["commands"] > 300
