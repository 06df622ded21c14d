"""Scaffolding: replays of bot matches, and recorders on the virtual network."""

from functools import cache

from typer.testing import CliRunner

from game.client.io.replay_writer import ReplayWriter
from game.logic.rules import load_rules
from game.replay.format import pack_replay
from game.replay.indexer import with_track
from game.replay.live_track import LiveTrack
from game.replay.store import ReplayStore
from tools.replay import replay
from tools.simulate import record_match

TICKS = 400  # the first minions are out, and the track has three chunks


@cache
def unfinished_bytes(ticks=TICKS):
    return pack_replay(record_match(load_rules(), 5, ticks)[1])


@cache
def finished_bytes():
    return pack_replay(with_track(record_match(load_rules(), 5, TICKS)[1]))


class InlineTrack(LiveTrack):
    """A `TrackProcess` without the process, so that it keeps to the virtual clock."""

    def __init__(self, replay):
        super().__init__(replay.about.header, replay.rules, replay.track_ticks)

    def exchange(self, more_log):
        return list(self.feed(more_log))

    def close(self):
        pass


def record(node, home, start_track=None):
    """Updates the writer as `UdpClient` would, until its process dies."""
    network = node.network
    replay_writer = ReplayWriter(node.client, ReplayStore(home), start_track)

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
