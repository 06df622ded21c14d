"""The replay indexer, a process of its own so that no window waits for it.

python -m game.replay          finishes every replay in the home folder
python -m game.replay FILE     writes that file's track to standard output, for a viewer
"""

import sys
from pathlib import Path

from game.replay.format import load_replay
from game.replay.indexer import finish_all, make_track
from game.replay.replay_source import pack_for_pipe
from game.replay.store import ReplayStore

if sys.argv[1:]:
    for record in make_track(load_replay(Path(sys.argv[1]))):
        sys.stdout.buffer.write(pack_for_pipe(record))
        sys.stdout.buffer.flush()
else:
    finish_all(ReplayStore())
