"""Figures, portraits and icons: each key has its own, and they differ where players look."""

import itertools
import re

import numpy as np
import pygame
import pytest

from game.errors import LanestepError
from game.logic.model.scene import Action
from game.logic.rules import load_rules
from game.render import icons, palette, raster, rig, sprites
from tests.render.scenes import hero, tower
from tools.contact_sheet import contact_sheet

RULES = load_rules()
CREEPS = [key for key in RULES.unit_specs if key.startswith("minion") or key in RULES.monsters]
PX_PER_M = 24

# Linear RGB as seen without one kind of cone: Machado, Oliveira and Fernandes (2009).
DICHROMATS = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def drawn(art, action=Action.IDLE, phase=0.0, team=0, damaged=False):
    return sprites.sprite(art, team, action, phase, PX_PER_M, damaged)


def pixels(image):
    return np.frombuffer(pygame.image.tobytes(image, "RGBA"), np.uint8).reshape(-1, image.width, 4)


def staged(sprite):
    """A sprite's pixels with its feet at the same place as any other's."""
    presenter = pygame.Surface((200, 200), pygame.SRCALPHA)
    presenter.blit(sprite.image, (100 - sprite.anchor[0], 150 - sprite.anchor[1]))
    return pixels(presenter).astype(np.int16)


def changed_share(one, other):
    one, other = staged(one), staged(other)
    covered = (one[..., 3] > 200) | (other[..., 3] > 200)
    return (np.abs(one[covered] - other[covered]).max(axis=1) > 40).mean()


def test_no_two_figures_share_a_silhouette():
    shapes = {art: staged(drawn(art))[..., 3] > 200 for art in rig.figure_files()}
    for (one, a), (other, b) in itertools.combinations(shapes.items(), 2):
        assert (a & b).sum() / (a | b).sum() < 0.8, (one, other)


def test_no_two_icons_or_portraits_look_alike():
    images = {key: icons.icon(key, 24) for key in icons.icon_files()}
    images |= {f"{art}'s portrait": icons.portrait(art, 24) for art in rig.figure_files()}
    keys = list(images)
    planes = np.array([pixels(it).reshape(-1, 4).T for it in images.values()], np.int16, order="C")
    for index, key in enumerate(keys[1:], 1):
        changed = (np.abs(planes[:index] - planes[index]) > 40).any(axis=1).mean(axis=1)
        assert changed.min() > 0.15, (key, keys[changed.argmin()])


@pytest.mark.parametrize("art", [*RULES.heroes, *CREEPS])
def test_every_motion_moves_and_differs_from_the_others(art):
    actions = [Action.IDLE, Action.ATTACK, Action.DEAD]
    if art != "leviathan":  # it keeps to its pool
        actions.append(Action.RUN)
    for action in list(Action) if art in RULES.heroes else actions:
        frames = {staged(drawn(art, action, step / 8)).tobytes() for step in range(8)}
        assert len(frames) > 1, action
    for one, other in itertools.combinations(Action if art in RULES.heroes else actions, 2):
        assert changed_share(drawn(art, one, 0.5), drawn(art, other, 0.5)) > 0.1, (one, other)


@pytest.mark.parametrize("art", rig.figure_files())
def test_no_pose_leaves_the_canvas(art):
    figure = rig.figure(art)
    canvas = pygame.Rect(figure.canvas).move(200, 200)
    for action, motion in figure.motions.items():
        wears = ("intact", "damaged", "ruined") if figure.is_structure else ("intact",)
        states = itertools.product(range(motion.frames), wears, figure.facings[action])
        markup = "".join(rig.pose(figure, 0, action, *state) for state in states)
        used = raster.rasterise(markup, (-200, -200, 400, 300), (200, 150)).get_bounding_rect()
        assert canvas.contains([edge * 2 for edge in used]), action


@pytest.mark.parametrize("art", [art for art in rig.figure_files() if art not in RULES.monsters])
def test_a_figure_wears_its_team(art):
    assert changed_share(drawn(art, team=0), drawn(art, team=1)) > 0.04


@pytest.mark.parametrize("art", [*RULES.heroes, "generic", "minion_melee", "minion_siege", "wolf"])
def test_a_figure_shows_whether_it_walks_up_or_down(art):
    walks = [hero(art=art, action=Action.RUN, facing=way) for way in ((8, 1), (5, -5), (1, 8))]
    for one, other in itertools.combinations(walks, 2):
        assert changed_share(*(sprites.unit_sprite(it, 0, PX_PER_M) for it in (one, other))) > 0.2


@pytest.mark.parametrize("vision", DICHROMATS)
def test_the_colour_blind_can_tell_the_teams_apart(vision):
    linear = (np.array(palette.TEAM[:2]) / 255) ** 2.2
    azure, ember = np.clip(linear @ np.array(DICHROMATS[vision]).T, 0, 1) ** (1 / 2.2) * 255
    assert np.linalg.norm(azure - ember) > 200


def test_only_a_walker_that_clearly_faces_left_is_flipped():
    units = hero(), hero(facing=(-5, 3)), hero(facing=(-1, 100)), tower(facing=(-1, 0))
    assert [sprites.faces_left(unit) for unit in units] == [False, True, False, False]


@pytest.mark.parametrize("px_per_m", [43, 64, 128])
def test_a_figure_stands_on_its_anchor_and_is_as_tall_as_it_says(px_per_m):
    image, (_, feet_px) = sprites.sprite("kaida", 0, Action.IDLE, 0, px_per_m)
    assert 0 <= image.height - feet_px < 0.1 * px_per_m
    assert feet_px / px_per_m == pytest.approx(sprites.height_m("kaida"), rel=0.1)


@pytest.mark.parametrize("art", ["tower", "core"])
def test_a_structure_cracks_at_half_health_and_then_lies_in_ruins(art):
    intact, worn, cracked, ruin = (
        sprites.unit_sprite(tower(art=art, health=health, action=action), 0, PX_PER_M)
        for health, action in [(1000, 0), (500, 0), (499, 0), (0, Action.DEAD)]
    )
    assert worn is intact
    assert changed_share(intact, cracked) > 0.03
    assert ruin.anchor[1] < intact.anchor[1] / 2


def test_the_blow_is_shown_as_the_wind_up_ends_however_long_it_is():
    for strike_tick in (102, 110):
        unit = hero(action=Action.ATTACK, action_tick=100, strike_tick=strike_tick)
        phases = [sprites.motion_phase(unit, t) for t in (99, strike_tick - 0.1, strike_tick, 130)]
        assert phases[0] == 0 < phases[1] < phases[2] == sprites.STRIKE_PHASE < phases[3] == 1


def test_nothing_is_drawn_in_a_match_after_warming(monkeypatch):
    list(sprites.store([("wren", 1)], 16))
    monkeypatch.setattr(raster, "rasterise", lambda *_: pytest.fail("drawn late"))
    for action, tick in itertools.product(Action, range(20)):
        for unit in (hero(5, "wren", action=action), tower(health=tick * 50, action=action)):
            assert sprites.unit_sprite(unit, tick, 16).image.width


def test_a_hero_without_art_gets_a_knight_and_icons_of_different_hues():
    assert changed_share(drawn("../newcomer"), drawn("generic")) == 0
    assert icons.portrait("newcomer", 40, disc=True).get_at((0, 0)).a == 0
    assert len({tuple(icons.icon(f"newcomer_{slot}", 40).get_at((1, 1))) for slot in "qwer"}) == 4


def test_the_figure_in_the_manual_is_posed_however_it_was_saved(tmp_path):
    manual = (rig.ART.parent.parent / "docs" / "art.md").read_text(encoding="utf-8")
    example = re.search(r"```xml\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "imp.svg").write_text(example, encoding="utf-8-sig", newline="\r\n")
    imp = rig.read_figure(tmp_path / "imp.svg")
    poses = [(0, Action.IDLE, 0), (1, Action.IDLE, 0), (0, Action.RUN, 0), (0, Action.ATTACK, 4)]
    images = [raster.rasterise(rig.pose(imp, *pose), imp.canvas, (60, 50)) for pose in poses]
    assert len({pixels(image).tobytes() for image in images}) == len(poses)


@pytest.mark.parametrize(
    ("svg", "cause"),
    [
        ("<svg", "line 1"),
        ('<svg viewBox="0 0 9 9"/>', "data-height"),
        ('<svg viewBox="0 0 9 9" data-height="0"/>', "above 0"),
        ('<svg viewBox="0 0 9" data-height="2"/>', "4 numbers"),
        ('<svg viewBox="0 0 9 9" data-height="2" data-run="moonwalk"/>', "moonwalk"),
        ('<svg viewBox="0 0 9 9" data-height="2"><g data-pivot="5"/></svg>', "2 numbers"),
    ],
)
def test_a_broken_figure_is_named_with_its_fault(tmp_path, svg, cause):
    (tmp_path / "imp.svg").write_text(svg)
    with pytest.raises(LanestepError, match=f"imp.svg.*{cause}"):
        rig.read_figure(tmp_path / "imp.svg")


def test_the_contact_sheet_shows_all_figures_or_one(tmp_path):
    contact_sheet(tmp_path / "all.png", None, PX_PER_M)
    contact_sheet(tmp_path / "one.png", ["wren"], PX_PER_M)
    whole, one = (pygame.image.load(tmp_path / name) for name in ("all.png", "one.png"))
    assert whole.height > 5 * one.height > 0
    with pytest.raises(LanestepError, match="nobody"):
        contact_sheet(tmp_path / "none.png", ["nobody"], PX_PER_M)
