"""The replays that `lanestep bench waits` opens, checks and compares."""

import dataclasses
import zlib
from pathlib import Path

from msgspec.structs import replace

from game.logic.rules import Rules
from game.logic.rules.schema import SuddenDeath
from game.logic.state.snapshot import take_snapshot, world_hash
from game.replay.format import REPLAY, End, load_replay, pack, save_replay
from game.replay.indexer import with_track
from tools.bench.support.long_match import endless_rules
from tools.simulate import record_match

_DECAY_MS = 1000
_HEAD_BYTES = 64 << 10  # a cut file is a valid replay, and the list reads far less than this


def desynced_twin(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-desynced")


def record_sample(path: Path, minutes: float, seed: int) -> None:
    """A finished replay of ten players that sudden death ends at that minute, and the same match
    from a client that desynced on the last tick, which is the longest for `diff` to find."""
    files = endless_rules().files
    ending = SuddenDeath(max(round(60_000 * minutes) - _DECAY_MS, 0), _DECAY_MS)
    rules = Rules(replace(files, match=replace(files.match, sudden_death=ending)))
    world, replay = record_match(rules, seed, players=True)
    replay = with_track(replay)
    assert replay.summary
    world.heroes[0].gold += 1
    twin = dataclasses.replace(
        replay,
        states=replay.states | {world.tick: zlib.compress(take_snapshot(world))},
        summary=replace(replay.summary, first_bad_tick=world.tick),
        end=End(world.tick, world_hash(world), world.winner),
    )
    save_replay(desynced_twin(path), twin)
    save_replay(path, replay)


def fill_folder(folder: Path, sample: Path, count: int) -> None:
    """The sample, and older replays that hold only its start, each under a header of its own."""
    about, content = load_replay(sample).about, sample.read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / sample.name).write_bytes(content)
    rest = content.removeprefix(REPLAY.file_header() + pack(about))[:_HEAD_BYTES]
    for age in range(1, count):
        older = pack(replace(about, began_at=about.began_at - 3600 * age, room=f"room {age}"))
        (folder / f"{age}.replay").write_bytes(REPLAY.file_header() + older + rest)
