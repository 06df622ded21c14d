"""The HUD scale, and the minimap's markers."""

import itertools
import random

import pygame
import pytest
from pygame import Vector2

from game.ui.match.hud import hero_bar
from game.ui.match.hud.marker_layout import MarkerLayout
from game.ui.match.toolkit.hit_regions import UiActionKind


def test_at_every_hud_scale_the_parts_fit_stay_apart_and_take_clicks(start_playing):
    me = start_playing()
    window, widths = pygame.Rect((0, 0), me.app.size), {}
    for percent in (100, 70, 120):
        me.choose(hud_scale=percent)
        me.frame()
        me.click_on(UiActionKind.SHOP)
        assert me.panels.shop.open
        canvas = me.renderer.canvas
        assert all(window.contains(it.rect) for it in canvas.regions if it.left)
        bar = hero_bar.bar_left(canvas), canvas.height - hero_bar.HEIGHT, hero_bar.WIDTH, 120
        parts = [canvas.rect(bar), canvas.rect(me.panels.chat.field(canvas))]
        parts += [me.renderer.minimap.rect, me.region(UiActionKind.MENU).rect]
        assert not any(one.colliderect(other) for one, other in itertools.combinations(parts, 2))
        widths[percent] = me.renderer.minimap.rect.width
        me.press("P")
    assert widths == {it: pytest.approx(widths[100] * it / 100, abs=1) for it in widths}


def test_the_shake_setting_reaches_the_battlefield(start_playing):
    me = start_playing(screen_shake=False)
    assert not me.renderer.battlefield.screen_shake
    me.choose(screen_shake=True)
    assert me.renderer.battlefield.screen_shake


@pytest.mark.parametrize("seed", range(12))
def test_markers_of_a_crowd_stay_apart_on_the_map_and_come_to_rest(seed):
    rng, layout = random.Random(seed), MarkerLayout(280, 24)
    middle, spread = Vector2(rng.uniform(12, 268), rng.choice((14, 140))), rng.choice((0, 3, 12))
    wanted = {
        seat: middle + Vector2(rng.random() * spread, 0).rotate(rng.uniform(0, 360))
        for seat in range(10)
    }
    *_, before, placed = (layout.place(wanted, 3) for _ in range(30))
    assert min(a.distance_to(b) for a, b in itertools.combinations(placed.values(), 2)) > 19
    assert all(12 <= part <= 268 for at in placed.values() for part in at)
    assert max(placed[seat].distance_to(before[seat]) for seat in placed) < 2


def test_the_own_marker_and_lone_ones_are_exactly_in_place():
    wanted = {0: Vector2(50, 50), 1: Vector2(55, 50), 2: Vector2(200, 50)}
    placed = MarkerLayout(280, 24).place(wanted, 1)
    assert placed == wanted | {0: Vector2(31, 50)}
