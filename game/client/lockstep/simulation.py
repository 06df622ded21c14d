"""Runs a match's frames through the logic: one at a time when live, at full speed when behind."""

from collections import deque
from typing import NamedTuple

from game.client.connection import Connection
from game.client.lockstep.frame_stream import FrameStream
from game.client.lockstep.snapshot_ring import SnapshotRing
from game.logic.model.scene import Event, Scene
from game.logic.rules import Rules
from game.logic.scene_builder import build_scene
from game.logic.state.snapshot import take_snapshot, world_hash
from game.logic.tick import step
from game.match_setup import first_world, unpack_keyframe
from game.protocol.log import LogReader
from game.protocol.messages import (
    HASH_TICKS,
    Finished,
    Keyframe,
    KeyframeWanted,
    Resync,
    ResyncDone,
    StateHash,
    StateRequest,
)
from game.protocol.snapshots import pack_snapshot
from game.state_hash import state_hash
from game.version import TICK_RATE

FAR_BEHIND_TICKS = 2 * TICK_RATE  # less than this is shown, quickly; more is skipped
CAUGHT_UP_TICKS = 2
TOO_SLOW_S = 4.0  # of catching up without gaining on the match


class Arrival(NamedTuple):
    scene: Scene
    at: float  # on the caller's clock


class LockstepSimulation:
    def __init__(self, link: Connection, feed: FrameStream, rules: Rules) -> None:
        self.feed = feed
        self.header = feed.begin.header
        self.seat = feed.begin.seat
        self.world = first_world(self.header, rules)
        self.arrivals: deque[Arrival] | None = None  # scenes are built only once this is set
        self.too_slow = False
        self.final_hash = b""
        self.recent = SnapshotRing()
        self._connection = link
        self._keyframe_tick = 0  # the relay wants our snapshot of this tick
        self._catching_up_from = 0
        self._gained = 0, 0.0  # the least that we were behind, and when
        self._fall_behind()

    @property
    def behind(self) -> int:
        return self.feed.newest_tick - self.world.tick

    @property
    def progress(self) -> float:
        total = self.feed.newest_tick - self._catching_up_from
        return 1 - self.behind / total if total > 0 else 1.0

    @property
    def gold_history(self) -> list[tuple[int, int, int]]:
        return self.world.gold_history

    def hash(self) -> bytes:
        return world_hash(self.world)

    def run_frame(self) -> bool:
        """Run the next frame, if it has come. False if there is nothing to do."""
        if self.final_hash or (self.feed.keyframe and not self._load_keyframe()):
            return False
        if self.feed.live and self.behind > FAR_BEHIND_TICKS:
            self._fall_behind()
        frame = self.feed.next_frame()
        events = [] if frame is None else step(self.world, frame)
        if not self.feed.live:
            self._review_catching_up(starved=frame is None)
        if frame is not None:
            self._account_for_tick()
            self.show(events)
        return frame is not None

    def hear(self, request: StateRequest) -> None:
        if isinstance(request, KeyframeWanted):
            self._keyframe_tick = request.tick
        elif isinstance(request, Resync):
            self._heal(request)
        elif answer := self.recent.answer(request):
            self._connection.send(answer)

    def report_result(self) -> None:
        if self.world.winner is not None and self.seat is not None:
            self._connection.send(Finished(self.world.tick, self.final_hash, self.world.winner))

    def show(self, events: list[Event]) -> None:
        if self.arrivals is not None and self.feed.live:
            clock = self._connection.clock
            self.arrivals.append(
                Arrival(build_scene(self.world, events), clock.to_outside(clock.now))
            )

    def _account_for_tick(self) -> None:
        tick, over = self.world.tick, self.world.winner is not None
        if not over and (self.seat is None or self.behind > FAR_BEHIND_TICKS):
            return
        snapshot = take_snapshot(self.world)
        self.recent.keep(tick, snapshot)
        if over:
            self.final_hash, self.feed.live = state_hash(snapshot), True
            self.report_result()
        elif tick % HASH_TICKS == 0:
            self._connection.send(StateHash(tick, state_hash(snapshot)))
            if tick == self._keyframe_tick:
                self._connection.send(Keyframe(tick, pack_snapshot(snapshot)))

    def _heal(self, heal: Resync) -> None:
        """The frames since are run again unseen, so the picture is corrected but never rewinds."""
        world = unpack_keyframe(heal.packed, heal.agreed_hash, self.world.rules)
        if world is None or self.feed.keyframe:
            return
        shown_tick = self.world.tick
        self.world, self.final_hash, self.recent = world, b"", SnapshotRing()
        self.feed.reader = LogReader(heal.offset, heal.tick)
        self._connection.send(ResyncDone(heal.tick))
        self._account_for_tick()
        while world.tick < shown_tick and not self.final_hash:
            if (frame := self.feed.next_frame()) is None:
                break
            step(world, frame)
            self._account_for_tick()
        if self.final_hash:
            self.show([])

    def _load_keyframe(self) -> bool:
        download, offer = self.feed.keyframe, self.feed.begin.keyframe
        assert download and offer
        if download.whole_until(0) < offer.size:
            return False
        world = unpack_keyframe(bytes(download.data), offer.agreed_hash, self.world.rules)
        if world is None or world.tick != offer.tick:
            self.feed.abandon_keyframe()
        else:
            self.world, self.feed.keyframe = world, None
        self._fall_behind()
        return True

    def _fall_behind(self) -> None:
        self.feed.live, self._catching_up_from = False, self.world.tick
        self._gained = self.behind, self._connection.clock.now

    def _review_catching_up(self, starved: bool) -> None:
        """Waiting for frames is the network's fault, and does not count as being slow."""
        now, (least_behind, gained_at) = self._connection.clock.now, self._gained
        if self.behind < least_behind or starved:
            self._gained, self.too_slow = (self.behind, now), False
        elif now - gained_at > TOO_SLOW_S:
            self.too_slow = True
        if self.behind <= CAUGHT_UP_TICKS:
            self.feed.live, self.too_slow = True, False
