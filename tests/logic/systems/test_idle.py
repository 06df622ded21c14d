"""A bot stands in for an idle player."""

from typing import get_args

import pytest

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import load_rules
from game.logic.scene_builder import build_scene
from game.logic.setup import SeatSetup, create_world
from game.logic.systems.idle import track_idle
from game.logic.tick import step
from game.protocol.limits import SyncScheme
from game.version import SEATS, TICK_RATE
from tests.logic.arena import rules_with_idle_ms
from tools.simnet.network import VirtualNetwork


def new_world(rules):
    return create_world(rules, 1, [SeatSetup("", seat == 0) for seat in range(SEATS)])


def wait(world, seconds):
    for _ in range(seconds * TICK_RATE):
        world.tick += 1
        track_idle(world, ())
    return world.heroes[0].bot


def test_it_takes_a_minute_alive_by_default_and_can_be_turned_off():
    world = new_world(load_rules())
    assert not wait(world, 60)
    world.heroes[0].alive = False
    assert not wait(world, 30)
    world.heroes[0].alive = True
    assert wait(world, 1)
    assert not wait(new_world(rules_with_idle_ms(0)), 200)


def test_an_idle_player_who_then_leaves_is_absent_and_a_late_command_does_not_end_that():
    world = new_world(load_rules())
    assert wait(world, 61)
    assert [hero.idle for hero in build_scene(world, ()).heroes[:2]] == [True, False]
    step(world, [(0, False)])
    step(world, [(0, b"late")])
    hero = build_scene(world, ()).heroes[0]
    assert (hero.bot, hero.idle) == (True, False)


@pytest.mark.parametrize("sync", get_args(SyncScheme))
def test_under_every_scheme_the_next_command_takes_the_hero_back(sync):
    network, rules = VirtualNetwork(rules=rules_with_idle_ms(2000)), rules_with_idle_ms(2000)
    client = network.join(JoinRequest("Ann", players=1, sync=sync), rules).client
    assert network.run(5, until=lambda: client.phase is Phase.LIVE)

    def hero():
        client.match.take_arrivals(None)
        return client.match.scene(client.match.ticks[-1]).heroes[0]

    network.run(1)
    assert not hero().bot
    assert network.run(3, until=lambda: hero().idle and hero().route)
    assert hero().bot and client.me.present
    client.issue(Command(CommandKind.STOP))
    network.run(1)
    assert (hero().bot, hero().idle, hero().route) == (False, False, ())
