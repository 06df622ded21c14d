"""The lockstep simulation: every client runs the same frames through the same logic."""

from game.client.connection import Connection
from game.client.lockstep.rejoin import FAR_BEHIND_TICKS, CatchUp, load_keyframe
from game.client.lockstep.snapshot_ring import SnapshotRing
from game.client.match_source import UnconfirmedCommand
from game.client.match_trace import MatchTrace, TickRecord
from game.client.scene_queue import SceneQueue
from game.client.sync.command_queue import issued_command
from game.client.sync.frame_stream import FrameStream
from game.client.sync.optimistic import OptimisticClient
from game.client.sync.sync_client import SyncClient
from game.client.sync.turn_based import TurnBasedClient
from game.logic.model.commands import Command
from game.logic.model.scene import Event, Scene
from game.logic.rules import Rules
from game.logic.scene_builder import SceneBuilder
from game.logic.state.snapshot import take_snapshot, world_hash
from game.logic.tick import step
from game.match_setup import first_world, load_snapshot, match_rules
from game.protocol import messages as m
from game.protocol.log import Frame, LogReader
from game.protocol.snapshots import pack_snapshot
from game.state_hash import state_hash


class LockstepSimulation:
    """The `LiveSource` of the lockstep schemes. It also reports state hashes and takes resyncs."""

    team = None

    def __init__(self, start: m.MatchStart, connection: Connection, rules: Rules) -> None:
        self.header, self.seat = start.header, start.seat
        self.rules = match_rules(start.header, rules)
        self.stream = FrameStream(start, connection)
        self.heard = self.stream.heard
        scheme = OptimisticClient if start.header.sync == "optimistic" else TurnBasedClient
        self.sync: SyncClient = scheme(self.stream, connection)
        self.world = first_world(self.header, rules)
        self.final_hash = b""  # once the match has a winner
        self.snapshots = SnapshotRing()
        self.trace = MatchTrace()
        self.catch_up = CatchUp(self.stream, 0, connection.clock.now)  # the latest
        self._connection, self._clock = connection, connection.clock
        self._keyframe_tick = 0  # the relay wants our snapshot of this tick
        self._scenes = SceneQueue()  # built only once they are asked for
        self._builder = SceneBuilder()

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def winner(self) -> int | None:
        return self.world.winner

    @property
    def over(self) -> bool:
        return bool(self.final_hash)

    @property
    def gold_history(self) -> list[tuple[int, int, int]]:
        return self.world.gold_history

    def state_hash(self) -> bytes:
        return world_hash(self.world)

    @property
    def behind(self) -> int:
        return self.stream.newest_tick - self.world.tick

    def run_frame(self) -> bool:
        """Run the next frame, if it has come. False if there is nothing to do."""
        stream, now = self.stream, self._clock.now
        if self.final_hash:
            return False
        if stream.keyframe:
            if (world := load_keyframe(stream, self.world)) is None:
                return False
            self.world, self.catch_up = world, CatchUp(stream, world.tick, now)
        elif stream.live and self.behind > FAR_BEHIND_TICKS:
            self.catch_up = CatchUp(stream, self.world.tick, now)
        frame = self.sync.next_frame()
        events = [] if frame is None else step(self.world, frame)
        if not stream.live:
            self.catch_up.update(self.behind, frame is None, now)
        if frame is not None:
            self._report_state()
            if self._scenes and stream.live:
                self._add_scene(events)
                self._trace_frame(frame)
        return frame is not None

    def _trace_frame(self, frame: Frame) -> None:
        commands = tuple(seat for seat, content in frame if isinstance(content, bytes))
        bots = frozenset(hero.seat for hero in self.world.heroes if hero.bot)
        self.trace.add_tick(TickRecord(self.world.tick, commands, self.sync.waited_for, bots))

    # As a LiveSource

    @property
    def ticks(self) -> range:
        return self._scenes.ticks

    def scene(self, tick: int) -> Scene:
        return self._scenes.scene(tick)

    def events(self, tick: int) -> tuple[Event, ...]:
        return self.scene(tick).events

    def issue(self, command: Command) -> bool:
        if self.seat is None or self.seat in self.sync.forfeited:
            return False
        self.stream.commands.add(issued_command(command, self.world.tick, self._clock.now))
        return True

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        return self.stream.commands_yet_to_run() + self.sync.unconfirmed()

    @property
    def next_command_tick(self) -> int | None:
        return self.sync.next_command_tick

    def command_tick(self, now_s: float) -> None:
        return None

    def take_arrivals(self, drawn_tick: float | None) -> list[tuple[int, float]]:
        if drawn_tick is None and not self._scenes.has_arrival(self.world.tick):
            self._add_scene([])
        return self._scenes.take_arrivals(drawn_tick)

    def _add_scene(self, events: list[Event]) -> None:
        now = self._clock.to_caller_time(self._clock.now)
        self._scenes.add(self._builder.build(self.world, events), now)

    # Desync detection and resync

    def on_request(self, request: m.StateRequest) -> None:
        if isinstance(request, m.KeyframeWanted):
            self._keyframe_tick = request.tick
        elif isinstance(request, m.Resync):
            self._resync(request)
        elif isinstance(request, m.HashComparison):
            self.trace.add_comparison(request)
        elif answer := self.snapshots.answer(request):
            self._connection.send(answer)

    def report_result(self) -> None:
        if self.world.winner is not None and self.seat is not None:
            self._connection.send(m.Finished(self.world.tick, self.final_hash, self.world.winner))

    def _report_state(self) -> None:
        tick, over = self.world.tick, self.world.winner is not None
        if not over and (self.seat is None or self.behind > FAR_BEHIND_TICKS):
            if self.trace.compares and self.stream.live and tick % m.HASH_TICKS == 0:
                self.trace.add_hash(tick, world_hash(self.world))  # a spectator has no vote
            return
        snapshot = take_snapshot(self.world)
        self.snapshots.add(tick, snapshot)
        if over:
            self.final_hash, self.stream.live = state_hash(snapshot), True
            self.report_result()
        elif tick % m.HASH_TICKS == 0:
            self.trace.add_hash(tick, state_hash(snapshot))
            self._connection.send(m.StateHash(tick, self.trace.hash, self.trace.compares))
            if tick == self._keyframe_tick:
                self._connection.send(m.Keyframe(tick, pack_snapshot(snapshot)))

    def _resync(self, resync: m.Resync) -> None:
        """The frames since are run again unseen, so the picture is corrected but never rewinds."""
        world = load_snapshot(resync.packed, resync.agreed_hash, self.world.rules)
        if world is None or self.stream.keyframe:
            return
        shown_tick = self.world.tick
        self.world, self.final_hash, self.snapshots = world, b"", SnapshotRing()
        self.stream.reader = LogReader(resync.offset, resync.tick)
        self._connection.send(m.ResyncDone(resync.tick))
        self._report_state()
        while world.tick < shown_tick and not self.final_hash:
            if (frame := self.sync.next_frame()) is None:
                break
            step(world, frame)
            self._report_state()
        if self.final_hash and self._scenes:
            self._add_scene([])
