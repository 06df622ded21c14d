import os
import shutil
import subprocess
import sys

import pytest

from game.client.client import Phase
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest
from game.protocol.messages import Pick, Rematch, RoomPhase
from game.ui.match.toolkit.hit_regions import UiActionKind
from game.ui.screens.lobby import LobbyScreen
from game.ui.screens.result import ResultScreen
from game.ui.screens.settings import SettingsScreen
from tests.processes import virtual_display
from tests.ui import journey
from tests.ui.player import ROOT


def test_from_the_menu_through_a_match_to_a_rematch_with_no_audio_device(start_game):
    journey.play_and_play_again(start_game(rules=journey.impatient_rules()))


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_same_in_a_real_window(home):
    with virtual_display() as display:
        played = subprocess.run(
            [sys.executable, "-m", "tests.ui.journey"],
            env=os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "LANG": "C.UTF-8"},
            cwd=ROOT,
            timeout=300,
        )
    assert played.returncode == 0


def test_a_crashed_player_returns_and_a_friends_rematch_waits_for_them(start_game):
    rules = journey.impatient_rules()
    player = start_game(rules=rules)
    player.click("host")
    player.click("host")
    player.wait_for(LobbyScreen)
    friend = connect(player.screen.invite[0], JoinRequest("Bo"), rules)
    player.others.append(friend)
    player.wait_until(lambda: friend.client.me)
    friend.client.send(Pick(1, "bolt", ready=True))
    player.click("hero.lumi")
    player.click("ready")
    journey.wait_for_match(player)

    player.others.clear()
    player.client.connection.goodbye = list  # a crash says none
    player = start_game(rules=rules)
    player.others.append(friend)
    player.click("return")
    journey.wait_for_match(player)
    assert (player.screen.view.seat, player.screen.view.heroes[0].hero) == (0, "lumi")

    player.press("ESCAPE")
    journey.click_in_match(player, UiActionKind.SETTINGS)
    assert isinstance(player.screen, SettingsScreen)
    opened_at = player.client.match.world.tick
    player.wait_until(lambda: player.client.match.world.tick > opened_at + 2)
    player.click("back")
    player.press("ESCAPE")
    journey.click_in_match(player, UiActionKind.VOTE)

    player.wait_until(lambda: friend.client.room.phase == RoomPhase.ENDED)
    friend.client.send(Rematch())
    player.wait_until(lambda: player.client.phase == Phase.LOBBY)
    journey.read_result(player)
    player.run_frames(5)
    assert isinstance(player.screen, ResultScreen)
    assert player.screen.outcome.names[5] == "Bo"
    player.click("rematch")
    player.wait_for(LobbyScreen)
    assert [member.name for member in player.client.room.members] == ["Player", "Bo"]
