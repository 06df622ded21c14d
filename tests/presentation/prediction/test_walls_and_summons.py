"""Every predictor knows of walls, and draws what a hero places without a jump."""

import itertools
import math

import pytest

from game.logic.combat.walls import raise_wall
from game.logic.map.barriers import barrier, barriers_near
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Shape, UnitKind
from game.logic.state.structs import Cast
from game.presentation.prediction.modes import PredictMode
from tests.presentation.watching import (
    duel,
    learned,
    longest_step,
    on_mid_lane,
    places,
    watch,
    world_of,
)

WAYS = [
    (PredictMode.PRESENTATION, "optimistic"),
    (PredictMode.PRESENTATION, "state"),
    (PredictMode.ROLLBACK, "optimistic"),
    (PredictMode.TRAILING, "optimistic"),
]


@pytest.mark.parametrize(("predict", "sync"), WAYS)
def test_the_own_hero_is_drawn_round_an_enemys_wall_at_an_even_pace(predict, sync):
    viewer = watch(predict=predict, sync=sync, wait_s=1)
    enemy, world = duel(viewer, 12_000, wait_s=0.6), world_of(viewer)
    step = world.rules.steps["quill_w"][0]
    raise_wall(world, Cast("quill_w", enemy.id, 1, *on_mid_lane(-1500)), 0, step)
    viewer.wait(0.5)
    (wall,) = [effect for effect in viewer.view.effects if effect.shape is Shape.WALL]
    goal = tuple(mm // 10 * 10 for mm in on_mid_lane(0))
    drawn = places(viewer, 3.5, Command(CommandKind.MOVE, *goal))
    solid = [barrier((wall.x, wall.y), (wall.to_x, wall.to_y), wall.radius)]
    assert not any(barriers_near(solid, place, -250) for place in drawn)
    assert longest_step(drawn) <= 1.5 * world.heroes[0].step_mm / 4 and drawn[-1] == goal


@pytest.mark.parametrize(("predict", "sync"), WAYS)
def test_the_own_summon_appears_once_and_stays(predict, sync):
    viewer = watch(hero="melis", predict=predict, sync=sync, wait_s=1)
    learned(viewer, Slot.W)
    first, (x, y) = len(viewer.views), viewer.place
    places(viewer, 1.5, Command(CommandKind.CAST, x + 3000, y - 3000, slot=Slot.W))
    bees = [
        [it for it in view.units if it.kind is UnitKind.SUMMON] for _, view in viewer.views[first:]
    ]
    assert [count for count, _ in itertools.groupby(map(len, bees))] == [0, 1]
    drawn = [(bee.x, bee.y) for found in bees for bee in found]
    assert longest_step(drawn) < 120 and math.dist(drawn[0], drawn[-1]) > 1000
