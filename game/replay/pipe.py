"""A replay's records on a pipe to or from the indexer, each message a small replay file."""

import contextlib
from collections.abc import Iterator
from typing import IO

from game.errors import LanestepError
from game.replay.format import REPLAY, ReplayRecord, pack, parse_records

_SIZE_BYTES = 4


def send_record(pipe: IO[bytes], record: ReplayRecord) -> None:
    content = REPLAY.file_header() + pack(record)
    pipe.write(len(content).to_bytes(_SIZE_BYTES) + content)
    pipe.flush()


def receive_records(pipe: IO[bytes]) -> Iterator[ReplayRecord]:
    """Until the other process closes the pipe or is killed."""
    with contextlib.suppress(LanestepError):
        while size := int.from_bytes(pipe.read(_SIZE_BYTES)):
            yield from parse_records(pipe.read(size))[1]
