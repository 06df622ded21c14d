"""The director's choice of what to show, and the choice of an MVP."""

import math

from game.logic.model.scene import MatchTotals
from game.logic.scene_builder import build_scene
from game.presentation.director import SHOT_TICKS, Director
from game.presentation.mirror import Perspective
from game.presentation.mvp import most_valuable
from game.presentation.view import View
from tests.logic.arena import Arena, X, Y


def view_of(scene):
    return View(scene.tick, None, None, *scene[1:])


def watch(arena, director, ticks):
    arena.scenes.clear()
    return [director.shot(view_of(scene)) for scene in arena.run(ticks, watch=True).scenes]


def test_a_fight_of_two_outranks_a_crowd_at_rest_but_never_at_once():
    arena, director = Arena(), Director()
    first = watch(arena, director, 1)[0]
    assert math.dist(first[1:], (X, Y)) > 50_000
    arena.place(arena.foe, 1500)
    arena.attack(arena.foe).attack(arena.hero, arena.foe)
    shots = watch(arena, director, SHOT_TICKS + 1)
    assert all(math.dist(shot[1:], first[1:]) < 3000 for shot in shots[: SHOT_TICKS - 1])
    assert math.dist(shots[-1][1:], (X, Y)) < 2000


def test_after_a_seek_it_chooses_afresh():
    arena, director = Arena(), Director()
    watch(arena, director, 1)
    for place, hero in enumerate(arena.heroes):
        arena.place(hero, 1000 * place)
    shot = director.shot(view_of(build_scene(arena.world, ()))._replace(jumped=True))
    assert math.dist(shot[1:], (X, Y)) < 6000


def test_the_mvp_is_a_winner_of_any_role_and_the_same_in_a_mirrored_view():
    view = view_of(build_scene(Arena().world, ()))._replace(winner=1)
    assert most_valuable(view).unit == most_valuable(Perspective(True).view(view)).unit
    heroes = list(view.heroes)
    heroes[0] = heroes[0]._replace(kills=30, hero_damage=90_000)
    heroes[5] = heroes[5]._replace(kills=6, deaths=7, hero_damage=9000)
    heroes[6] = heroes[6]._replace(assists=6, hero_damage=3000, totals=MatchTotals(900, 5000, 0, 9))
    assert most_valuable(view._replace(heroes=tuple(heroes))).seat == 6
