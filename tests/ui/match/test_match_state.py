"""What the match screen does while the player is dead, paused, chatting or past the end."""

import pygame

from game.logic.model.commands import CommandKind, Slot
from game.protocol.messages import Pause
from game.ui.keys import Control
from game.ui.match.hud.hints import READ_S
from game.ui.match.input.gamepad import Gamepad
from game.ui.screens.settings import SettingsScreen
from game.ui.view_queries import respawn_s


def test_hints_wait_while_they_cannot_be_followed_and_timers_stop_at_the_end(start_playing):
    me = start_playing(hints_seen=frozenset())
    hints = me.panels.hints
    assert hints.current == "move"
    me.client.send(Pause(True))
    me.skip(READ_S + 1)
    assert hints.current == ""
    me.client.send(Pause(False))
    me.skip(5)
    assert (hints.current, me.app.settings.hints_seen) == ("move", frozenset())

    (me.hero.x, me.hero.y), me.hero.health = me.client.rules.terrain.fountains[1], 1
    assert me.network.run(5, until=lambda: me.hero.respawn_tick)
    me.skip(0.3)
    assert hints.current == ""

    def shown_respawn_s():
        view = me.renderer.hud(me.screen.view).view
        return respawn_s(view.heroes[view.seat], view)

    me.world.winner = 0
    me.skip(1)
    before = shown_respawn_s()
    me.skip(3)
    assert shown_respawn_s() == before > 1


def test_a_gamepad_is_opened_whenever_it_is_plugged_in(start_playing, monkeypatch):
    me, opened = start_playing(), []
    monkeypatch.setattr(Gamepad, "_open_device", lambda _, index: opened.append(index))
    me.press("RETURN")
    me.post(pygame.CONTROLLERDEVICEADDED, device_index=0)
    me.frame()
    me.screen.live = False
    me.post(pygame.CONTROLLERDEVICEADDED, device_index=1)
    me.frame()
    me.app.cover(SettingsScreen(me.app, me.app.uncover))
    me.post(pygame.CONTROLLERDEVICEADDED, device_index=2)
    me.frame()
    assert opened == [0, 1, 2]


def test_a_side_button_casts_what_it_is_bound_to(start_playing):
    me = start_playing()
    me.app.apply(me.app.settings.with_key(Control.BLINK, "MOUSE5"))
    me.click(me.beside(2000, 0), pygame.BUTTON_X2)
    assert [(it.kind, it.slot) for it in me.commands()] == [(CommandKind.CAST, Slot.BLINK)]
