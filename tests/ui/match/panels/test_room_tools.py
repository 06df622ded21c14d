"""In a match: the solo pause, the remake, the idle banner, the director, the inspector's place."""

import pytest

from game.client.client import Phase
from game.logic.model.commands import CommandKind
from game.ui.match.hud import hero_bar
from game.ui.match.toolkit.hit_regions import UiActionKind
from tests.network import enter, start_match
from tests.ui.match.driver import RIGHT, MatchDriver


def test_the_menu_pauses_a_solo_match_while_it_is_open(start_playing):
    me = start_playing()
    me.press("ESCAPE")
    me.skip(0.3)
    tick = me.world.tick
    me.skip(2)
    assert me.world.tick == tick
    me.press("ESCAPE")
    me.skip(0.3)
    assert me.world.tick > tick and not me.panels.chat.lines

    me.press("ESCAPE")
    me.skip(0.3)
    me.click_on(UiActionKind.PAUSE, True)
    for _ in range(2):
        me.press("ESCAPE")
        me.skip(0.3)
    assert me.client.paused, "a pause that was asked for outlasts the menu"


def test_among_friends_the_menu_pauses_nothing_and_the_owner_can_remake(start_playing):
    me = start_playing(players=2)
    me.press("ESCAPE")
    me.skip(0.3)
    assert not me.client.paused
    me.click_on(UiActionKind.ASK_TO_REMAKE)
    me.click_on(UiActionKind.REMAKE)
    me.network.run(0.5)
    assert me.others[0].client.phase is Phase.LOBBY


def test_an_idle_player_is_told_and_takes_over_with_a_click(start_playing):
    me = start_playing()
    me.hero.idle_ticks = 900
    me.skip(1.5)
    me.click(me.beside(2000, 0), RIGHT)
    assert [it.kind for it in me.commands()] == [CommandKind.MOVE]
    me.skip(0.3)
    lines = [line.text for line in me.panels.chat.lines]
    assert (lines[0], lines[-1]) == ("p0 is idle. A bot plays their hero.", "p0 is playing again.")


def test_a_spectator_hands_the_camera_to_the_director_and_takes_it_back(open_window, network):
    start_match(network, 1)
    eye = MatchDriver(open_window(), network, enter(network, "Eye", spectate=True))
    eye.wait_until_live()
    eye.click_on(UiActionKind.DIRECTOR)
    eye.point((0, 200))
    eye.skip(15)
    followed = eye.world.by_seat[eye.renderer.followed]
    assert followed.seat != 0 and eye.camera.shows(followed.x, followed.y, 3000)
    assert eye.region(UiActionKind.DIRECTOR) is None, "the buttons go while the mouse rests"
    eye.click_on(UiActionKind.FOLLOW, 0)
    assert (eye.renderer.directed, eye.renderer.followed) == (False, 0)


@pytest.mark.parametrize("players", [1, 10])
def test_at_every_hud_scale_the_inspector_leaves_the_chat_and_the_bar_free(start_playing, players):
    me = start_playing(players=players)
    me.press("F3")
    for percent in (70, 100, 110, 120):
        me.choose(hud_scale=percent)
        me.frame()
        canvas, chat = me.renderer.canvas, me.panels.chat
        panel, field = canvas.rect(chat.avoided), canvas.rect(chat.field(canvas))
        bar = hero_bar.bar_left(canvas), canvas.height - hero_bar.HEIGHT, hero_bar.WIDTH, 120
        assert not panel.collidelistall([field, canvas.rect(bar)])
        assert not field.collidelistall([canvas.rect(bar), me.renderer.minimap.rect])
        assert panel.contains(me.region(UiActionKind.IMPAIR, name="awful").rect)
    me.click_on(UiActionKind.IMPAIR, name="awful")
    assert me.udp_client.profile == "awful"
