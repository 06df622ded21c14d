import os
import signal
import subprocess
import sys

import pytest

from game.client.client import Phase
from game.client.io import hosting
from game.client.io.hosting import StartedRelay
from game.client.io.take_over import take_over
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.errors import LanestepError
from game.io.udp import listen
from game.logic.rules import load_rules
from game.replay.format import parse_replay
from tests.replay.recording import unfinished_bytes

HOST = """
from game.client.io.hosting import start_private_relay
print(start_private_relay().own_address, flush=True)
input()
"""


def test_a_relay_outlives_its_host_and_the_hosts_terminal(tmp_path):
    (tmp_path / "server.py").write_text("raise SystemExit('the wrong server')")
    with subprocess.Popen(
        [sys.executable, "-P", "-c", HOST],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=tmp_path,
        start_new_session=True,
    ) as host:
        address = host.stdout.readline().strip()
        if sys.platform == "win32":
            host.kill()
        else:
            os.killpg(host.pid, signal.SIGHUP)
    guest = connect(address, JoinRequest("Bo"), load_rules())
    while guest.client.phase == Phase.CONNECTING:
        guest.wait()
        guest.pump()
    assert guest.client.phase == Phase.LOBBY
    guest.close()


def test_a_match_is_taken_over_with_no_disk_to_write_to(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("LANESTEP_HOME", str(home / "file" / "home"))
    monkeypatch.setattr("tempfile.tempdir", str(home / "file" / "temporary"))
    udp_client = take_over(parse_replay(unfinished_bytes(40)), 30, 7, "Ada")
    while udp_client.client.phase in (Phase.CONNECTING, Phase.CATCHING_UP):
        udp_client.wait()
        udp_client.pump()
    assert (udp_client.client.phase, udp_client.client.match.seat) == (Phase.LIVE, 7)
    udp_client.close()


def test_a_relay_that_cannot_start_gives_its_reason():
    with listen(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with pytest.raises(LanestepError, match=f"did not start.*cannot listen.*{port}"):
            hosting._start("--bind", "127.0.0.1", "--port", port)


def test_friends_are_told_the_shortest_address_that_reaches_the_host():
    assert StartedRelay(15151, ("10.0.0.2:15151", "127.0.0.1:15151")).invitations == ("10.0.0.2",)
    assert StartedRelay(15152, ("127.0.0.1:15152",)).invitations == ("127.0.0.1:15152",)
