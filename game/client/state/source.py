"""A match under state sync. The client has no world, only the views that it was sent."""

import math

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.match_trace import MatchTrace, TickRecord
from game.client.scene_queue import SceneQueue
from game.client.sync.command_queue import issued_command
from game.client.sync.state import StateClient
from game.client.sync.update_stream import UpdateStream
from game.logic.model.commands import Command
from game.logic.model.scene import Event, Scene
from game.logic.rules import Rules
from game.match_setup import load_snapshot, match_rules
from game.protocol import messages as m
from game.protocol.codec import encode
from game.protocol.log import CorruptLog
from game.state_hash import state_hash
from game.view_codec.decoder import MalformedUpdate, ViewDecoder


class NoCatchUp:
    """One full view brings a client up to date, so there is no fast-forward to report on."""

    progress = 0.0
    too_slow = False


class StateSource:
    """The `LiveSource` of the `state` scheme."""

    world = heard = None
    catch_up = NoCatchUp()
    next_command_tick = None

    def __init__(self, start: m.MatchStart, connection: Connection, rules: Rules) -> None:
        self.header, self.seat, self.team = start.header, start.seat, start.team
        self.rules = match_rules(start.header, rules)
        self.stream = UpdateStream(start, connection)
        self.sync = StateClient(self.stream, connection)
        self.newest: Scene | None = None
        self.update = b""  # that the newest view was decoded from
        self.gold_history: list[tuple[int, int, int]] = []  # hidden until the match is over
        self.trace = MatchTrace()
        self._connection, self._clock = connection, connection.clock
        self._decoder = ViewDecoder(self.rules, start.team)
        self._scenes = SceneQueue()

    @property
    def tick(self) -> int:
        return self.newest.tick if self.newest else 0

    @property
    def winner(self) -> int | None:
        return self.newest.winner if self.newest else None

    @property
    def over(self) -> bool:
        return self.winner is not None and self.sync.record is not None

    @property
    def behind(self) -> int:
        return len(self.stream.received)

    def state_hash(self) -> bytes:
        """Of the newest view, so that team-mates agree on it."""
        return state_hash(encode(self.newest))

    def run_frame(self) -> bool:
        """Decode the next update, if it has come. False if there is nothing to do."""
        stream, now = self.stream, self._clock.now
        while stream.received and not stream.received[0].data:
            stream.received.popleft()
        if not stream.received:
            return False
        self.update, commands = stream.received.popleft()
        try:
            view = self._decoder.decode(self.update)
        except MalformedUpdate as error:
            raise CorruptLog(str(error)) from None
        if [hero.seat for hero in view.heroes] != self.header.options.open_seats():
            raise CorruptLog("the server sent a view with other seats than the match has")
        # A new worker or connection may start with a tick that we have.
        if self.newest is None or view.tick > self.newest.tick:
            self.newest, stream.newest_tick, stream.live = view, view.tick, True
            stream.clock.on_update(view.tick, self._connection.stats.rtt_ms, now)
            self._scenes.add(view, self._clock.to_caller_time(now))
            self._trace_view(view, len(commands))
        return True

    def _trace_view(self, view: Scene, commands: int) -> None:
        """Nobody else's commands reach this client, and there is no state to compare."""
        own = () if self.seat is None else (self.seat,) * commands
        bots = frozenset(hero.seat for hero in view.heroes if hero.bot)
        self.trace.add_tick(TickRecord(view.tick, own, frozenset(), bots))
        if self.trace.compares and view.tick % m.HASH_TICKS == 0:
            self.trace.add_hash(view.tick, self.state_hash())

    def on_record(self, record: m.MatchRecord) -> None:
        self.sync.on_record(record)
        if last := load_snapshot(record.packed_snapshot, record.result.hash, self.rules):
            self.gold_history = last.gold_history

    # As a LiveSource

    @property
    def ticks(self) -> range:
        return self._scenes.ticks

    def scene(self, tick: int) -> Scene:
        return self._scenes.scene(tick)

    def events(self, tick: int) -> tuple[Event, ...]:
        return self.scene(tick).events

    def issue(self, command: Command) -> bool:
        if self.seat is None:
            return False
        now = self._clock.now
        stamp = math.ceil(self.stream.clock.read(now))
        self.stream.commands.add(issued_command(command, self.tick, now)._replace(tick=stamp))
        return True

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        return self.sync.unconfirmed()

    def command_tick(self, now_s: float) -> float:
        clock = self._clock
        return self.stream.clock.read(clock.now + now_s - clock.to_caller_time(clock.now))

    def take_arrivals(self, drawn_tick: float | None) -> list[tuple[int, float]]:
        arrivals = self._scenes.take_arrivals(drawn_tick)
        if drawn_tick is None and not arrivals:
            return [(self.tick, self._clock.to_caller_time(self.stream.frame_at))]
        return arrivals
