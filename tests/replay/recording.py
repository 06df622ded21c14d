"""Scaffolding: replays of bot matches, and recorders on the virtual network."""

from functools import cache

from typer.testing import CliRunner

from game.client.io.replay_writer import ReplayWriter
from game.logic.rules import load_rules
from game.replay.format import pack_replay
from game.replay.indexer import with_track
from game.replay.store import ReplayStore
from tools.replay import replay
from tools.simulate import record_match

TICKS = 400  # the first minions are out, and the track has three chunks


@cache
def unfinished_bytes():
    return pack_replay(record_match(load_rules(), 5, TICKS)[1])


@cache
def finished_bytes():
    return pack_replay(with_track(record_match(load_rules(), 5, TICKS)[1]))


def record(node, home):
    """Updates the writer as `UdpClient` would, until its process dies."""
    network, replay_writer = node.network, ReplayWriter(node.client, ReplayStore(home))

    def update():
        if node.dead:
            replay_writer.release()  # as the system closes a dead process's files
        else:
            replay_writer.update(network.now)
            network.at(network.now + 0.05, update)

    update()
    return replay_writer


def command(*words):
    """The result of `lanestep replay ...`, whose `exception` is the cause of a failure."""
    return CliRunner().invoke(replay, [str(word) for word in words])
