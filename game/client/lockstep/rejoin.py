"""Rejoin: a client that is behind fast-forwards through the log until it is live again.

1. It claims its seat with its player's key and the id that `game.client.io.stored_seats` stored.
2. After an outage it still has its world. After a crash it loads the keyframe that
   `server.rejoin.keyframes` offers, or starts at tick 0 if there is none.
3. Its `FrameStream` fetches the frames since then, from `server.rejoin.catch_up`.
4. `LockstepSimulation.run_frame` runs them with no scenes and no input, until `CatchUp` says that
   the client is live.
"""

from game.client.sync.frame_stream import FrameStream
from game.logic.state.world import World
from game.match_setup import load_snapshot
from game.version import TICK_RATE

FAR_BEHIND_TICKS = 2 * TICK_RATE  # less than this is shown, quickly; more is skipped
CAUGHT_UP_TICKS = 2
TOO_SLOW_S = 4.0  # of catching up without gaining on the match


class CatchUp:
    """One fast-forward: how far it has come, and whether it is gaining on the match."""

    def __init__(self, stream: FrameStream, tick: int, now: float) -> None:
        stream.live = self.too_slow = False
        self._stream, self._from_tick = stream, tick
        self._behind = self._least_behind = stream.newest_tick - tick
        self._gained_at = now

    @property
    def progress(self) -> float:
        total = self._stream.newest_tick - self._from_tick
        return 1 - self._behind / total if total > 0 else 1.0

    def update(self, behind: int, starved: bool, now: float) -> None:
        """Waiting for frames is the network's fault, and does not count as being slow."""
        self._behind = behind
        if behind < self._least_behind or starved:
            self._least_behind, self._gained_at, self.too_slow = behind, now, False
        elif now - self._gained_at > TOO_SLOW_S:
            self.too_slow = True
        if behind <= CAUGHT_UP_TICKS:
            self._stream.live, self.too_slow = True, False


def load_keyframe(stream: FrameStream, first_world: World) -> World | None:
    """The world to start from, once the download is whole. A false keyframe only costs time."""
    download, offer = stream.keyframe, stream.start.keyframe
    assert download and offer
    if download.whole_until(0) < offer.size:
        return None
    world = load_snapshot(bytes(download.data), offer.agreed_hash, first_world.rules)
    if world is None or world.tick != offer.tick:
        stream.abandon_keyframe()
        return first_world
    stream.keyframe = None
    return world
