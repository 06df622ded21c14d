from game.logic.model.team_view import team_view
from game.logic.scene_builder import build_scene
from tests.logic.combat.kits import (
    E,
    Q,
    W,
    ability,
    around,
    check_rejoin,
    duel,
    hurt,
    lasting,
    on_target,
    rules_with,
    shown,
)

DETONATE = hurt() | {"do": "detonate"}
RULES = rules_with(
    q=on_target("tester_q", lasting("mark", 2000, stacks=5, count=2)),
    w=on_target("tester_w", DETONATE),
    e=ability("tester_e", around(DETONATE), around(DETONATE, lasting("mark", stacks=5))),
)


def marked(times):
    arena = duel(RULES)
    for _ in range(times):
        arena.cast(Q, target=arena.foe.id).run(1)
    return arena


def test_marks_build_up_to_their_limit_and_run_out_together():
    assert [shown(it, it.foe).marks for it in map(marked, (1, 2, 3))] == [2, 4, 5]
    arena = marked(1).run(20)
    arena.cast(Q, target=arena.foe.id).run(30)
    assert shown(arena, arena.foe).marks == 4
    assert shown(arena.run(1), arena.foe).marks == 0


def test_detonating_deals_damage_for_each_mark_and_spends_them():
    arena = marked(2)
    for _ in range(2):
        arena.cast(W, target=arena.foe.id).run(1)
    assert [amount for _, amount in arena.hits(arena.foe)] == [320]
    assert shown(arena, arena.foe).marks == 0


def test_two_steps_of_one_tick_do_not_spend_the_same_marks_and_new_ones_stay():
    arena = marked(1).cast(E).run(2)
    assert [amount for _, amount in arena.hits(arena.foe)] == [160]
    assert shown(arena, arena.foe).marks == 1


def test_each_hero_has_its_own_marks():
    arena = duel(RULES)
    wolf = arena.monster("wolf")
    arena.put(arena.hero, wolf.x + 3000, wolf.y)
    arena.put(arena.foe, wolf.x, wolf.y + 3000)
    arena.cast(Q, target=wolf.id).run(1).cast(W, arena.foe, target=wolf.id).run(1)
    assert (arena.hits(wolf), shown(arena, wolf).marks) == ([], 2)


def test_both_teams_see_marks_which_survive_a_rejoin_and_end_with_death():
    arena = marked(1)
    for team in (0, 1):
        units = team_view(build_scene(arena.world, []), team).units
        assert [(it.marks, it.buffs) for it in units if it.marks] == [(2, ("tester_p",))]
    check_rejoin(arena, 5)
    arena.slay(arena.foe)
    assert shown(arena, arena.foe).marks == 0
