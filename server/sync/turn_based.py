"""A match whose frames wait for every player's input. Its scheme says how that is given.

The relay opens turns a few ticks ahead, forwards each player's notes, and closes the oldest turn
into an ordinary frame once it is complete. All that follows from the log is the same as ever.
"""

import logging
from collections import deque
from dataclasses import dataclass

from game.protocol import wire
from game.protocol.log import Header
from game.protocol.messages import Notice, NoticeKind
from game.protocol.turns.policies import TURN_POLICIES
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import (
    CLOSE_BODY,
    MAX_DEPTH,
    MAX_TURN_PAYLOAD,
    OPEN_BODY,
    SLOTS,
    TurnMessage,
    TurnMessageKind,
    pack_seats,
    unpack_turn_messages,
)
from game.version import SEATS, TICK_RATE
from server.match.match import Match
from server.referee.client import RefereeClient
from server.session.peer import Peer
from server.session.roster import Roster
from server.session.token_bucket import TokenBucket
from server.sync.stall_tracker import StallTracker
from server.sync.turn_stream import TurnLog

CATCH_UP_TICKS = 3  # of a stall are made up for afterwards; the rest of it is lost time
RTT_MEMORY_TICKS = 5 * TICK_RATE  # so the depth rises at once, and falls only when that is safe
LAPSES, LAPSE_S = 3, 60.0  # a seat may stall the room this often, and then once in so long

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _OpenTurn(Turn):
    opened_at: int = 0  # in the bulletin
    bound_at: int = 0  # there, the end of the note that made the reveals due


class TurnBasedHost(Match):
    frames: TurnLog
    _log_type = TurnLog

    def __init__(
        self, room: str, roster: Roster, header: Header, number: int, referee_client: RefereeClient
    ) -> None:
        super().__init__(room, roster, header, number, referee_client)
        self._scheme = TURN_POLICIES[header.sync]
        self._bulletin = self.frames.bulletin
        self._turns: deque[_OpenTurn] = deque()
        self._owed_ticks = 0  # beats that have not had their frame
        self._holdup = StallTracker()
        self._rtts_ms: deque[int] = deque([0], maxlen=RTT_MEMORY_TICKS)
        self._lapses = [TokenBucket(1 / LAPSE_S, LAPSES) for _ in range(SEATS)]
        self._dropped_at: dict[int, int] = {}  # in the bulletin, until the seat has read as far

    def follow(self, peer: Peer, seat: int | None, now: float) -> None:
        """A new connection cannot stand by what the seat's old one gave for the open turns."""
        super().follow(peer, seat, now)
        self._bulletin.subscribe(peer, self.followers)
        if seat is not None:
            turns = [turn for turn in self._turns if seat in turn.seats]
            if any(seat in turn.hashes and seat not in turn.inputs for turn in turns):
                self._name(seat, NoticeKind.WITHHELD_REVEAL)
            if any(seat in turn.hashes or seat in turn.inputs for turn in turns):
                self._drop(seat, now)

    def beat(self, now: float) -> None:
        if self.pauses.by:
            self._review_pause(now)
        late: set[int] = set()
        step = None
        if not self._halted and (not self.waiting or self._wake(now)):
            self._owed_ticks = min(self._owed_ticks + 1, CATCH_UP_TICKS)
            seated = self._turns[-1].seats if self._turns else ()
            rtts_ms = [p.peer.rtt_ms for p in self._roster if p.peer and p.seat in seated]
            self._rtts_ms.append(max(rtts_ms, default=0))
            self._advance(now)
            if self._owed_ticks:
                kind, late = self._scheme.awaited(self._turns[0])
                step = self.frames.tick, kind
        out_of_time = self._holdup.note(late, step, now)
        for seat in sorted(late):
            player = self._roster.in_seat(seat)
            if player is None or player.said_goodbye:
                self._drop(seat, now)
            elif seat in out_of_time:
                self._time_out(seat, player.peer, now)
        self._bulletin.waited_for = pack_seats(self._holdup.named)
        self._bulletin.forfeited = pack_seats(self.forfeited)

    def hear_notes(self, peer: Peer, seat: int | None, body: bytes, now: float) -> None:
        if len(body) < wire.TURN_MESSAGES_BODY.size:
            return
        number, seen = wire.TURN_MESSAGES_BODY.unpack_from(body)
        if number != peer.match_number:
            return
        self._bulletin.acknowledge(peer, seen, now)
        if seat is None:
            return
        if seen >= self._dropped_at.get(seat, 0):
            self._dropped_at.pop(seat, None)
        notes, _ = unpack_turn_messages(body, wire.TURN_MESSAGES_BODY.size)
        urgent = [self._take(note, now) for note in notes[:MAX_DEPTH] if note.seat == seat]
        if any(urgent):
            if self._advance(now):
                self.frames.send_news(self.followers, now)
            else:
                self._bulletin.forward(self.followers, now)

    def _take(self, note: TurnMessage, now: float) -> bool:
        """Only a note that is awaited is kept, so repeats and floods cost no memory.

        True if it should go out at once. A single hash or reveal is of no use to anyone.
        """
        index = (note.slot - self.frames.tick - 1) % SLOTS
        if index >= len(self._turns) or len(note.payload) > MAX_TURN_PAYLOAD:
            return False
        turn = self._turns[index]
        kind, awaited = self._scheme.awaited(turn)
        if note.kind != kind or note.seat not in awaited:
            return False
        self._bulletin.add(note)  # a lie too, so that every client sees it for itself
        if not self._scheme.read(turn, note):
            self._forfeit(note.seat, NoticeKind.FALSE_REVEAL, now)
            return True
        if kind is TurnMessageKind.HASH:
            turn.bound_at = self._bulletin.end
        return kind is TurnMessageKind.INPUT or len(awaited) == 1

    # Opening and closing

    def _advance(self, now: float) -> bool:
        """Close every turn that is both complete and due. True if there was one."""
        before = self.frames.tick
        self._open_turns(now)
        while self._owed_ticks and not (self._halted or self.waiting):
            if self._scheme.awaited(self._turns[0])[1]:
                break
            self._close_turn(self._turns.popleft())
            self._open_turns(now)
            self._bulletin.trim(self._turns[0].opened_at)
        return self.frames.tick > before

    def _open_turns(self, now: float) -> None:
        while len(self._turns) < self._scheme.depth(max(self._rtts_ms)):
            number = self.frames.tick + len(self._turns) + 1
            seats = {seat for seat in range(SEATS) if self._takes_part(seat, now)}
            turn = _OpenTurn(self.header.match_id, number, seats, opened_at=self._bulletin.end)
            self._turns.append(turn)
            body = OPEN_BODY.pack(number, pack_seats(seats))
            self._bulletin.add(TurnMessage(TurnMessageKind.OPEN, 0, turn.slot, body))

    def _takes_part(self, seat: int, now: float) -> bool:
        barred = seat in self.forfeited or seat in self._dropped_at
        return now < self.present_until[seat] and not barred and self._lapses[seat].available(now)

    def _close_turn(self, turn: Turn) -> None:
        present = self.frames.present
        for seat in range(SEATS):
            if (seat in turn.seats) != present[seat]:
                self._set_present(seat, not present[seat])
        self.waiting = not any(present)
        self.frames.enter(turn.commands())
        self._close_frame()
        self._owed_ticks -= 1
        self._bulletin.add(
            TurnMessage(TurnMessageKind.CLOSE, 0, turn.slot, CLOSE_BODY.pack(turn.number))
        )

    # Losing a seat

    def _time_out(self, seat: int, peer: Peer | None, now: float) -> None:
        """A reveal that never comes may be an outage, and then the player can return.

        It is none if the client has acknowledged the hashes, since the reveal travels with that.
        """
        turn = self._turns[0]
        if seat not in turn.hashes:
            self._drop(seat, now)
        elif self._bulletin.seen_by(peer) >= turn.bound_at:
            self._forfeit(seat, NoticeKind.WITHHELD_REVEAL, now)
        else:
            self._name(seat, NoticeKind.WITHHELD_REVEAL)
            self._drop(seat, now)

    def _forfeit(self, seat: int, why: NoticeKind, now: float) -> None:
        self.forfeited, self.changed = self.forfeited | {seat}, True
        self._name(seat, why)
        self._drop(seat, now)

    def _name(self, seat: int, why: NoticeKind) -> None:
        if (player := self._roster.in_seat(seat)) and not self.over:
            log.warning("room %r: a %s by %r", self.room, why.replace("_", " "), player.name)
            self._roster.tell_all(Notice(why, player.name))

    def _drop(self, seat: int, now: float) -> None:
        self._bulletin.add(TurnMessage(TurnMessageKind.DROP, seat, 0))
        for turn in self._turns:
            if seat in turn.seats and seat not in turn.hashes:
                turn.bound_at = self._bulletin.end
            turn.seats.discard(seat)
        self._dropped_at[seat] = self._bulletin.end
        if not self._alone:
            self._lapses[seat].take(now)
        self._holdup.forget(seat)
