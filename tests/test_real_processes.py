import os
import signal
import time

import pytest

from game.logic.rules import load_rules
from tests.processes import Processes, free_port, report_of, wait_for_log, wait_until
from tools.mod import TEMPLATE


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started


def wait_for_stored_seats(home, count):
    """Until that many clients have stored that they play, which is after the relay's "begins"."""
    wait_until(
        lambda: count == sum(b'"offered":true' in it.read_bytes() for it in home.glob("*/*.json"))
    )


def test_three_clients_through_netem_end_on_one_hash_though_one_is_killed_and_restarted(processes):
    server, port = processes.server()
    front = free_port()
    options = "--listen", f"127.0.0.1:{front}", "--to", f"localhost:{port}", "--profile", "mobile"
    processes.start(*options, module="tools.netem").stdout.readline()
    common = "--players", 3, "--ticks", 240
    ann, bob, cat = (processes.join(front, name, *common) for name in ("Ann", "Bob", "Cat"))
    wait_for_log(server, "begins")
    time.sleep(1)
    cat[0].kill()
    wait_for_log(server, "'Cat' is absent")
    reports = [report_of(joined) for joined in (ann, bob, processes.join(front, "Cat", *common))]
    assert {(r["tick"], r["hash"], r["desyncs"]) for r in reports} == {(240, reports[0]["hash"], 0)}
    assert sorted(report["seat"] for report in reports) == [0, 1, 5]
    for report in reports[:2]:
        assert report["commands_applied"] == report["commands_sent"] > 30
        assert report["longest_wait_ms"] < 4000  # Cat was gone for more than 5000


def test_clients_carry_on_by_themselves_when_the_relay_is_killed_and_started_again(processes):
    server, port = processes.server()
    joined = [processes.join(port, name, "--players", 2, "--ticks", 75) for name in ("Ann", "Bob")]
    wait_for_log(server, "begins")
    time.sleep(1.5)
    server.kill()
    server.wait()
    wait_for_log(processes.server(port=port)[0], "resumed")
    ann, bob = map(report_of, joined)
    assert (ann["tick"], ann["hash"]) == (75, bob["hash"])
    assert all(r["commands_applied"] == r["commands_sent"] > 0 for r in (ann, bob))


def test_under_state_sync_team_mates_agree_though_the_relay_is_killed(processes):
    server, port = processes.server("--sync", "state", "--workers", 1)
    joined = [processes.join(port, name, "--players", 3, "--ticks", 45) for name in "ABC"]
    wait_for_log(server, "begins")
    time.sleep(0.5)
    server.kill()
    server.communicate(timeout=60)
    processes.server(port=port)
    azure, mate, ember = sorted(map(report_of, joined), key=lambda report: report["seat"])
    assert azure["hash"] == mate["hash"] != ember["hash"]
    assert all(r["commands_applied"] == r["commands_sent"] > 0 for r in (azure, mate, ember))


def test_a_player_who_returns_after_a_crash_accepts_no_relay_with_another_key(processes, tmp_path):
    server, port = processes.server()
    command = port, "Ann", "--password", "sesame", "--create"
    crashed, _ = processes.join(*command)
    wait_for_stored_seats(processes.home, 1)
    for process in (crashed, server):
        process.kill()
        process.wait()
    with Processes(tmp_path / "another home") as stranger:
        stranger.server(port=port)
        returning, _ = processes.join(*command)
        assert "not the one that has your match" in returning.communicate(timeout=60)[1]
    assert returning.returncode == 1


def test_two_clients_with_one_name_and_home_have_a_seat_each_and_regain_it_after_a_crash(processes):
    server, port = processes.server()

    def join(hero):
        options = "--hero", hero, "--players", 2, "--ticks", 90
        return processes.join(port, "Twin", *options, report=hero)

    first = join("wren")
    wait_for_log(server, "'Twin' joined")
    second = join("ursk")
    wait_for_stored_seats(processes.home, 2)
    for process, _ in (first, second):
        process.kill()
        process.wait()
    ursk, wren = map(report_of, [join("ursk"), join("wren")])
    assert (wren["seat"], ursk["seat"], wren["hash"]) == (0, 5, ursk["hash"])


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one child there")
def test_ctrl_c_stops_the_relay_cleanly_and_leaves_the_match_resumable(processes):
    server, port = processes.server()
    joined = processes.join(port, "Ann", "--ticks", 45)
    wait_for_log(server, "begins")
    server.send_signal(signal.SIGINT)
    assert server.wait(20) == 0
    processes.server(port=port)
    assert report_of(joined)["tick"] == 45


@pytest.mark.skipif(os.name == "nt", reason="a process cannot catch its termination there")
def test_a_headless_client_that_is_told_to_stop_says_goodbye_and_writes_its_report(processes):
    server, port = processes.server()
    joined = processes.join(port, "Ann", "--players", 2)
    wait_for_log(server, "joined")
    joined[0].terminate()
    assert report_of(joined)["tick"] == 0
    wait_for_log(server, "'Ann' left")


def test_a_relay_that_the_game_started_exits_once_it_is_empty(processes):
    server, port = processes.server("--exit-when-empty")
    report_of(processes.join(port, "Ann", "--ticks", 5))
    assert server.wait(20) == 0


def test_bad_input_gets_one_line_and_status_1(processes, tmp_path):
    _, port = processes.server()
    address, heroes = f"127.0.0.1:{port}", ", ".join(load_rules().heroes)
    cases = {
        ("server", "--bind", "127.0.0.1", "--port", port): f"cannot listen on UDP {address}",
        ("join", "127.0.0.1:99999", "--headless"): "bad port",
        ("join", f"127.0.0.1:{free_port()}", "--headless"): "firewall",
        ("join", address, "--headless", "--hero", "nobody"): f"choose from {heroes}",
        ("play", "--hero", "nobody"): f"choose from {heroes}",
        ("join", address, "--headless", "--name", "x" * 21): "1 to 20 characters",
        ("join", address, "--headless", "--rules", tmp_path / "none"): "none",
        ("join", address, "--headless", "--report", tmp_path / "no" / "r.json"): "report",
        ("netem", "--listen", address, "--to", "127.0.0.1:9"): "cannot listen",
    }
    started = {arguments: processes.start(*arguments) for arguments in cases}
    for arguments, process in started.items():
        errors = process.communicate(timeout=60)[1]
        assert (process.returncode, errors.count("\n")) == (1, 1), errors
        assert cases[arguments] in errors


def test_simulate_imports_no_pygame(processes, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    status, out, imports = processes.run("simulate", "--ticks", 30, "--json")
    assert (status, '"tick": 30' in out, "game.logic.tick" in imports) == (0, True, True)
    assert "pygame" not in imports


def test_a_guest_and_a_worker_get_a_mod_through_a_relay_that_was_started_without_it(processes):
    server, port = processes.server("--workers", 1)
    common = "--players", 2, "--ticks", 5, "--hero", "sleet"
    ann = processes.join(port, "Ann", "--rules", TEMPLATE, "--sync", "state", *common)
    wait_for_log(server, "'Ann' joined")
    status, _, errors = processes.run("join", f"127.0.0.1:{port}", "--headless")
    assert status == 1 and "the mod 'new_mod'" in errors and "--accept-mod" in errors
    bob = processes.join(port, "Bob", "--accept-mod", *common)
    assert [report_of(joined)["tick"] for joined in (ann, bob)] == [5, 5]
