"""The replay indexer, a process of its own so that no window waits for it.

python -m game.replay             finishes every replay in the home folder
python -m game.replay FILE TICK   writes that file's track from that tick on, for a viewer
python -m game.replay - TICK      the same for a recorder, which sends the match as it goes on
"""

import sys
import zlib
from pathlib import Path

from game.replay.format import LIVE_CHUNK_TICKS, Frames, PackedRules, ReplayHeader, load_replay
from game.replay.indexer import finish_all, make_track
from game.replay.live_track import LiveTrack
from game.replay.pipe import receive_records, send_record
from game.replay.store import ReplayStore
from game.replay.view_track import ViewTrack


def _follow_recorder(first_tick: int) -> None:
    """It sends the header, the rules, and then the log or the updates, in order."""
    records = receive_records(sys.stdin.buffer)
    about, rules = next(records), next(records)
    assert isinstance(about, ReplayHeader) and isinstance(rules, PackedRules)
    unpacked = zlib.decompress(rules.packed)
    track = (
        ViewTrack(about, unpacked, first_tick, LIVE_CHUNK_TICKS)
        if about.view_only
        else LiveTrack(about.header, unpacked, first_tick)
    )
    for frames in records:
        assert isinstance(frames, Frames)
        for chunk in track.feed(zlib.decompress(frames.packed)):
            send_record(sys.stdout.buffer, chunk)


match sys.argv[1:]:
    case ["-", tick]:
        _follow_recorder(int(tick))
    case [file, tick]:
        for record in make_track(load_replay(Path(file)), int(tick)):
            send_record(sys.stdout.buffer, record)
    case _:
        finish_all(ReplayStore())
