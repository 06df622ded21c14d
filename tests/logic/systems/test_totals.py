"""The totals that the result screen shows."""

from game.logic.model.commands import Slot
from game.logic.model.scene import NO_TOTALS, MatchTotals
from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from game.version import TICK_RATE
from game.view_codec.huffman import trained_code
from game.view_codec.update import shared_coder
from tests.logic.arena import BUSH, Arena


def test_damage_and_healing_add_up_to_what_the_events_say():
    arena = Arena(gap=1500)
    arena.attack(arena.hero, arena.foe).run(40)
    arena.cast(Slot.SPELL).run(5)
    assert arena.hero.damage_taken == sum(amount for _, amount in arena.hits(arena.hero)) > 0
    assert arena.hero.healing == sum(amount for _, amount in arena.heals(arena.hero)) > 0
    assert (arena.foe.healing, arena.foe.tower_damage) == (0, 0)


def test_tower_damage_is_no_hero_damage():
    arena = Arena()
    tower = arena.tower(1)
    arena.put(arena.hero, tower.x + tower.radius + 1000, tower.y)
    arena.attack(tower).run(20)
    assert arena.hero.tower_damage == tower.max_health - tower.health > 0
    assert arena.hero.hero_damage == 0


def test_the_nearest_hero_scores_each_second_that_an_enemy_is_in_sight():
    arena = Arena(gap=4000)
    arena.place(arena.ally, -2500)
    arena.run(3 * TICK_RATE)
    assert [it.vision_score for it in (arena.hero, arena.ally, arena.foe)] == [3, 0, 6]
    arena.place(arena.foe, *BUSH)
    arena.place(arena.hero, BUSH[0] + 5000, BUSH[1])
    arena.run(2 * TICK_RATE)
    assert [it.vision_score for it in (arena.hero, arena.foe)] == [3, 8]


def test_the_totals_reach_a_teams_view_when_the_match_is_over_and_no_sooner():
    arena = Arena()
    world, foe = arena.world, arena.foe
    foe.damage_taken, foe.healing, foe.tower_damage, foe.vision_score = 1, 2, 3, 4
    assert {hero.totals for hero in team_view(build_scene(world, ()), 0).heroes} == {NO_TOTALS}
    world.winner, coder = 1, shared_coder(world.rules, 0, trained_code)
    update, _ = coder.write_full(team_view(build_scene(world, ()), 0), None)
    assert coder.read(None, update).view.heroes[foe.seat].totals == MatchTotals(1, 2, 3, 4)
