"""Textures are drawn by Mesa's llvmpipe under Xvfb, in a process of their own."""

import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import closing
from functools import partial
from unittest.mock import Mock

import pygame
import pytest

from game.errors import LanestepError
from game.render.backends.surface import SurfaceBackend, SurfacePainter
from game.render.backends.variants import Variants
from game.render.draw_list import Blend, Blit, DrawList
from game.ui.app import App
from game.ui.window import Display
from tests.processes import virtual_display
from tests.ui.player import ROOT


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    with virtual_display() as display:
        environment = {
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": "dummy",
            "LANESTEP_HOME": str(tmp_path_factory.mktemp("home")),
            "LANESTEP_BACKEND": "",
            "LIBGL_ALWAYS_SOFTWARE": "1",
        }
        command = [sys.executable, "-m", "tests.render.backends.compare"]
        printed = subprocess.check_output(command, env=os.environ | environment, cwd=ROOT)
    return json.loads(printed.splitlines()[-1])


def test_both_back_ends_draw_the_same_picture(report):
    assert report["backend"] == "texture"
    allowed = {"fight": 0.015, "zoomed fight": 0.015}
    wrong = {
        name: share
        for name, share in report["differences"].items()
        if share > allowed.get(name, 0.04)
    }
    assert wrong == {}


def test_a_driver_that_draws_on_the_cpu_is_passed_over(report):
    assert (report["emulated"], report["chosen"]) == (True, "surface")


@pytest.mark.parametrize("fault", ["after a reset", "after an error"])
def test_a_lost_device_falls_back_to_surfaces_and_keeps_the_screen(report, fault):
    assert report[fault] == ["texture", "surface", True]


def test_a_failed_start_falls_back_to_surfaces(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    display = Display((960, 540), "texture")
    assert display.backend.name == "surface"
    assert display.failure
    display.close()


def test_an_unknown_back_end_is_named(monkeypatch):
    monkeypatch.setenv("LANESTEP_BACKEND", "vulkan")
    with pytest.raises(LanestepError, match="'vulkan'; expected texture or surface"):
        Display()


def test_large_translucent_shapes_are_drawn_whole_and_leave_nothing_for_the_next():
    """They are copied in parts from a shared sheet."""
    corners, images = [(-90, 700), (10, 790), (1300, 20), (1240.5, -60)], []
    for opacity in (0.999, 1):
        frame, surface = DrawList((1280, 720)), pygame.Surface((1280, 720), depth=32)
        frame.polygon(corners, (255, 255, 255), opacity)
        frame.ring((200, 100), 300, 20, (255, 255, 255), 0.999)
        frame.ring((640, 360), 600, 600, (0, 0, 0), 0.1)
        SurfacePainter().paint(frame, surface)
        images.append(pygame.surfarray.array_red(surface) > 128)
    assert images[0][490, 100] and images[0][200, 390] and not images[0][200, 100]
    assert (images[0] == images[1]).all()


def test_on_a_high_dpi_display_screens_get_pixels(monkeypatch):
    """Such a window has two pixels for each unit in which the system gives positions."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(SurfaceBackend, "size", (1920, 1080))
    screen = Mock()
    with closing(App((960, 540))) as app:
        app.show(screen)
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(100, 50), button=1))
        app.update()
        screen.layout.assert_called_once_with((1920, 1080))
        assert screen.handle.call_args.args[0].pos == (200, 100)
        assert app.display.to_window_units((200, 100)) == (100, 50)


def test_copies_beyond_the_budget_are_dropped_unless_the_last_frame_used_them():
    image, variants = pygame.Surface((8, 8), depth=32), Variants()
    blits = [Blit(image, 0, 0, side, side) for side in range(20, 30)]
    copies = [variants.get(blit, 255) for blit in blits]
    variants.end_frame(window_pixels=100)
    assert variants.get(blits[0], 255) is copies[0]
    variants.end_frame(window_pixels=100)
    kept = [variants.get(blit, 255) is copy for blit, copy in zip(blits, copies, strict=True)]
    assert kept == [True] + [False] * 9


def painted(painter, draw, size=(200, 120)):
    frame, surface = DrawList(size), pygame.Surface(size, depth=32)
    frame.fill((0, 0, *size), (40, 160, 90))
    draw(frame)
    painter.paint(frame, surface)
    return pygame.surfarray.array3d(surface).astype(int)


@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_static_group_looks_the_same_as_its_items(opacity):
    card, glass = DrawList((150, 100)), pygame.Surface((80, 80), pygame.SRCALPHA)
    glass.fill((250, 20, 200, 90))
    card.fill((10, 10, 100, 60), (10, 20, 250), 0.4)
    card.image(glass, (50, 40))
    card.polygon([(0, 0), (140, 20), (30, 90)], (255, 255, 0), 0.3)
    card.ring((100, 50), 30, 4, (255, 255, 255))
    card.line([(5, 95), (140, 60)], (255, 0, 0), 3)
    card.fill((0, 50, 150, 20), (30, 0, 20), 1, Blend.ADD)
    painter = SurfacePainter()
    for corner in ((20, 10), (-30, 50)):
        draw = partial(DrawList.include, other=card, corner=corner, opacity=opacity)
        kept, direct = (
            painted(painter, partial(draw, static=static), (400, 240)) for static in (True, False)
        )
        assert abs(kept - direct).max() <= 6


def test_the_kept_ground_looks_like_ground_painted_afresh_however_it_scrolls_and_is_lit():
    rng, painter = random.Random(1), SurfacePainter()
    images = [pygame.Surface((40, 40), depth=32) for _ in range(7)]
    for image in images:
        image.fill([rng.randrange(256) for _ in "rgb"])
        image.fill("white", (0, 0, 9, 9))
    world_light = pygame.Surface((99, 99), depth=32)
    world_light.fill("white")
    x = y = 0
    for step in range(120):
        side = 40 if step < 80 else 50
        x, y = (min(max(at + rng.randint(-70, 70), -400), 400) for at in (x, y))
        columns, rows = (range(at // side, (at + n) // side + 1) for at, n in ((x, 200), (y, 120)))
        tiles = [[images[(3 * c + r + step // 30) % 7] for c in columns] for r in rows]
        lit = rng.choice(("white", (120, 130, 170)))
        world_light.fill(lit, (rng.randrange(30, 70), rng.randrange(30, 70), 7, 7))
        area = 2 * columns[0] + 50, 2 * rows[0] + 50, 2 * len(columns) + 1, 2 * len(rows) + 1
        draw = partial(
            DrawList.tile_map,
            tiles=tiles,
            first=(columns[0], rows[0]),
            corner=(columns[0] * side - x, rows[0] * side - y),
            side=side,
            light=world_light.subsurface(area).copy(),
        )
        assert (painted(painter, draw) == painted(SurfacePainter(), draw)).all()
