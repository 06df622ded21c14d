"""The turn-based schemes: stop-and-wait lockstep, in which a frame needs every player's input.

The relay opens turns a few ticks ahead and forwards each player's turn messages. Once the oldest
turn is complete, it becomes an ordinary frame in the log. A `TurnPolicy` says what completes it.
"""

import logging
from collections import deque
from dataclasses import dataclass, field

from game.protocol import wire
from game.protocol.messages import Notice, NoticeKind
from game.protocol.turns import turn_messages as tm
from game.protocol.turns.policies import TURN_POLICIES
from game.protocol.turns.turn import Turn, best_tick_hz
from game.protocol.turns.turn_messages import TurnMessage, TurnMessageKind, pack_seats
from game.version import SEATS, TICK_RATE
from server.match.match import Match
from server.session.peer import Peer
from server.session.token_bucket import TokenBucket
from server.sync.redundancy import RedundantSender
from server.sync.slow_seats import SlowSeats, congested
from server.sync.stall_tracker import StallTracker
from server.sync.turn_stream import TurnStream

CATCH_UP_TICKS = 3  # the most that are made up for after a stall
RTT_MEMORY_TICKS = 5 * TICK_RATE  # so the depth rises at once, and falls only when that is safe
DROPS, DROP_S = 3, 60.0  # a seat may return from this many drops, and then from one in so long
ANSWER_MS = 20  # a client may take a drawn frame to answer, on top of its round trip

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _OpenTurn(Turn):
    opened_at: int = 0  # an offset in the turn stream
    committed_at: int = 0  # there, the end of the message that made the reveals due
    asked_at: float = 0.0  # the time at which the awaited messages became due
    decided_at: dict[int, float] = field(default_factory=dict)  # when each input, or its hash, came


class TurnBasedHost:
    """The `MatchHost` of the `strict`, `committed` and `pipelined` schemes."""

    def __init__(self, match: Match) -> None:
        self._match, self._frames, self._roster = match, match.frames, match.roster
        self._policy = TURN_POLICIES[match.header.sync]
        # After a stall several frames close at once, so the tail is as long as a datagram allows.
        self._sender = RedundantSender(match, wire.MAX_PAYLOAD, shares_budget=True)
        self._stream = TurnStream(match.number)
        self._turns: deque[_OpenTurn] = deque()
        self._owed_ticks = 0  # that have passed without a frame
        self._stalls = StallTracker()
        self._slow = SlowSeats()
        self._charged_tick = self._frames.tick
        self._rtts_ms: deque[int] = deque([0], maxlen=RTT_MEMORY_TICKS)
        self._drops = [TokenBucket(1 / DROP_S, DROPS) for _ in range(SEATS)]
        self._dropped_at: dict[int, int] = {}  # in the stream, until the seat has read as far

    def subscribe(self, peer: Peer, seat: int | None, now: float) -> None:
        """The seat is dropped from the turns that its old connection gave an input for."""
        self._match.subscribe(peer, seat)
        self._stream.subscribe(peer, self._match.subscribers)
        if seat is not None:
            turns = [turn for turn in self._turns if seat in turn.seats]
            if self._owes_reveal(seat):
                self._report(seat, NoticeKind.WITHHELD_REVEAL)
            if any(seat in turn.hashes or seat in turn.inputs for turn in turns):
                self._drop(seat, now)

    def on_input(self, peer: Peer, kind: int, body: bytes, now: float) -> None:
        """Commands in an INPUT datagram would bypass the turns, so they are ignored."""
        if kind != wire.TURN_MESSAGES or len(body) < wire.TURN_MESSAGES_BODY.size:
            return
        number, acked = wire.TURN_MESSAGES_BODY.unpack_from(body)
        if number != peer.match_number:
            return
        self._stream.acknowledge(peer, acked, now)
        if (seat := peer.seat) is None:
            return
        if acked >= self._dropped_at.get(seat, 0):
            self._dropped_at.pop(seat, None)
        messages, _ = tm.unpack_turn_messages(body, wire.TURN_MESSAGES_BODY.size)
        taken = [it for it in messages[: tm.MAX_DEPTH] if it.seat == seat and self._take(it, now)]
        if taken:
            closed = self._advance(now)
            urgent = closed or any(it.kind != TurnMessageKind.INPUT for it in taken)
            self._stream.forward(self._match.subscribers, now, urgent)
            if closed:
                self._sender.send(now, 0)

    def close(self) -> None:
        self._match.close()

    def tick(self, now: float) -> None:
        peers = {m.seat: m.peer for m in self._roster if m.peer and m.seat is not None}
        seats = self._turns[-1].seats if self._turns else ()
        seated = {seat: peer for seat, peer in peers.items() if seat in seats}
        late: set[int] = set()
        step = None
        if running := self._match.begin_tick(now):
            self._owed_ticks = min(self._owed_ticks + 1, CATCH_UP_TICKS)
            self._rtts_ms.append(max((peer.rtt_ms for peer in seated.values()), default=0))
            self._advance(now)
            if self._owed_ticks:
                kind, late = self._policy.awaited(self._turns[0])
                step = self._frames.tick, kind
                self._announce_late(self._turns[0], late, now)
        timed_out = self._stalls.update(late, step, now)
        slow = self._slow_seats(seated, now) if running else []
        for seat in sorted({*late, *slow}):
            player = self._roster.in_seat(seat)
            if player is None or player.left_on_purpose:
                self._drop(seat, now)
            elif seat in timed_out:
                self._time_out(seat, player.peer, now)
            elif seat in slow:
                self._slow.hold_out(seat)
                self._drop_and_report(seat, now)
        if not seated:
            self._slow.release_all()  # there is nobody left to slow
        self._slow.count_down(peers)
        self._stream.waited_for = pack_seats(self._stalls.waited_for)
        self._stream.forfeited = pack_seats(self._match.forfeited)

    def send(self, now: float, repeat: int) -> bool:
        """Turns close between ticks too, so there may always be something to repeat."""
        self._stream.repeat(self._match.subscribers, now, repeat)
        self._sender.send(now, repeat)
        return any(peer.sends_per_frame > repeat + 1 for peer in self._match.subscribers)

    def _take(self, message: TurnMessage, now: float) -> bool:
        """Only a message that is awaited is kept, so repeats and floods cost no memory.

        True if it should be forwarded before the tick: an input, or a turn's last hash or reveal.
        """
        index = (message.slot - self._frames.tick - 1) % tm.SLOTS
        if index >= len(self._turns) or len(message.payload) > tm.MAX_TURN_PAYLOAD:
            return False
        turn = self._turns[index]
        kind, awaited = self._policy.awaited(turn)
        if message.kind != kind or message.seat not in awaited:
            return False
        self._stream.add(message)  # a false reveal too, so that every client can check it
        if not self._policy.read(turn, message):
            self._forfeit(message.seat, NoticeKind.FALSE_REVEAL, now)
            return True
        turn.decided_at.setdefault(message.seat, now)
        if kind is TurnMessageKind.HASH:
            turn.committed_at = self._stream.end
            if len(awaited) == 1:
                turn.asked_at = now
        return kind is TurnMessageKind.INPUT or len(awaited) == 1

    # Opening and closing turns

    def _advance(self, now: float) -> bool:
        """Close every turn that is both complete and due. True if there was one."""
        before = self._frames.tick
        self._open_turns(now)
        while self._owed_ticks and not (self._match.halted or self._match.empty):
            if self._policy.awaited(self._turns[0])[1]:
                break
            self._close_turn(self._turns.popleft(), now)
            self._open_turns(now)
            self._stream.trim(self._turns[0].opened_at)
        return self._frames.tick > before

    def _open_turns(self, now: float) -> None:
        while len(self._turns) < self._policy.depth(max(self._rtts_ms)):
            number = self._frames.tick + len(self._turns) + 1
            seats = {seat for seat in range(SEATS) if self._takes_part(seat, now)}
            turn = _OpenTurn(self._match.header.match_id, number, seats, opened_at=self._stream.end)
            turn.asked_at = now
            self._turns.append(turn)
            body = tm.OPEN_BODY.pack(number, pack_seats(seats))
            self._stream.add(TurnMessage(TurnMessageKind.OPEN, 0, turn.slot, body))

    def _announce_late(self, turn: _OpenTurn, late: set[int], now: float) -> None:
        """Nobody is late who was asked only a moment ago, as everyone is when a stall ends."""
        if now - turn.asked_at > ANSWER_MS / 1000:
            for seat in sorted(late - turn.waited_for):
                self._stream.add(TurnMessage(TurnMessageKind.LATE, seat, turn.slot))
            turn.waited_for |= late

    def _takes_part(self, seat: int, now: float) -> bool:
        barred = seat in self._match.forfeited or seat in self._dropped_at
        present = self._match.presence.seats(now)[seat]
        may_return = self._drops[seat].available(now) and not self._slow.held_out(seat)
        return present and may_return and not barred

    def _close_turn(self, turn: _OpenTurn, now: float) -> None:
        for seat, command in turn.commands():
            if latency := self._match.latency:  # a command waits up to a tick for its turn to open
                peer = player.peer if (player := self._roster.in_seat(seat)) else None
                (command,) = latency.stamp(peer, [command], turn.decided_at[seat], queued_ticks=1)
            self._frames.append(seat, command)
        self._match.close_frame([seat in turn.seats for seat in range(SEATS)], now)
        self._owed_ticks -= 1
        body = tm.CLOSE_BODY.pack(turn.number)
        self._stream.add(TurnMessage(TurnMessageKind.CLOSE, 0, turn.slot, body))

    # Dropping a seat from the open turns

    def _slow_seats(self, seated: dict[int, Peer], now: float) -> list[int]:
        """Those that hold the room below the tick rate that its longest path allows.

        A seat is overdue once it has taken longer than its own path explains. The seat that the
        oldest turn waits for may be blameless, since it cannot reveal before the last hash.
        """
        closed, self._charged_tick = self._frames.tick - self._charged_tick, self._frames.tick
        if len(seated) < 2 or not all(peer.rtt_ms for peer in seated.values()):
            return []
        paths_ms = {s: max(p.rtt_ms - p.queue_ms, 0) + ANSWER_MS for s, p in seated.items()}
        overdue = {
            seat
            for turn in self._turns
            for seat in self._policy.awaited(turn)[1] & seated.keys()
            if now - turn.asked_at > paths_ms[seat] / 1000
        }
        expected_hz = best_tick_hz(self._policy, max(paths_ms.values()))
        return self._slow.charge(seated, overdue, closed, expected_hz, self._stalls.waited_s)

    def _time_out(self, seat: int, peer: Peer | None, now: float) -> None:
        """A missing reveal may be an outage, and then the player can return.

        It was withheld if the client has acknowledged the hashes, since both travel together.
        """
        turn = self._turns[0]
        if seat in turn.hashes and self._stream.acked_by(peer) >= turn.committed_at:
            self._forfeit(seat, NoticeKind.WITHHELD_REVEAL, now)
            return
        if peer and congested(peer):
            self._slow.hold_out(seat)
        self._drop_and_report(seat, now)

    def _drop_and_report(self, seat: int, now: float) -> None:
        """A drop takes back the seat's input, so the room is told if it owed a reveal."""
        if self._owes_reveal(seat):
            self._report(seat, NoticeKind.WITHHELD_REVEAL)
        self._drop(seat, now)

    def _owes_reveal(self, seat: int) -> bool:
        turns = (turn for turn in self._turns if seat in turn.seats)
        return any(seat in turn.hashes and seat not in turn.inputs for turn in turns)

    def _forfeit(self, seat: int, why: NoticeKind, now: float) -> None:
        self._match.forfeited |= {seat}
        self._roster.changed = True
        self._report(seat, why)
        self._drop(seat, now)

    def _report(self, seat: int, why: NoticeKind) -> None:
        if (player := self._roster.in_seat(seat)) and not self._match.over:
            log.warning("room %r: a %s by %r", self._match.room, why.replace("_", " "), player.name)
            self._roster.broadcast(Notice(why, player.name))

    def _drop(self, seat: int, now: float) -> None:
        self._stream.add(TurnMessage(TurnMessageKind.DROP, seat, 0))
        for turn in self._turns:
            if seat in turn.seats and seat not in turn.hashes:
                turn.committed_at, turn.asked_at = self._stream.end, now
            turn.seats.discard(seat)
        self._dropped_at[seat] = self._stream.end
        if len(self._roster.players) != 1:
            self._drops[seat].take(now)
        self._stalls.forget(seat)
