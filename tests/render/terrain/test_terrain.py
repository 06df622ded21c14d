import numpy as np
import pygame
import pytest

from assets import ASSETS
from game.logic.rules import load_rules
from game.render.camera import Camera
from game.render.terrain.fields import Fields
from game.render.terrain.ground import Ground, ground_of
from game.render.terrain.looks import LOOKS
from tests.render.scenes import Offscreen, X, Y, view

NOTHING_LIT = bytes(2048)
WEST_LIT = (b"\xff" * 7 + bytes(9)) * 128  # up to x = 56 m, the middle of the window


@pytest.fixture
def screen():
    return Offscreen(load_rules())


def brightness(screen):
    return pygame.surfarray.array3d(screen.surface).sum(axis=(1, 2))


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_a_look_names_only_props_and_colours_that_exist(look):
    images = {it.stem: it.read_text("utf-8") for it in ASSETS.glob("art/scenery/*.svg")}
    assert {*look.props, *look.props.values()} - {""} <= images.keys()
    assert [colour for colour in look.recoloured if colour not in "".join(images.values())] == []


@pytest.mark.parametrize("mode", ["classic", "brawl"])
def test_rock_is_drawn_where_nobody_can_walk(mode):
    terrain = load_rules().for_mode(mode).terrain
    fields = Fields(terrain)
    list(fields.survey())
    x, y = np.random.default_rng(1).uniform(0, terrain.size_mm / 1000, (2, 4000)).astype(np.float32)
    in_rock = fields.sample(fields.rock, x, y) < 0
    walkable = np.array(
        [terrain.is_open(int(a * 1000), int(b * 1000)) for a, b in zip(x, y, strict=True)]
    )
    assert in_rock.sum() > 400
    assert not (in_rock & walkable).any()


def test_fog_darkens_what_the_team_does_not_see_and_has_a_soft_edge(screen):
    screen.render(view())
    clear = brightness(screen)
    screen.render(view(vision=WEST_LIT))
    light = brightness(screen) / clear
    middle, metre = screen.camera.size[0] // 2, screen.camera.px_per_m
    assert light[: middle - 2 * metre].min() > 0.98
    assert light[middle + 2 * metre :].max() < 0.6
    assert abs(np.diff(light)).max() < 0.03


def test_a_viewer_without_a_team_has_no_fog(screen):
    assert screen.render(view(vision=NOTHING_LIT, team=None, seat=None)) != screen.render(
        view(vision=NOTHING_LIT)
    )
    screen.render(view(vision=NOTHING_LIT, team=None, seat=None))
    assert screen.battlefield.fog.minimap().get_bounding_rect().size == (0, 0)


def test_fog_closes_gradually_but_at_once_after_a_jump(screen):
    levels = []
    for shown in (
        view(100),
        view(100.25, vision=NOTHING_LIT),
        view(101, vision=NOTHING_LIT),
        view(101.25, vision=NOTHING_LIT, jumped=True),
        view(140, vision=NOTHING_LIT),
    ):
        screen.render(shown)
        levels.append(sum(screen.colour_at()))
    assert levels[0] > levels[1] > levels[2] > levels[3] == levels[4]


def test_the_minimap_is_fogged_on_the_same_side(screen):
    screen.render(view(vision=WEST_LIT))
    fog = screen.battlefield.fog.minimap()
    assert fog.get_at((20, 100)).a == 0
    assert fog.get_at((100, 20)).a > 100


def test_after_a_jump_of_the_camera_the_ground_sharpens_within_a_few_frames():
    screen = Offscreen(load_rules(), (1920, 1080))
    screen.render(view())
    screen.camera.look_at(100_000, 40_000)
    frames = [screen.render(view()) for _ in range(30)]
    assert frames[0] != frames[-1] == frames[-2]


@pytest.mark.parametrize("size", [(640, 360), (1280, 360), (360, 1280)])
def test_the_ground_fills_the_window_in_every_corner_of_the_map(size):
    screen = Offscreen(load_rules(), size)
    for corner in [(0, 0), (128_000, 128_000), (X, Y)]:
        screen.camera.look_at(*corner)
        for _ in range(3):
            screen.surface.fill("black")
            screen.render(view())
        assert pygame.surfarray.array3d(screen.surface).sum(axis=2).min() > 0


def test_the_river_moves(screen):
    screen.camera.look_at(45_000, 45_000)
    assert screen.render(view(100)) != screen.render(view(110))


def test_a_first_frame_that_must_be_short_paints_few_tiles_but_unpacks_all():
    terrain, camera = load_rules().terrain, Camera((1000, 600), px_per_m=47)
    painted = ground_of(terrain).update(camera, whole=True, may_stall=False)
    rest = ground_of(terrain).update(camera, whole=True)
    assert len(painted) <= 4 < len(rest)
    unpacked = Ground(terrain).update(camera, whole=True, may_stall=False)
    assert len(unpacked) == len(painted) + len(rest)
