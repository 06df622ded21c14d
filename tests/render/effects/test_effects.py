import numpy as np
import pygame
import pytest

from game.errors import LanestepError
from game.logic.model.scene import Action, EventKind, Shape
from game.logic.rules import load_rules
from game.render.draw_list import DrawList
from game.render.effects import styles
from game.render.effects.transient import TransientEffects
from game.render.overlays import Overlays
from tests.render.scenes import Offscreen, effect, event, hero, minion, view

RULES = load_rules()
BLAST = event(EventKind.IMPACT, amount=2000, name="ignis_r")
PAIR = (hero(0, dx=-5000), hero(5, dx=5000))


@pytest.fixture
def screen():
    return Offscreen(RULES)


def test_no_two_abilities_are_drawn_alike(screen):
    images = {}
    for key in RULES.abilities:
        shown = [effect(key), effect(key, Shape.MISSILE, radius=400, id=901)]
        hit = [event(EventKind.IMPACT, target=1, name=key)]
        screen.render(view(104, PAIR, shown, hit, jumped=True))
        images[hash(screen.render(view(106, PAIR, shown)))] = key
    assert sorted(images.values()) == sorted(RULES.abilities)


@pytest.mark.parametrize("shape", list(Shape))
def test_any_style_shows_in_any_shape_and_leaves_nothing_behind(shape):
    """A modder may give any key any shape, and may invent keys."""
    screen = Offscreen(RULES, (320, 180))
    before, after = screen.render(view(104, PAIR)), screen.render(view(200, PAIR))
    for key in [*styles.all_styles(), "modded_q"]:
        assert screen.render(view(104, PAIR, [effect(key, shape)])) != before, key
        buffed = (hero(0, buffs=(key,)), PAIR[1])
        impact = event(EventKind.IMPACT, amount=2000, name=key)
        screen.render(view(110, buffed, [effect(key, shape)], [impact]))
        screen.render(view(113, PAIR))
        assert screen.render(view(200, PAIR)) == after, key


@pytest.mark.parametrize("shape", list(Shape))
def test_a_shape_of_no_size_is_harmless(screen, shape):
    speck = effect("ursk_q", shape, radius=0)
    speck = speck._replace(to_x=speck.x, start_tick=110)
    after = screen.render(view(200, PAIR))
    for tick in (100, 110, 112):
        screen.render(view(tick, PAIR, [speck], [event(EventKind.IMPACT, amount=1, name="ursk_q")]))
    assert screen.render(view(200, PAIR)) == after


@pytest.mark.parametrize("shape", [Shape.CIRCLE, Shape.LINE, Shape.CONE])
@pytest.mark.parametrize(
    ("key", "team", "red"), [("morrow_r", 1, True), ("morrow_r", 0, False), ("lumi_r", 1, False)]
)
def test_only_what_can_hurt_the_viewer_is_red(screen, shape, key, team, red):
    screen.render(view(105, effects=[effect(key, shape, team)]))
    reds = pygame.mask.from_threshold(screen.surface, (255, 52, 64), (20, 20, 20)).count()
    assert (reds > 100) == red


def test_an_allys_zone_is_fainter_than_the_own_and_an_enemys_rim_lies_over_the_figures(screen):
    def difference(*effects, units=()):
        plain = np.frombuffer(screen.render(view(120, units)), np.uint8).astype(int)
        return abs(np.frombuffer(screen.render(view(120, units, effects)), np.uint8) - plain).sum()

    own = effect("ignis_w", team=0)
    assert 0 < difference(own._replace(source=2)) < 0.8 * difference(own)
    screen.render(view(105, [hero(1, "brannoch", dx=2000, dy=900)], [effect("ignis_e")]))
    assert any(screen.colour_at(dx, -400) == (255, 52, 64) for dx in range(1850, 2050, 20))


def test_a_heavy_blow_holds_the_pose_and_shakes_the_camera_unless_that_is_turned_off():
    runner = hero(action=Action.RUN)

    def frames(amount, shake=True):
        screen = Offscreen(RULES)
        screen.battlefield.screen_shake = shake
        seen = []
        for tick in (100, 100.5, 101, 101.5, 110):
            blow = [event(EventKind.MAGIC_DAMAGE, 0, 1, amount)] * (tick == 100)
            screen.render(view(tick, [runner], events=blow))
            seen.append((screen.battlefield._poses[0].image, screen.camera.shake))
        return {image for image, _ in seen[:4]}, [any(offset) for _, offset in seen]

    (held, shaken), (moving, calm) = frames(300), frames(10)
    assert len(held) == 1 < len(moving)
    assert any(shaken) and not shaken[-1]
    assert not any(calm + frames(300, shake=False)[1])


def test_an_event_plays_once_however_many_frames_follow():
    transient = TransientEffects()
    transient.update(view(100, PAIR, events=[BLAST]))
    for frame in range(20):
        transient.update(view(100 + frame / 4, PAIR))
        assert len(transient.bursts) == 1


def test_effects_follow_the_playout_clock_not_the_frames(screen):
    screen.render(view(100, PAIR, events=[BLAST]))
    sparse = screen.render(view(103, PAIR))
    assert screen.render(view(103, PAIR)) == sparse  # a pause freezes them
    dense = Offscreen(RULES)
    dense.render(view(100, PAIR, events=[BLAST]))
    assert [dense.render(view(100 + n / 4, PAIR)) for n in range(1, 13)][-1] == sparse


@pytest.mark.parametrize("after", [view(101, PAIR, jumped=True), view(99, PAIR)])
def test_a_jump_or_a_rewind_clears_what_lingered(screen, after):
    clean = screen.render(after)
    hurt = event(EventKind.MAGIC_DAMAGE, target=1, amount=300)
    screen.render(view(100, (*PAIR, minion())))
    screen.render(view(100.5, (hero(0, health=900), PAIR[1])))
    screen.render(view(100.7, PAIR, events=[BLAST, hurt, event(EventKind.DEATH, target=50)]))
    assert screen.render(after) == clean


def test_an_impact_takes_the_shape_of_its_warning():
    transient = TransientEffects()
    transient.update(view(109, PAIR, [effect("ursk_q", Shape.CONE)]))
    transient.update(view(110, PAIR, events=[event(EventKind.IMPACT, amount=2000, name="ursk_q")]))
    assert [burst.patch.shape for burst in transient.bursts] == [Shape.CONE]


def test_a_player_sees_only_the_numbers_of_their_own_hero():
    blows = [
        event(EventKind.PHYSICAL_DAMAGE, source=1, target=6, amount=11),
        event(EventKind.PHYSICAL_DAMAGE, source=6, target=1, amount=22),
        event(EventKind.PHYSICAL_DAMAGE, source=6, target=50, amount=33),
    ]
    transient = TransientEffects()
    transient.update(view(100, (*PAIR, minion()), events=blows))
    assert [(n.amount, n.taken) for n in transient.numbers] == [(11, False), (22, True)]


def test_quick_hits_add_up_to_one_number():
    transient = TransientEffects()
    for tick in (100, 102, 108):
        transient.update(view(tick, PAIR, events=[event(EventKind.MAGIC_DAMAGE, 1, 6, 10)]))
    assert [number.amount for number in transient.numbers] == [20, 10]


def test_a_dying_minion_leaves_a_corpse_for_a_while(screen):
    empty = screen.render(view(105)), screen.render(view(140))
    screen.render(view(99, [minion(action=Action.RUN)]))
    screen.render(view(100, events=[event(EventKind.DEATH, target=50, name="minion_melee")]))
    assert screen.render(view(105)) != empty[0]
    assert screen.render(view(140)) == empty[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('a = { missle = "orb" }', "unknown field `missle`"),
        ('a = { missile = "sheep" }', "a: there is no picture sheep.svg"),
        ("a = { colour = [300, 0, 0] }", "<= 255"),
        ("a = {", "looks.toml"),
    ],
)
def test_a_mistake_in_the_table_of_styles_is_named(tmp_path, monkeypatch, text, cause):
    for name in ("bolt", "spark", "burst"):
        (tmp_path / f"{name}.svg").touch()
    (tmp_path / "looks.toml").write_text(text, encoding="utf-8-sig")
    monkeypatch.setattr(styles, "FOLDER", tmp_path)
    with pytest.raises(LanestepError, match=cause):
        styles.all_styles.__wrapped__()


def test_numbers_keep_off_each_other_and_minions_show_none_in_a_fight():
    units, transient = (*PAIR, minion()), TransientEffects()
    on_minion = event(EventKind.MAGIC_DAMAGE, 1, 50, 20)
    kinds = EventKind.MAGIC_DAMAGE, EventKind.PHYSICAL_DAMAGE, EventKind.CRITICAL_DAMAGE
    transient.update(view(100, units, events=[*(event(it, 1, 6, 20) for it in kinds), on_minion]))
    assert [number.unit for number in transient.numbers] == [6] * 3
    assert len({number.at for number in transient.numbers}) == 3
    transient.update(view(140, units, events=[on_minion]))
    assert [number.unit for number in transient.numbers] == [50]


@pytest.mark.parametrize(("radius", "shape"), [(450, Shape.LINE), (1500, Shape.CIRCLE)])
def test_an_impact_has_the_shape_of_its_warning_unless_it_is_a_skillshots_blast(radius, shape):
    effects = TransientEffects()
    effects.update(view(108, PAIR, [effect("tansy_q", Shape.LINE, radius=450)]))
    effects.update(view(111, PAIR, events=[event(EventKind.IMPACT, amount=radius, name="tansy_q")]))
    assert [burst.patch.shape for burst in effects.bursts] == [shape]


def test_a_zones_pulse_does_not_burst_but_its_last_blow_does_and_only_once():
    zone, blow = effect("zuri_r"), effect("zuri_r", id=901, strike_tick=130, end_tick=133)
    impacts = [event(EventKind.IMPACT, amount=2000, name="zuri_r")] * 2
    effects = TransientEffects()
    effects.update(view(124, PAIR, [zone, blow], impacts))
    assert effects.bursts == []
    effects.update(view(130, PAIR, [zone, blow], impacts))
    assert len(effects.bursts) == 1


def test_without_a_gpu_only_crowded_impacts_lose_particles_and_no_warning_changes():
    def items(on_gpu, impacts, effects=()):
        screen = Offscreen(RULES)
        events = [event(EventKind.IMPACT, amount=1500 + n, name="ignis_r") for n in range(impacts)]
        for shown in (view(100, [hero(5)], effects, events), view(102, [hero(5)], effects)):
            screen.battlefield.update(shown, screen.camera)
        frame = DrawList(screen.surface.size, on_gpu)
        screen.battlefield.draw(frame, shown, screen.camera, Overlays())
        return len(list(frame.images()))

    warnings = [effect("ignis_r"), effect("wren_r", Shape.LINE), effect("ursk_q", Shape.CONE)]
    assert items(False, 3, warnings) == items(True, 3, warnings)
    assert items(False, 12) < 0.8 * items(True, 12)
    added = [items(on_gpu, 12, warnings) - items(on_gpu, 12) for on_gpu in (False, True)]
    assert added[0] == added[1] > 0
