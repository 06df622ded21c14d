"""One of two machines on a made-up LAN. Run only inside a network namespace of its own."""

import sys
import time
from pathlib import Path

from game.client.io.discovery import ROUND_S
from game.ui.screens.lobby import LobbyScreen
from tests.ui import journey


def datagrams_sent():
    names, counts = (
        line.split() for line in Path("/proc/net/snmp").read_text().splitlines() if "Udp:" in line
    )
    return int(counts[names.index("OutDatagrams")])


def stay_silent(player):
    before, until_s = datagrams_sent(), time.perf_counter() + 1.2 * ROUND_S
    player.wait_until(lambda: time.perf_counter() > until_s)
    assert datagrams_sent() == before


def host(player):
    player.click("host")
    player.erase("name")
    player.type("Ann")
    player.click("host")
    player.wait_for(LobbyScreen)
    assert set(player.screen.invite) == {"192.168.7.1", "10.7.0.1"}
    player.wait_until(lambda: len(player.client.room.members) == 2)
    player.click("ready")
    journey.wait_for_match(player)


def guest(player):
    stay_silent(player)
    assert datagrams_sent() == 0
    player.click("join")
    player.wait_until(lambda: "game.0" in player.widgets)
    player.press("ESCAPE")
    stay_silent(player)

    player.click("join")
    player.wait_until(lambda: "game.0" in player.widgets)
    (game,) = player.screen.search.games()  # once, though it answers on both networks
    assert (game.room.owner, game.room.players) == ("Ann", 1)
    player.click("game.0")
    player.click("join")
    player.wait_for(LobbyScreen)
    player.click("ready")
    journey.wait_for_match(player)

    player.wait_until(lambda: not player.client.room.members[0].present)  # Ann's window closed
    left_at = player.client.match.world.tick
    player.wait_until(lambda: player.client.match.world.tick > left_at + 15)
    journey.surrender(player)
    assert player.client.match.winner == 0
    assert player.client.desyncs == 0


if __name__ == "__main__":
    player = journey.start_player()
    try:
        {"host": host, "guest": guest}[sys.argv[1]](player)
    finally:
        player.app.close()
