import pygame
import pytest

from game.logic.model.scene import Action, Shape, Status
from game.logic.rules import load_rules
from game.render import palette
from game.render.overlays import Aim, Click, Ping
from tests.render.staging import Studio, X, Y, hero, minion, tower, view

RULES = load_rules()


@pytest.fixture
def studio():
    return Studio(RULES)


def picked(studio, dx, dy, avoid_team=None):
    unit = studio.battlefield.pick(studio.camera.to_screen(X + dx, Y + dy), avoid_team)
    return unit and unit.id


def count(studio, colour):
    return pygame.mask.from_threshold(studio.surface, colour, (2, 2, 2)).count()


def test_a_click_hits_the_drawn_body_at_every_size(studio):
    for size in [(1280, 720), (1920, 1080), (2560, 1080), (3840, 2160)]:
        studio.surface = pygame.Surface(size, depth=32)
        studio.camera.resize(size)
        studio.battlefield.resize(size)
        studio.shoot(view(units=[hero(5), minion(dx=-6000), tower(dx=6000)]))
        assert [picked(studio, 0, dy) for dy in (900, 0, -1700, -3200)] == [None, 6, 6, None]
        assert [picked(studio, -6000, dy) for dy in (-600, -2200)] == [50, None]
        assert [picked(studio, dx, -3000) for dx in (6000, 3500)] == [20, None]


def test_of_two_bodies_the_front_one_is_hit_unless_it_is_a_friend(studio):
    studio.shoot(view(units=[hero(5, "brannoch"), hero(0, "brannoch", dy=200)]))
    assert picked(studio, 0, -1000) == 1
    assert picked(studio, 0, -1000, avoid_team=0) == 6


def test_a_unit_behind_a_tower_can_be_clicked(studio):
    studio.shoot(view(units=[hero(5, dy=-1500), tower()]))
    assert picked(studio, 0, -2400) == 6


def test_the_dead_and_the_vanished_cannot_be_clicked(studio):
    studio.shoot(view(units=[hero(5, action=Action.DEAD, action_tick=99), minion(dx=3000)]))
    assert (picked(studio, 0, -200), picked(studio, 3000, -500)) == (None, 50)
    studio.shoot(view(101))
    assert picked(studio, 3000, -500) is None


def test_a_bar_is_as_long_as_the_health_left():
    studio = Studio(RULES, (1280, 720))
    lengths = []
    for health in (1800, 900):
        studio.shoot(view(units=[minion(health=health, max_health=2000)], jumped=True))
        lengths.append(count(studio, palette.TEAM[1]))
    studio.shoot(view(units=[minion(health=1, max_health=2000)]))
    figure = count(studio, palette.TEAM[1])
    assert (lengths[0] - figure) / (lengths[1] - figure) == pytest.approx(2, rel=0.1)


def test_heroes_on_one_spot_do_not_hide_each_others_bars(studio):
    studio.shoot(view(units=[hero(5)], seat=None))
    alone = count(studio, palette.MANA)
    studio.shoot(view(units=[hero(5), hero(6), hero(7)], seat=None, jumped=True))
    assert count(studio, palette.MANA) == 3 * alone > 0


def test_each_state_of_a_hero_looks_different(studio):
    states = [
        {},
        {"shield": 200},
        *({"status": status, "action": Action.RUN} for status in (0, *~Status.INVULNERABLE)),
        *(
            {"action": action, "action_tick": 97, "strike_tick": 104}
            for action in Action
            if action > Action.RUN
        ),
    ]
    pictures = {studio.shoot(view(units=[hero(**state)], jumped=True)) for state in states}
    assert len(pictures) == len(states)


@pytest.mark.parametrize(
    "overlays",
    [
        *({"aim": Aim(shape, 6000, 900, (X + 3000, Y))} for shape in (*Shape, None)),
        {"aim": Aim(Shape.CONE, 6000, 900, (X, Y), ready=False)},
        {"hovered": 1},
        {"clicks": [Click((X + 3000, Y), 0.1)]},
        *({"pings": [Ping((X, Y), 0.5, word)]} for word in ("look", "danger", "going", "help")),
        {"attack_range": True},
        {"ghost": True},
        {"names": [pygame.Surface((30, 8))]},
    ],
)
def test_an_overlay_shows_only_while_it_is_passed(studio, overlays):
    shown = view(units=[hero()], ghost=(X - 2000, Y))
    plain = studio.shoot(shown)
    assert studio.shoot(shown, **overlays) != plain
    assert studio.shoot(shown) == plain


def test_an_enemy_tower_shows_its_range_nearby_and_turns_red_on_its_target():
    studio = Studio(RULES, (1920, 1080))

    def rings(dx, **changes):
        studio.shoot(view(units=[hero(dx=dx), tower(**changes), minion(dy=3000)]))
        return count(studio, palette.WARNING) > 200, count(studio, (255, 52, 64)) > 200

    assert rings(13_000, target=50) == (False, False)
    assert rings(5_000, target=50) == (True, False)
    assert rings(5_000, target=1) == (False, True)
    assert rings(5_000, team=0) == (False, False)


def test_loading_reports_rising_progress_and_ends(studio):
    progress = [0.0]
    while progress[-1] < 1:
        progress.append(studio.battlefield.load(["wren"], budget_s=0))
    assert len(progress) > 20
    assert progress == sorted(progress)
    assert studio.battlefield.load() == 1
