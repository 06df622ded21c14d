import random
import zlib

from game.protocol.limits import MAX_HISTORY
from game.protocol.snapshots import (
    MAX_OPENED_SNAPSHOT,
    open_history,
    open_snapshot,
    pack_history,
    pack_snapshot,
)
from game.state_hash import state_hash


def test_a_state_opens_only_to_the_logics_hash_of_it():
    assert open_snapshot(pack_snapshot(b"state"), state_hash(b"state")) == b"state"
    assert open_snapshot(pack_snapshot(b"other"), state_hash(b"state")) is None
    assert open_snapshot(b"junk", state_hash(b"state")) is None


def test_a_state_that_expands_too_far_stays_shut_even_with_the_right_hash():
    huge = bytes(MAX_OPENED_SNAPSHOT + 1)
    assert open_snapshot(pack_snapshot(huge), state_hash(huge)) is None


def test_a_history_that_is_too_large_keeps_its_newest_snapshots():
    snapshots = {tick: random.Random(tick).randbytes(10_000) for tick in range(20)}
    packed = pack_history(snapshots)
    assert len(packed) <= MAX_HISTORY
    assert open_history(packed).items() >= {18: snapshots[18], 19: snapshots[19]}.items()


def test_junk_and_bombs_are_empty_histories():
    assert open_history(b"junk") == open_history(zlib.compress(b"\x91\x01")) == {}
    assert open_history(pack_history({1: bytes(5 << 20)})) == {}
