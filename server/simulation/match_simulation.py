"""A worker's run of one match: frames go in, and each team's updates come out."""

from collections.abc import Iterator, Sequence

from game.logic.model.scene import Event
from game.logic.model.team_view import team_view
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import take_snapshot
from game.logic.tick import step
from game.match_setup import first_world, load_snapshot, match_rules
from game.protocol.log import LogReader
from game.protocol.messages import Finished, KeyframeOffer
from game.protocol.snapshots import pack_snapshot
from game.state_hash import state_hash
from game.version import TICK_RATE
from game.view_codec.encoder import ViewEncoder
from server.simulation import messages as w

# A worker that takes over runs at most this much again, for each of the rooms that it gets.
KEYFRAME_TICKS = 2 * TICK_RATE


class MatchSimulation:
    """The authoritative world of one match, and an encoder for each team that is sent it."""

    def __init__(self, request: w.OpenSession, rules: Rules) -> None:
        self.room, self.teams = request.room, request.teams
        self.full_views_wanted: list[int | None] = []
        self._session, self._first_tick = request.session, request.first_tick
        self._log, self._log_start, self._last_tick = bytearray(), 0, 0
        self._scenes, rules = SceneBuilder(), match_rules(request.header, rules)
        self._encoders = {team: ViewEncoder(rules, team) for team in request.teams}
        self._encoded = False
        if request.keyframe:
            offer, packed = request.keyframe
            world = load_snapshot(packed, offer.agreed_hash, rules)
            if world is None:
                raise ValueError(f"the keyframe of tick {offer.tick} cannot be loaded")
            self.world, self._log_start = world, offer.offset
        else:
            self.world = first_world(request.header, rules)
        self._reader = LogReader()

    def advance(self, request: w.Advance) -> None:
        self._log += request.frames
        self._last_tick = request.tick

    @property
    def backlog(self) -> int:
        """How many calls of `work` are due."""
        ticks = max(self._last_tick - self.world.tick, 0) if self.world.winner is None else 0
        if self._encoded:
            return ticks + len(self.full_views_wanted)
        return ticks + (self.world.tick >= self._first_tick)

    def work(self) -> Iterator[w.SessionAnswer]:
        """One tick, or one full view."""
        world = self.world
        if self._encoded and self.full_views_wanted:
            team = self.full_views_wanted.pop(0)
            yield w.FullView(self._session, team, self._encoders[team].full_view())
        elif world.tick >= self._first_tick and not self._encoded:
            yield self._encode([])
        else:
            yield from self._run_frame()

    def _run_frame(self) -> Iterator[w.SessionAnswer]:
        world, frame = self.world, self._reader.read(self._log, len(self._log))
        assert frame is not None
        events = step(world, frame)
        if world.tick >= self._first_tick or world.winner is not None:
            yield self._encode(events)
        if world.winner is not None:
            own_hash, packed = self._snapshot()
            result = Finished(world.tick, own_hash, world.winner)
            yield w.MatchOutcome(self._session, result, packed)
        elif world.tick % KEYFRAME_TICKS == 0:
            own_hash, packed = self._snapshot()
            offset = self._log_start + self._reader.offset
            offer = KeyframeOffer(world.tick, offset, len(packed), own_hash)
            yield w.WorkerKeyframe(self._session, (offer, packed))

    def _encode(self, events: Sequence[Event]) -> w.TickUpdates:
        scene, self._encoded = self._scenes.build(self.world, events), True
        updates = [it.encode(team_view(scene, team)) for team, it in self._encoders.items()]
        return w.TickUpdates(self._session, scene.tick, tuple(updates))

    def _snapshot(self) -> tuple[bytes, bytes]:
        snapshot = take_snapshot(self.world)
        return state_hash(snapshot), pack_snapshot(snapshot)
