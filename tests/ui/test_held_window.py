import pygame

from game.client.client import Phase
from game.ui.screens.lobby import LobbyScreen
from game.version import TICK_RATE
from server.match.presence import ABSENT_AFTER_S
from tests.processes import wait_until
from tests.ui import journey


def test_a_player_keeps_the_hero_while_the_event_call_blocks(start_game, monkeypatch):
    monkeypatch.setattr("game.ui.match.preload.match_images", lambda *_: ())
    monkeypatch.setattr("game.ui.room_session.load_ahead", lambda *_: iter(()))
    player, wait = start_game(), pygame.event.wait
    player.click("play")
    player.wait_for(LobbyScreen)
    player.click("ready")
    journey.wait_for_match(player)
    client = player.client
    until_tick = client.match.world.tick + (ABSENT_AFTER_S + 1) * TICK_RATE

    def modal_loop(**options):
        wait_until(lambda: client.match.world.tick > until_tick)
        return wait(**options)

    monkeypatch.setattr(pygame.event, "wait", modal_loop)
    player.run_frames(1)
    assert (client.phase, client.me.present) == (Phase.LIVE, True)
    player.wait_until(lambda: player.screen.view.tick > until_tick)
