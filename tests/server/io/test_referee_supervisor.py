"""The referee as the real process that it is."""

import os
import signal
import sys

import pytest

from game.client.client import Phase
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.logic.state.snapshot import world_hash
from game.protocol.log import Header, SeatHeader
from server.io import supervisor
from server.io.supervisor import REFEREE, Supervisor
from server.referee.client import RefereeClient, RefereeMode
from server.referee.messages import AuditRequest
from tests.processes import Processes, wait_for_log, wait_until
from tests.server.faults import alter


@pytest.fixture
def processes(tmp_path, monkeypatch):
    monkeypatch.setenv("LANESTEP_HOME", str(tmp_path))
    with Processes(tmp_path) as started:
        yield started


def test_it_settles_one_against_one_by_the_servers_rules_and_dies_with_a_killed_relay(
    processes, tmp_path, hasty_folder, hasty_rules
):
    server, port = processes.server("--rules", hasty_folder)
    wait_for_log(server, "the referee is ready")
    connections = [
        connect(f"127.0.0.1:{port}", JoinRequest(name, players=2), hasty_rules)
        for name in ("Ann", "小明")
    ]
    for udp_client in connections:
        processes.callback(udp_client.close)
    ann, ming = (udp_client.client for udp_client in connections)

    def play_until(condition):
        wait_until(lambda: [udp_client.pump() for udp_client in connections] and condition())

    play_until(lambda: ming.phase is Phase.LIVE and ming.match.world.tick > 2)
    bad_tick = alter(connections[1])
    play_until(lambda: list(tmp_path.glob("desyncs/*.txt")))
    play_until(lambda: world_hash(ann.match.world) == world_hash(ming.match.world))
    (report,) = tmp_path.glob("desyncs/*.txt")
    assert "Out of step: 小明" in report.read_text("utf-8")
    assert f"First bad tick: {bad_tick}\n" in report.read_text("utf-8")

    server.kill()
    _, errors = server.communicate(timeout=60)  # the referee shares that pipe until it exits
    assert "Traceback" not in errors


def test_rules_that_cannot_be_read_stop_the_server_with_one_line(processes, tmp_path):
    status, _, errors = processes.run("server", "--bind", "127.0.0.1", "--rules", tmp_path / "none")
    assert (status, errors.count("\n")) == (1, 1)
    assert "none" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGSTOP and getpriority")
def test_it_has_a_low_priority_and_is_replaced_when_it_stops_reading(processes, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_UNSENT_BYTES", 1 << 20)
    referee_client = RefereeClient(RefereeMode.ON)
    keeper = Supervisor(REFEREE._replace(first_backoff_s=0.05), referee_client, None)
    processes.callback(keeper.stop)
    wait_until(lambda: keeper.deliver_answers() or referee_client.rules_digest)
    first = keeper.process
    own_priority = os.getpriority(os.PRIO_PROCESS, 0)
    assert os.getpriority(os.PRIO_PROCESS, first.pid) == min(own_priority + 10, 19)

    first.send_signal(signal.SIGSTOP)
    header = Header(b"id", 3, (SeatHeader("", ""),) * 10, "easy", 1, b"")
    for _ in range(8):
        referee_client.send(
            AuditRequest("room", header, bytes(400_000), None)
        )  # far more than a pipe holds
    wait_until(lambda: keeper.deliver_answers() or referee_client.rules_digest is None)
    wait_until(lambda: keeper.deliver_answers() or referee_client.rules_digest)
    assert first.poll() is not None
    assert keeper.process.poll() is None
