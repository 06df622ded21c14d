"""Reads the bulletin, and checks every note in it without taking the relay's word for any."""

from game.protocol.log import CorruptLog, Frame, Header
from game.protocol.turns.policies import TURN_POLICIES
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import (
    CLOSE_BODY,
    OPEN_BODY,
    TURN_STREAM_WINDOW,
    TurnMessage,
    TurnMessageKind,
    unpack_seats,
    unpack_turn_messages,
)

MOST_EARLY = 64  # pieces kept while one before them is missing
MOST_UNRUN = 1024  # closed turns kept for frames that have yet to run: over a minute's


class Reassembly:
    """Puts the bulletin's pieces in order, from wherever the relay starts this reader."""

    def __init__(self, start: int = 0) -> None:
        self.end = start
        self._partial = b""  # of a note
        self._early: dict[int, bytes] = {}

    def put(self, offset: int, piece: bytes) -> list[TurnMessage]:
        """The notes that this piece completes."""
        fits = offset <= self.end or len(self._early) < MOST_EARLY
        if not (fits and self.end < offset + len(piece) <= self.end + TURN_STREAM_WINDOW):
            return []
        self._early[offset] = max(piece, self._early.get(offset, b""), key=len)
        while self._early and (first := min(self._early)) <= self.end:
            new = self._early.pop(first)[self.end - first :]
            self._partial += new
            self.end += len(new)
        notes, used = unpack_turn_messages(self._partial)
        self._partial = self._partial[used:]
        return notes


class TurnVerifier:
    def __init__(self, header: Header, closed_tick: int) -> None:
        self.scheme = TURN_POLICIES[header.sync]
        self.turns: dict[int, Turn] = {}  # the open ones by slot, oldest first
        self.closed_tick = closed_tick  # no later frame may run yet
        self.liars: set[int] = set()  # whose reveal this client has found false
        self._match_id = header.match_id
        self._closed: dict[int, list[tuple[int, bytes]]] = {}
        self._skipped = False

    def skip(self) -> None:
        """Turns before the next one that opens are history, as they are to any joiner."""
        self.turns.clear()
        self._skipped = True

    def resume(self, closed_tick: int) -> None:
        """On a new connection. A restarted relay opens the turns after that tick afresh."""
        self.turns.clear()
        self.closed_tick = closed_tick
        self._closed = {tick: kept for tick, kept in self._closed.items() if tick <= closed_tick}

    def read(self, note: TurnMessage) -> None:
        if note.kind == TurnMessageKind.OPEN:
            number, seats = OPEN_BODY.unpack(note.payload)
            self.turns[note.slot] = Turn(self._match_id, number, set(unpack_seats(seats)))
            if self._skipped:
                self.closed_tick, self._skipped = number - 1, False
        elif note.kind == TurnMessageKind.CLOSE:
            self._close(CLOSE_BODY.unpack(note.payload)[0], self.turns.pop(note.slot, None))
        elif note.kind == TurnMessageKind.DROP:
            for open_turn in self.turns.values():
                open_turn.seats.discard(note.seat)
        elif turn := self.turns.get(note.slot):
            kind, awaited = self.scheme.awaited(turn)
            if note.kind == kind and note.seat in awaited and not self.scheme.read(turn, note):
                self.liars.add(note.seat)

    def check(self, tick: int, frame: Frame) -> None:
        """The frame that is about to run must hold the turn's inputs, and no other command."""
        given = self._closed.pop(tick, None)
        if given is not None and given != [e for e in frame if isinstance(e[1], bytes)]:
            raise CorruptLog(f"the frame of tick {tick} is not what the players gave")

    def _close(self, number: int, turn: Turn | None) -> None:
        if turn is None and number <= self.closed_tick:
            return  # it opened before this client began to read
        if turn is None or not number == turn.number == self.closed_tick + 1:
            raise CorruptLog(f"turn {number} was closed out of order")
        if missing := self.scheme.awaited(turn)[1]:
            raise CorruptLog(f"turn {number} was closed with no true input of seat {min(missing)}")
        self.closed_tick, self._closed[number] = number, turn.commands()
        if len(self._closed) > MOST_UNRUN:
            del self._closed[next(iter(self._closed))]
