"""What the camera shows: every basic ability's range, and the match from the bottom left."""

import math

import pygame
import pytest

from game.audio.cues import cues_for
from game.logic.model.commands import CommandKind, Slot
from game.logic.model.geometry import mirror
from game.logic.model.scene import Event, EventKind, QueuedCastScene, UnitKind
from game.presentation.mirror import Perspective
from game.render import palette
from game.ui.match.toolkit.hit_regions import UiActionKind
from tests.network import enter, start_match
from tests.ui.match.driver import RIGHT, MatchDriver


@pytest.fixture
def ember(network, open_window):
    """A player of the team whose base is at the map's top right."""
    nodes = start_match(network, 2)
    me = MatchDriver(open_window(), network, next(it for it in nodes if it.client.me.seat >= 5))
    me.wait_until_live()
    return me


def own_unit(me):
    return next(unit for unit in me.screen.view.units if unit.seat == me.screen.view.seat)


def test_every_basic_ability_s_range_is_in_sight_and_clear_of_the_hud(start_in_lane):
    me = start_in_lane()
    kits = me.client.rules.kits.values()
    reach_mm = max(kit[slot].range_mm for kit in kits for slot in (Slot.Q, Slot.W, Slot.E))
    for size in [(1280, 720), (1024, 768), (1680, 720), (960, 540)]:
        me.app.window.size = size
        me.wait(0.1)
        for turn_deg in range(0, 360, 45):
            pixel = me.beside(*pygame.Vector2(reach_mm, 0).rotate(turn_deg))
            assert pygame.Rect((0, 0), size).collidepoint(pixel)
            assert me.renderer.canvas.region_at(pixel, solid_only=True) is None, (size, turn_deg)


def test_the_mirror_turns_every_place_of_a_hero(start_in_lane):
    view = start_in_lane().screen.view
    hero = view.heroes[0]._replace(
        route=((1, 2),), aim=(3, 4), queued=(QueuedCastScene(0, 5, 6, 0),)
    )
    turned = Perspective(mirrored=True).view(view._replace(heroes=(hero,))).heroes[0]
    assert (turned.route, turned.aim, turned.queued) == (((2, 1),), (4, 3), ((0, 6, 5, 0),))


def test_the_wheel_zooms_in_and_back_out_to_the_limit_and_clicks_follow(start_in_lane):
    me = start_in_lane()
    widest, foe = me.camera.bounds(), me.bring(5)
    me.point((400, 200))
    me.post(pygame.MOUSEWHEEL, x=0, y=30)
    me.frame()
    left, _, right, _ = me.camera.bounds()
    assert (widest[2] - widest[0]) / (right - left) == pytest.approx(1.5, rel=0.03)
    me.click(me.pixel_of(foe), RIGHT)
    assert me.commands()[-1].target == foe.id
    me.post(pygame.MOUSEWHEEL, x=0, y=-90)
    me.frame()
    left, _, right, _ = me.camera.bounds()
    assert right - left == pytest.approx(widest[2] - widest[0], abs=2)


def test_ember_starts_at_the_bottom_left_in_blue_and_in_sight(ember):
    view, unit, terrain = ember.screen.view, own_unit(ember), ember.client.rules.terrain
    assert (unit.x, unit.y) == mirror((ember.hero.x, ember.hero.y))
    assert unit.x < 20_000 < 108_000 < unit.y
    cores = {it.team: (it.x, it.y) for it in view.units if it.kind == UnitKind.CORE}
    assert (unit.team, cores) == (0, dict(enumerate(terrain.cores)))
    assert ember.renderer.hud(view).names[view.seat] == ember.client.me.name
    fog = ember.renderer.battlefield.fog.minimap()
    assert fog.get_at((8, 120)).a == 0 < fog.get_at((120, 8)).a
    picture = ember.app.display.backend.read()
    field = picture.subsurface(0, 100, 700, 350)
    blue, warm = (
        pygame.mask.from_threshold(field, it, (9,) * 3).count() for it in palette.TEAM[:2]
    )
    assert blue > 10 * warm


def test_ember_s_clicks_keys_and_minimap_lead_where_they_point(ember):
    start = own_unit(ember)
    ember.click(ember.camera.to_screen(start.x + 4000, start.y), RIGHT)
    (order,) = ember.commands()
    assert math.dist((order.x, order.y), mirror((start.x + 4000, start.y))) < 100
    ember.skip(2)
    assert math.dist((own_unit(ember).x, own_unit(ember).y), (start.x + 4000, start.y)) < 200

    ember.click(ember.renderer.minimap.to_screen((12_000, 60_000)), RIGHT)
    (order,) = ember.commands()
    assert order.kind == CommandKind.MOVE
    assert math.dist((order.x, order.y), (60_000, 12_000)) < 1500


def test_ember_s_pings_and_sounds_are_where_the_picture_has_them(ember):
    unit = own_unit(ember)
    ember.point(ember.camera.to_screen(unit.x + 5000, unit.y))
    ember.press("T")
    ember.wait(0.3)
    (ping,) = ember.commands()
    assert math.dist((ping.x, ping.y), mirror((unit.x + 5000, unit.y))) < 100
    (shown,) = ember.renderer.pings.shown(ember.screen.view)
    assert math.dist(shown.at, mirror((ping.x, ping.y))) < 20

    below = Event(EventKind.IMPACT, 0, 0, ember.hero.x, ember.hero.y + 6000, 1, "ignis_q", 3)
    true_view = ember.presenter.view(ember.app.now_s)._replace(events=(below,))
    view = ember.screen.perspective.view(true_view)
    assert ember.screen.perspective.view(view) == true_view
    cues = cues_for(view, (ember.camera.x, ember.camera.y), {"ignis_q_hit", "hit"}, ())
    assert [cue.pan > 0.1 for cue in cues] == [True]


def test_a_spectator_who_follows_ember_sees_the_true_sides(network, open_window):
    start_match(network, 2)
    me = MatchDriver(open_window(), network, enter(network, "eye", spectate=True))
    me.wait_until_live()
    me.click_on(UiActionKind.VISION, 1)
    me.click_on(UiActionKind.FOLLOW, 5)
    assert me.screen.view.team == 1
    assert me.camera.y < 20_000 < 108_000 < me.camera.x
