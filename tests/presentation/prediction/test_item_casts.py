"""The own hero uses an item on a slow link, as it is drawn at 60 frames a second."""

import math

import pytest

from game.logic.combat.inventory import set_item
from game.logic.model.commands import Command, CommandKind, Slot
from game.logic.model.scene import EventKind
from game.logic.state.stats import refresh
from tests.presentation.watching import (
    duel,
    events_since,
    longest_step,
    on_mid_lane,
    places,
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
