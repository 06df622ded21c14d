"""The order of a frame: update, build the view, draw."""

import pygame

from game.logic.model.commands import CommandKind
from game.logic.model.scene import EventKind
from game.logic.state.world import PendingDamage
from tests.ui.match.driver import RIGHT


def test_drawing_a_frame_again_sends_nothing_and_gives_the_same_pixels(
    start_in_lane, assert_draws_twice_alike
):
    me = start_in_lane()
    enemy = me.bring(6)
    me.point(me.beside(3000, -3000))
    me.button(RIGHT, True)  # held, so that every update has a command to repeat
    me.press("Q")
    me.press("F3")
    me.world.pending_damage.append(
        PendingDamage(me.hero.id, enemy, 10**6, EventKind.MAGIC_DAMAGE, "", "")
    )
    events = set()
    for _ in range(12):
        me.frame()
        events |= {event.what for event in me.screen.view.events}
        assert_draws_twice_alike(me.app)
    assert {EventKind.CAST, EventKind.HERO_KILL} <= events
    me.click(me.renderer.minimap.to_screen((110_000, 20_000)))  # to ground that is not painted yet
    assert_draws_twice_alike(me.app)


def test_a_click_is_issued_before_the_frame_s_only_pump(start_in_lane, monkeypatch):
    me, steps = start_in_lane(), []
    monkeypatch.setattr(me.presenter, "issue", lambda command, now_s: steps.append(command.kind))
    monkeypatch.setattr(me.udp_client, "pump", lambda: steps.append("pump"))
    me.post(pygame.MOUSEBUTTONDOWN, pos=me.beside(3000, -3000), button=RIGHT)
    me.app.update()
    assert steps == [CommandKind.MOVE, "pump"]
    me.app.build_view()
    me.app.draw()
    assert steps == [CommandKind.MOVE, "pump"]
