"""A wall, a summon, a trap and a ward each show whose they are."""

import pygame
import pytest

from game.logic.model.scene import PlacedScene, Shape, Status, UnitKind
from game.render import palette
from game.render.effects.telegraphs import DANGER
from tests.render.scenes import Offscreen, effect, hero, minion, view
from tests.render.test_battlefield import RULES, count, picked

KINDS = {"bee": UnitKind.SUMMON, "snare": UnitKind.TRAP, "ward": UnitKind.WARD}


@pytest.fixture
def screen():
    screen = Offscreen(RULES)
    screen.camera.resize((640, 360), 42)  # as at 1080p, where thin lines have their full colour
    return screen


def placed(art, team, id=900, dx=0, dy=0):
    status = 0 if art == "bee" else Status.STEALTHED
    own = {"kind": KINDS[art], "art": art, "team": team, "health": 3, "max_health": 3}
    return minion(id, dx, dy, radius=RULES.unit_specs[art].radius_mm, status=status, **own)


def timed(shown, *timers):
    return shown._replace(heroes=(shown.heroes[0]._replace(placed=timers), *shown.heroes[1:]))


@pytest.mark.parametrize("team", [0, 1])
def test_a_wall_warns_and_then_stands_dark_with_its_teams_rim(screen, team):
    wall = effect("quill_w", Shape.WALL, team, 400)
    screen.render(view(100, effects=[wall]))
    assert (count(screen, DANGER) > 20) == (team == 1)
    screen.render(view(120, effects=[wall]))
    assert sum(screen.colour_at(0, -100)) < 200 and not count(screen, DANGER)
    assert count(screen, palette.TEAM[team]) > 100 > count(screen, palette.TEAM[1 - team])


@pytest.mark.parametrize("art", KINDS)
def test_an_enemys_unit_has_a_warm_ring_and_can_be_clicked(screen, art):
    warm = DANGER if art == "snare" else palette.TEAM[1]
    screen.render(view(units=[placed(art, 0)]))
    assert not count(screen, warm)
    screen.render(view(units=[placed(art, 1)]))
    assert count(screen, warm) > 15 and picked(screen, 0, -200) == 900


def test_the_ring_of_an_own_unit_shows_the_time_left(screen):
    def bright(tick):
        screen.render(timed(view(tick, [placed("snare", 0)]), PlacedScene(900, 90, 100, 290)))
        return pygame.mask.from_threshold(screen.surface, palette.TEAM_LIGHT[0], (25,) * 3).count()

    assert bright(110) > bright(190) > bright(280)


def test_true_sight_is_drawn_as_far_as_it_reaches(screen):
    reach_mm = RULES.steps["seers_lens"][0].effects[0].radius_mm
    screen.render(view(units=[hero()]))
    before = [screen.colour_at(dx) for dx in (reach_mm - 30, reach_mm + 500)]
    screen.render(view(units=[hero(buffs=("seers_lens",))]))
    after = [screen.colour_at(dx) for dx in (reach_mm - 30, reach_mm + 500)]
    assert before[0] != after[0] and before[1] == after[1]
