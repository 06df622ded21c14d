"""The own hero uses an item on a slow link, as it is drawn at 60 frames a second."""

import itertools
import math

import pytest

from game.logic.combat.forced_orders import start_forced_order
from game.logic.combat.inventory import set_item
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import Action, EventKind, Status
from game.logic.state.stats import refresh
from tests.presentation.watching import (
    duel,
    events_since,
    longest_step,
    on_mid_lane,
    own_frames,
    places,
    steps_of,
    watch,
    world_of,
)


def carrying(item, sync):
    viewer = watch(sync=sync, wait_s=1)
    world = world_of(viewer)
    set_item(world, world.heroes[0], 2, item)
    refresh(world.rules, world.heroes[0])
    duel(viewer, 30_000, wait_s=0.7)
    return viewer, world.heroes[0]


def use(aim=(0, 0)):
    return Command(CommandKind.CAST, *aim, slot=Slot.ITEM + 2)


@pytest.mark.parametrize("sync", ["optimistic", "state"])
def test_stasis_stops_a_running_hero_where_the_logic_will(sync):
    viewer, own = carrying("amber_idol", sync)
    places(viewer, 0.8, Command(CommandKind.MOVE, *on_mid_lane(8000)))
    drawn = places(viewer, 0.8, use())
    assert drawn[-1] == (own.x, own.y)
    assert max(math.dist(place, drawn[-1]) for place in drawn) <= 1.5 * own.step_mm


@pytest.mark.parametrize("sync", ["optimistic", "state"])
@pytest.mark.parametrize("control", [Status.STUNNED, Status.ROOTED, Status.FEARED], ids=str)
def test_a_cleanse_frees_the_hero_before_the_round_trip_is_over(control, sync):
    viewer, own = carrying("clearwater_charm", sync)
    world = world_of(viewer)
    if control is Status.FEARED:
        start_forced_order(world, own, world.heroes[5], world.tick + 60, feared=True)
    else:
        own.rooted_until = world.tick + 60
        own.stunned_until = own.rooted_until * (control is Status.STUNNED)
    viewer.wait(0.5)
    assert viewer.hero.status & control
    viewer.frame(use())
    drawn = own_frames(viewer, 0.9, Command(CommandKind.MOVE, *on_mid_lane(8000)))
    assert not any(unit.status & control for unit in drawn)
    assert {unit.action for unit in drawn[10:]} == {Action.RUN}
    assert min(b.x - a.x for a, b in itertools.pairwise(drawn[10:])) > 0
    assert max(steps_of(drawn)) < 1.45 * own.step_mm / 4


def test_a_cleanse_does_not_free_a_hero_in_the_air():
    viewer, own = carrying("clearwater_charm", "state")
    own.stunned_until = own.rooted_until = own.airborne_until = world_of(viewer).tick + 60
    viewer.wait(0.4)
    viewer.frame(use())
    assert len(set(places(viewer, 0.4, Command(CommandKind.MOVE, *on_mid_lane(8000))))) == 1


def test_a_cooldown_that_begins_under_a_root_is_predicted_exactly():
    viewer, own = carrying("amber_idol", "state")
    own.rooted_until = world_of(viewer).tick + 60
    viewer.wait(0.4)
    places(viewer, 0.08, use())
    predicted = viewer.view.heroes[0].abilities[Slot.ITEM + 2].ready_tick
    viewer.wait(0.4)
    assert viewer.view.heroes[0].abilities[Slot.ITEM + 2].ready_tick == predicted


@pytest.mark.parametrize("item", ["gale_sabre", "health_potion"])
def test_an_active_starts_once_and_before_the_server_hears_of_it(item):
    viewer, own = carrying(item, "state")
    first = len(viewer.views)
    drawn = places(viewer, 0.08, use(on_mid_lane(8000)))
    assert viewer.view.heroes[0].abilities[Slot.ITEM + 2].ready_tick > viewer.view.tick
    assert not own.ready_ticks[Slot.ITEM + 2]
    drawn += places(viewer, 1)
    assert [it.name for _, it in events_since(viewer, first, EventKind.CAST)] == [item]
    assert drawn[-1] == (own.x, own.y) and longest_step(drawn) < 600
