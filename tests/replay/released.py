"""A short replay of each released format, with a digest of the scenes that it showed then.

    python -m tests.replay.released       adds those of today's format, and replaces none

They are never made again: if a later version shows other scenes, that version is wrong.
"""

import hashlib
import json
import tempfile
from pathlib import Path

from game.logic.scene_builder import build_scene
from game.replay.format import REPLAY, load_replay, pack_replay
from game.replay.indexer import with_track
from game.replay.resimulate import Resimulation
from game.replay.schema_evolution import named
from tests.network import start_match
from tests.replay.recording import record
from tools.simnet.network import VirtualNetwork

FOLDER = Path(__file__).with_name("fixtures")
SECONDS = 50  # until the first blows


def paths_in(value, path=""):
    """Such as ".units.health", for every field that a named scene has."""
    if isinstance(value, dict):
        return set().union(
            *({f"{path}.{k}"} | paths_in(v, f"{path}.{k}") for k, v in value.items())
        )
    return set().union(*(paths_in(it, path) for it in value)) if isinstance(value, list) else set()


def only(value, paths, path=""):
    if isinstance(value, dict):
        kept = {key: it for key, it in value.items() if f"{path}.{key}" in paths}
        return {key: only(it, paths, f"{path}.{key}") for key, it in kept.items()}
    return [only(it, paths, path) for it in value] if isinstance(value, list) else value


def digest(scenes, paths):
    """Of those fields alone, so that a scene may gain others."""
    shown = json.dumps([only(named(it), paths) for it in scenes], sort_keys=True, default=bytes.hex)
    return hashlib.blake2b(shown.encode(), digest_size=16).hexdigest()


def release(path):
    with tempfile.TemporaryDirectory() as home:
        network = VirtualNetwork()
        node, _ = start_match(network, 2, autoplay=True)
        replay_writer = record(node, Path(home))
        network.run(SECONDS)
        replay_writer.close()
        replay = load_replay(replay_writer.path)
    resimulation = Resimulation(replay, "releasing")
    scenes = [build_scene(resimulation.world, events) for events in resimulation.ticks()][::13]
    paths = paths_in([named(scene) for scene in scenes])
    pin = {"last_tick": replay.last_tick, "every": 13, "digest": digest(scenes, paths)}
    with path.open("xb") as file:
        file.write(pack_replay(with_track(replay)))
    text = json.dumps(pin | {"fields": sorted(paths)}) + "\n"
    path.with_suffix(".json").write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    release(FOLDER / f"format-{REPLAY.version}.replay")
