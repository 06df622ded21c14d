"""Scaffolding for tests of what one player sees."""

import itertools
import math
import random

from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.logic.systems.apply_commands import apply_command
from game.presentation.prediction.modes import PredictMode
from game.version import TICK_S
from tools.scenarios.feel import open_goal
from tools.simnet.headless_viewer import HeadlessViewer
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import seat_all

SLOW_LINK = Conditions(delay_ms=100)
SEED, PHASE = 0, 0.0  # of the link, and of the first drawn frame in the room's tick; see conftest


def watch(
    link=SLOW_LINK, hero="kaida", predict=PredictMode.PRESENTATION, sync="optimistic", wait_s=2
):
    network = VirtualNetwork(SEED)
    network.run(network.random.random() * TICK_S)  # the first estimates depend on when it joins
    (node,) = seat_all(network, [link], hero=hero, sync=sync)
    (room,) = network.relay.rooms.values()
    tick = room.match.frames.tick
    network.run(1, until=lambda: room.match.frames.tick > tick)
    network.run(PHASE * TICK_S)
    viewer = HeadlessViewer(node, predict)
    viewer.wait(wait_s)
    return viewer


def world_of(viewer):
    """The client's own, or under state sync the worker's."""
    if world := viewer.node.client.match.world:
        return world
    (simulation,) = viewer.node.network.workers[0].jobs.simulations.values()
    return simulation.world


def up_the_lane(viewer):
    return open_goal(viewer, random.Random(1))


def places(viewer, seconds, command=None):
    return [(unit.x, unit.y) for unit in own_frames(viewer, seconds, command)]


def longest_step(drawn):
    return max(itertools.starmap(math.dist, itertools.pairwise(drawn)))


def learned(viewer, slot):
    viewer.frame(Command(CommandKind.LEARN, slot=slot))
    viewer.wait(0.6)


def on_mid_lane(along_mm):
    """From the middle of the map toward the enemy."""
    return 64_000 + round(along_mm / 2**0.5), 64_000 - round(along_mm / 2**0.5)


def duel(viewer, apart_mm, own_mm=-4000, wait_s=1.5):
    """Both heroes stand on the middle lane, and the bots stay at home. Returns the enemy."""
    world = world_of(viewer)
    for hero in world.heroes:
        hero.bot, hero.push = False, None
        apply_command(world, hero, Command(CommandKind.STOP))
    hero, enemy = world.heroes[0], world.heroes[5]
    (hero.x, hero.y), (enemy.x, enemy.y) = on_mid_lane(own_mm), on_mid_lane(own_mm + apart_mm)
    viewer.wait(wait_s)
    return enemy


def own_frames(viewer, seconds, command=None):
    """The hero on each drawn frame, from the one before the command."""
    drawn = [viewer.hero]
    for frame in range(round(seconds * 60)):
        viewer.frame(None if frame else command)
        drawn.append(viewer.hero)
    return drawn


def steps_of(units):
    return [math.dist((a.x, a.y), (b.x, b.y)) for a, b in itertools.pairwise(units)]


def poses(units):
    return [action for action, _ in itertools.groupby(unit.action for unit in units)]


def events_since(viewer, first, *kinds):
    """(the drawn frame, counted from `first`, and the event)"""
    return [
        (frame, event)
        for frame, (_, view) in enumerate(viewer.views[first:])
        for event in view.events
        if event.what in kinds
    ]
