"""The replay's part of `lanestep bench rejoin`: its size, and how long a seek in it takes."""

import random
from pathlib import Path
from time import process_time
from typing import Any

from game.client.io.replay_writer import ReplayWriter
from game.presentation.replay_player import ReplayPlayer
from game.replay.format import load_replay
from game.replay.indexer import finish
from game.replay.replay_source import ReplaySource
from game.replay.store import ReplayStore
from tools.simnet.network import VirtualNetwork

SEEKS = 200


def record_first_player(network: VirtualNetwork, home: Path) -> list[ReplayWriter]:
    """The list gets its recorder as soon as somebody has joined."""
    recorders: list[ReplayWriter] = []

    def attach() -> None:
        first = next(iter(network.nodes.values()))
        recorders.append(ReplayWriter(first.client, ReplayStore(home)))

    network.at(network.now, attach)
    return recorders


def replay_figures(replay_writer: ReplayWriter, seed: int) -> dict[str, Any]:
    """A seek is timed from the click to its view. Drawing that view is `bench render`'s part."""
    replay_writer.close()
    assert replay_writer.path
    began = process_time()
    finish(replay_writer.store, replay_writer.path)
    indexed = process_time()
    playback = ReplayPlayer(ReplaySource(load_replay(replay_writer.path), replay_writer.path))
    opened, rng, seeks_ms = process_time(), random.Random(seed), []
    for _ in range(SEEKS):
        clicked = process_time()
        playback.seek(rng.randint(0, playback.source.last_tick))
        playback.view(0)
        seeks_ms.append(1000 * (process_time() - clicked))
    seeks_ms.sort()
    return {
        "ticks": playback.source.last_tick,
        "megabytes": round(replay_writer.path.stat().st_size / 1e6, 2),
        "index_s": round(indexed - began, 1),
        "open_ms": round(1000 * (opened - indexed)),
        "seek_ms": {"p50": round(seeks_ms[SEEKS // 2], 1), "max": round(seeks_ms[-1], 1)},
    }
