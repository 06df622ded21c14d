"""Runs `LiveTrack` in a child process at low priority, so that it costs the window no time."""

import contextlib
import queue
import subprocess
import threading
import zlib
from collections import deque
from typing import IO

from game.io.child_process import launch
from game.replay.format import Chunk, Frames, PackedRules, Replay
from game.replay.pipe import receive_records, send_record


class TrackProcess:
    """The `TrackMaker` of a real client. Threads do all that could block, the start included.

    If the child fails, the recording goes on without it, and gets its track when it is finished.
    """

    def __init__(self, replay: Replay) -> None:
        self._log: queue.SimpleQueue[bytes] = queue.SimpleQueue()  # an empty piece ends it
        self._chunks: deque[Chunk] = deque()
        threading.Thread(target=self._send, args=(replay,), name="track", daemon=True).start()

    def exchange(self, more_log: bytes) -> list[Chunk]:
        if more_log:
            self._log.put(more_log)
        return [self._chunks.popleft() for _ in range(len(self._chunks))]

    def close(self) -> None:
        self._log.put(b"")

    def _send(self, replay: Replay) -> None:
        """The child also ends when this process dies, as that closes its pipes."""
        with contextlib.suppress(OSError), contextlib.ExitStack() as cleanup:
            arguments = "-", str(replay.track_ticks)
            child = launch("game.replay", *arguments, stdin=subprocess.PIPE, low_priority=True)
            assert child.stdin
            cleanup.enter_context(child.stdin)
            cleanup.callback(child.kill)
            threading.Thread(target=self._receive, args=(child.stdout,), daemon=True).start()
            send_record(child.stdin, replay.about)
            send_record(child.stdin, PackedRules(zlib.compress(replay.rules)))
            offset = 0
            while piece := self._log.get():
                send_record(child.stdin, Frames(offset, zlib.compress(piece)))
                offset += len(piece)

    def _receive(self, output: IO[bytes]) -> None:
        with output:
            for record in receive_records(output):
                if isinstance(record, Chunk):
                    self._chunks.append(record)
