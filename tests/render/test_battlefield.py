import pygame
import pytest

from game.logic.model.callouts import PingKind
from game.logic.model.scene import Action, Shape, Status
from game.logic.rules import load_rules
from game.render import palette
from game.render.overlays import Aim, Click, Ping
from game.render.plate_layout import PlateLayout, PlateRequest
from tests.render.scenes import Offscreen, X, Y, effect, hero, minion, tower, view

RULES = load_rules()


@pytest.fixture
def screen():
    return Offscreen(RULES)


def picked(screen, dx, dy, avoid_team=None):
    unit = screen.battlefield.pick(
        screen.camera, screen.camera.to_screen(X + dx, Y + dy), avoid_team
    )
    return unit and unit.id


def count(screen, colour):
    return pygame.mask.from_threshold(screen.surface, colour, (2, 2, 2)).count()


def test_a_click_hits_the_drawn_body_at_every_size(screen):
    for size in [(1280, 720), (1920, 1080), (2560, 1080), (3840, 2160)]:
        screen.surface = pygame.Surface(size, depth=32)
        screen.camera.resize(size)
        screen.render(view(units=[hero(5), minion(dx=-6000), tower(dx=6000)]))
        assert [picked(screen, 0, dy) for dy in (900, 0, -1700, -3200)] == [None, 6, 6, None]
        assert [picked(screen, -6000, dy) for dy in (-600, -2200)] == [50, None]
        assert [picked(screen, dx, -3000) for dx in (6000, 3500)] == [20, None]


def test_of_two_bodies_the_front_one_is_hit_unless_it_is_a_friend(screen):
    screen.render(view(units=[hero(5, "brannoch"), hero(0, "brannoch", dy=200)]))
    assert picked(screen, 0, -1000) == 1
    assert picked(screen, 0, -1000, avoid_team=0) == 6


def test_a_unit_behind_a_tower_can_be_clicked(screen):
    screen.render(view(units=[hero(5, dy=-1500), tower()]))
    assert picked(screen, 0, -2400) == 6


def test_the_dead_and_the_vanished_cannot_be_clicked(screen):
    screen.render(view(units=[hero(5, action=Action.DEAD, action_tick=99), minion(dx=3000)]))
    assert (picked(screen, 0, -200), picked(screen, 3000, -500)) == (None, 50)
    screen.render(view(101))
    assert picked(screen, 3000, -500) is None


def test_a_bar_is_as_long_as_the_health_left():
    screen = Offscreen(RULES, (1280, 720))
    lengths = []
    for health in (1800, 900):
        screen.render(view(units=[minion(health=health, max_health=2000)], jumped=True))
        lengths.append(count(screen, palette.TEAM[1]))
    screen.render(view(units=[minion(health=1, max_health=2000)]))
    figure = count(screen, palette.TEAM[1])
    assert (lengths[0] - figure) / (lengths[1] - figure) == pytest.approx(2, rel=0.1)


def test_heroes_in_one_place_do_not_hide_each_others_bars(screen):
    screen.render(view(units=[hero(5)], seat=None))
    alone = count(screen, palette.MANA)
    screen.render(view(units=[hero(5), hero(6), hero(7)], seat=None, jumped=True))
    assert count(screen, palette.MANA) == 3 * alone > 0


def test_each_state_of_a_hero_looks_different(screen):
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
    images = {screen.render(view(units=[hero(**state)], jumped=True)) for state in states}
    assert len(images) == len(states)


@pytest.mark.parametrize(
    "overlays",
    [
        *({"aim": Aim(shape, 6000, 900, (X + 3000, Y))} for shape in (*Shape, None)),
        {"aim": Aim(Shape.CONE, 6000, 900, (X, Y), ready=False)},
        {"hovered": 1},
        {"clicks": [Click((X + 3000, Y), 0.1)]},
        *({"pings": [Ping((X, Y), 0.5, kind)]} for kind in PingKind),
        {"attack_range": True},
        {"ghost": True},
        {"names": [pygame.Surface((30, 8))]},
    ],
)
def test_an_overlay_shows_only_while_it_is_passed(screen, overlays):
    shown = view(units=[hero()], ghost=(X - 2000, Y))
    plain = screen.render(shown)
    assert screen.render(shown, **overlays) != plain
    assert screen.render(shown) == plain


def test_an_enemy_tower_shows_its_range_nearby_and_turns_red_on_its_target():
    screen = Offscreen(RULES, (1920, 1080))

    def rings(dx, **changes):
        screen.render(view(units=[hero(dx=dx), tower(**changes), minion(dy=3000)]))
        return count(screen, palette.WARNING) > 200, count(screen, (255, 52, 64)) > 200

    assert rings(13_000, target=50) == (False, False)
    assert rings(5_000, target=50) == (True, False)
    assert rings(5_000, target=1) == (False, True)
    assert rings(5_000, team=0) == (False, False)
    screen.render(view(units=[hero(5, dx=5000), tower(team=0, target=6)]))
    assert count(screen, (255, 52, 64)) == 0


def test_nothing_hides_the_own_hero_and_whoever_it_covers_is_outlined():
    screen = Offscreen(RULES, (1280, 720))
    face = pygame.Rect(screen.camera.to_screen(X - 100, Y - 1350), (8, 8))
    screen.render(view(units=[hero(0, "ursk")]))
    alone = screen.surface.subsurface(face).copy()
    crowd = [hero(0, "ursk"), tower(dy=900), hero(1, "brannoch", dy=100)]
    screen.render(view(units=crowd, effects=[effect("ignis_r", radius=1200)], jumped=True))
    assert (
        pygame.transform.threshold(
            None, screen.surface.subsurface(face), None, (40, 40, 40), None, 0, alone
        )
        == 64
    )
    own = pygame.Rect(screen.camera.to_screen(X - 300, Y - 1500), (17, 36))
    shown = []
    for dx in (300, 3000):
        screen.render(view(units=[hero(0, "ursk"), hero(5, dx=dx)], jumped=True))
        shown.append(pygame.surfarray.array3d(screen.surface.subsurface(own)).astype(int))
    assert 30 < (abs(shown[0] - shown[1]).max(axis=2) > 30).sum() < own.w * own.h / 2


def test_plates_in_a_crowd_cover_no_hero_and_names_give_way():
    bodies = [pygame.Rect(x, y, 30, 50) for x, y in ((0, 0), (45, 10), (0, 75), (60, 70))]
    requests = [
        PlateRequest(
            unit, pygame.Rect(body.centerx - 33, body.y - 22, 66, 17), body, (40, 16), False
        )
        for unit, body in enumerate(bodies)
    ]
    placed = PlateLayout().place(requests, 0)
    plates = [plate for plate, _ in placed]
    for index, plate in enumerate(plates):
        parts = [plate.clip(other) for other in bodies + plates[:index]]
        assert sum(part.w * part.h for part in parts) < plate.w * plate.h / 4
    assert not all(tag for _, tag in placed)
    assert PlateLayout().place(requests[:1], 0)[0][0] == requests[0].plate
    hud = pygame.Rect(-300, -100, 600, 90)
    assert not PlateLayout().place(requests[:1], 0, [hud])[0][0].colliderect(hud)


def test_neither_minions_nor_their_bars_nor_a_zones_rim_cover_a_hero():
    screen = Offscreen(RULES, (1280, 720))
    chest, foe = pygame.Rect(screen.camera.to_screen(X - 150, Y - 900), (8, 12)), hero(5, "ursk")
    crowd = [foe, minion(dy=200, health=300), minion(51, dy=700, health=300)]
    shown = []
    for units, effects in (([foe], []), (crowd, [effect("thorn_w", radius=700)])):
        screen.render(view(120, units, effects, jumped=True))
        shown.append(pygame.image.tobytes(screen.surface.subsurface(chest), "RGB"))
    assert shown[0] == shown[1]


def test_a_plate_shows_the_face_of_a_hero_whose_figure_is_hidden():
    screen = Offscreen(RULES, (1280, 720))
    above_heads = pygame.Rect(screen.camera.to_screen(X - 4000, Y - 6000), (224, 84))
    shown = []
    for art in ("wren", "bolt"):
        screen.render(view(units=[hero(0, "brannoch"), hero(5, art)], jumped=True))
        shown.append(pygame.surfarray.array3d(screen.surface.subsurface(above_heads)))
    assert (shown[0] != shown[1]).any(axis=2).sum() > 200


def test_heroes_who_are_knocked_up_together_part_in_the_air_and_can_each_be_clicked(screen):
    tossed = [hero(5, status=Status.AIRBORNE), hero(6, dy=100, status=Status.AIRBORNE)]
    for quarter in range(20):
        screen.render(view(100 + quarter / 4, tossed))
    assert [picked(screen, dx, -2000) for dx in (-650, 650)] == [6, 7]
    for quarter in range(20):
        screen.render(view(105 + quarter / 4, [it._replace(status=0) for it in tossed]))
    assert picked(screen, 0, -900) == 7
