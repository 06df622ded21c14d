"""macOS fails every send to the LAN with EHOSTUNREACH while Local Network access is denied."""

import errno
import socket

from game.client.io.discovery import Route
from game.protocol.address import HostPort
from game.ui.screens.failure import FailureScreen
from tests.processes import free_port


def test_a_machine_that_may_not_send_does_not_blame_the_host(start_game, lan, monkeypatch):
    def denied(*_):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr("game.client.connection.GIVE_UP_S", 0.6)  # over one step of its clock
    monkeypatch.setattr(socket.socket, "sendto", denied)
    address = HostPort("127.0.0.1", free_port())
    lan.append(Route("0.0.0.0", address))
    player = start_game()
    player.click("join")
    player.wait_until(lambda: player.screen.search.cannot_send)
    player.type(str(address))
    player.press("RETURN")
    player.wait_for(FailureScreen)
    assert "Local Network" in player.screen.cause
    assert "firewall" not in player.screen.cause
