"""State sync: a simulation worker runs the match, and each client is sent only its team's view.

Frames close at a fixed rate and are journalled as under `optimistic`, but no client is sent them
until the match is over. A spectator who has no team's view watches a second, delayed run.
"""

from collections import deque
from functools import partial
from typing import NamedTuple

from game.protocol import wire
from game.protocol.messages import MatchRecord, Notice, NoticeKind
from game.protocol.updates import CLOCK_STEPS, NO_SLACK, STATE_INPUT, signed_16
from game.version import TICK_RATE, TICK_S
from server.match.match import Match
from server.match.view_access import view_of
from server.session.peer import Peer
from server.simulation import messages as w
from server.simulation.pool import SimulationSession, WorkerPool
from server.sync.input_buffer import InputBuffer
from server.sync.update_sender import UpdateSender

# The match stands still while its worker is this far behind, so that no hero dies unseen.
MAX_WORKER_LAG_TICKS = TICK_RATE
HISTORY_TICKS = 10 * TICK_RATE  # between the keyframes that a delayed run can start from
_COMMANDS_AT = wire.INPUT_BODY.size + STATE_INPUT.size


class _Subscriber(NamedTuple):
    seat: int | None
    team: int | None  # whose view it is sent; None is everything, delayed
    updates: UpdateSender
    inputs: InputBuffer


class StateHost:
    """The `MatchHost` of the `state` scheme."""

    def __init__(self, match: Match, pool: WorkerPool, delay_s: int, mod: bytes) -> None:
        self._match, self._delay_ticks = match, delay_s * TICK_RATE
        self._open = partial(
            SimulationSession, pool, match.room, match.header, match.frames, mod=mod
        )
        self._subscribers: dict[Peer, _Subscriber] = {}
        self._live: SimulationSession | None = None  # opened once a stored log has been loaded
        self._delayed: SimulationSession | None = None
        self._history: deque[w.PackedKeyframe] = deque()
        self._commands: dict[int, list[int]] = {}  # by tick and seat: how many are in the log
        self._record: MatchRecord | None = None
        self._ticks_since_end = 0
        self._now = self._closed_at = 0.0

    def subscribe(self, peer: Peer, seat: int | None, now: float) -> None:
        match, self._now = self._match, now
        member = next(member for member in match.roster if member.peer is peer)
        team = view_of(match.roster, member)
        taken = 0 if seat is None else match.frames.rewind_seat(seat)
        match.subscribe(peer, seat, team)
        self._subscribers[peer] = _Subscriber(seat, team, UpdateSender(peer), InputBuffer(taken))
        if self._record:
            peer.send(self._record)
        self._simulate()

    def on_input(self, peer: Peer, kind: int, body: bytes, now: float) -> None:
        match, subscriber, self._now = self._match, self._subscribers.get(peer), now
        if kind != wire.INPUT or subscriber is None or len(body) < _COMMANDS_AT:
            return
        _, acked, _, _, first = wire.INPUT_BODY.unpack_from(body)
        subscriber.updates.on_ack(acked, now)
        if peer.seat is not None:
            number, clock = STATE_INPUT.unpack_from(body, wire.INPUT_BODY.size)
            subscriber.updates.input_number = number
            subscriber.updates.slack = self._slack(clock, now)
            commands = wire.unpack_commands(body, _COMMANDS_AT)
            subscriber.inputs.take(first, commands, match.frames.tick + 1, now)

    def tick(self, now: float) -> None:
        match, frames, live, self._now = self._match, self._match.frames, self._live, now
        if len(self._subscribers) != len(match.subscribers):
            self._subscribers = {peer: self._subscribers[peer] for peer in match.subscribers}
        if match.roster.changed and not match.over:
            self._follow_shared_views(now)
        lagging = live and not live.ended and frames.tick - live.tick >= MAX_WORKER_LAG_TICKS
        if match.begin_tick(now) and not lagging:
            self._close_frame(now)
        self._ticks_since_end += match.over and (match.halted or match.empty)
        self._simulate()

    def send(self, now: float, repeat: int) -> bool:
        """A tick's first send waits for its update, unless there is to be none."""
        awaited = self._live and not self._live.ended and self._closed_at == now
        again = False
        for subscriber in self._subscribers.values():
            if repeat or not awaited:
                subscriber.updates.send(now, repeat)
            again = again or subscriber.updates.sends > repeat + 1
        return again

    def close(self) -> None:
        self._match.close()
        for session in (self._live, self._delayed):
            if session:
                session.close()

    def _follow_shared_views(self, now: float) -> None:
        """A spectator loses a team's view when the player who shared it gives up the seat."""
        for member in self._match.roster:
            watcher = self._subscribers.get(member.peer) if member.peer else None
            if member.peer and watcher and watcher.team != view_of(self._match.roster, member):
                self.subscribe(member.peer, member.seat, now)

    # Frames

    def _slack(self, clock: int, now: float) -> int:
        """How long before its time an input has come."""
        into_tick = (now - self._closed_at) / TICK_S
        if into_tick > 2:  # the match stands still
            return NO_SLACK
        slack = signed_16(clock - round((self._match.frames.tick + into_tick) * CLOCK_STEPS))
        return max(min(slack, 127), -127)

    def _close_frame(self, now: float) -> None:
        match, frames = self._match, self._match.frames
        for peer, (seat, _, _, inputs) in self._subscribers.items():
            for _, command, received_at in inputs.release(frames.tick + 1):
                assert seat is not None
                if match.latency:
                    (command,) = match.latency.stamp(peer, [command], received_at)
                frames.append(seat, command)
        match.close_frame(match.presence.seats(now), now)
        self._commands[frames.tick], self._closed_at = frames.counts().commands, now
        if self._live and self._live.ended:  # commands that were in flight are still confirmed
            for seat, _, updates, _ in self._subscribers.values():
                if seat is not None:
                    updates.add(self._commands[frames.tick][seat], b"")

    # The workers

    def _simulate(self) -> None:
        match, frames = self._match, self._match.frames
        if self._live is None:
            self._commands[frames.tick] = frames.counts().commands
            self._history.extend(filter(None, [match.keyframes.newest]))
            self._live = self._open((0, 1), match.keyframes.newest, frames.tick, self._on_live)
        self._live.run_until(frames.tick)
        self._run_delayed()
        for _, team, updates, _ in self._subscribers.values():
            session = self._delayed if team is None else self._live
            if session and updates.needs_full_view and updates.listening(self._now):
                session.request_full_view(team)

    def _run_delayed(self) -> None:
        """It is behind by match time, so it stops in a pause. It runs only while it is watched."""
        frames, history = self._match.frames, self._history
        behind = max(self._delay_ticks - self._ticks_since_end, 0)
        tick = max(frames.tick - behind, 0)
        while len(history) > 1 and history[1][0].tick <= tick:
            history.popleft()
        if any(subscriber.team is None for subscriber in self._subscribers.values()):
            if self._delayed is None:
                keyframe = history[0] if history and history[0][0].tick <= tick else None
                self._delayed = self._open((None,), keyframe, tick, self._on_delayed)
            self._delayed.run_until(tick)
        elif self._delayed:
            self._delayed.close()
            self._delayed = None

    def _on_live(self, answer: w.SessionAnswer) -> None:
        assert self._live
        match = self._match
        if isinstance(answer, w.WorkerKeyframe):
            match.keyframes.restore(*answer.keyframe)  # for the journal
            if answer.keyframe[0].tick % HISTORY_TICKS == 0:
                self._history.append(answer.keyframe)
        elif isinstance(answer, w.MatchOutcome):
            self._end(answer)
        elif isinstance(answer, w.SessionFailed):
            match.roster.broadcast(Notice(NoticeKind.SIMULATION_FAILED))
            match.end(None)
        else:
            while len(self._commands) > 1 and (oldest := min(self._commands)) < self._live.tick:
                del self._commands[oldest]
            self._forward(self._live, answer, self._commands[min(self._commands)])

    def _on_delayed(self, answer: w.SessionAnswer) -> None:
        if self._delayed and isinstance(answer, w.TickUpdates | w.FullView):
            self._forward(self._delayed, answer, [])

    def _forward(
        self, session: SimulationSession, answer: w.TickUpdates | w.FullView, commands: list[int]
    ) -> None:
        for seat, team, updates, _ in self._subscribers.values():
            count = commands[seat] if seat is not None and commands else 0
            if isinstance(answer, w.TickUpdates) and team in session.teams:
                updates.add(count, answer.updates[session.teams.index(team)])
            elif isinstance(answer, w.FullView) and team == answer.team and updates.needs_full_view:
                updates.start(count, answer.update)
            else:
                continue
            updates.send(self._now)

    def _end(self, outcome: w.MatchOutcome) -> None:
        """Nothing is hidden any more, so everyone gets what a whole replay needs."""
        match = self._match
        match.end(outcome.result)
        if self._record is None:
            self._record = MatchRecord(match.start(None), outcome.result, outcome.packed_snapshot)
            for peer in match.subscribers:
                peer.send(self._record)
