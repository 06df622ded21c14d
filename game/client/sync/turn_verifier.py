"""Checks the turn stream. It cannot detect a relay that forges both a hash and its reveal."""

from collections.abc import Iterable

from game.protocol.log import CorruptLog, Entry, Frame, Header, with_latency
from game.protocol.turns import turn_messages as tm
from game.protocol.turns.policies import TURN_POLICIES
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import TurnMessage, TurnMessageKind

MAX_OUT_OF_ORDER = 64  # pieces kept while one before them is missing
MAX_UNRUN = 1024  # closed turns kept for frames that have yet to run: over a minute's


class Reassembly:
    """Puts the turn stream in order, from the offset at which the relay starts this reader."""

    def __init__(self, start: int = 0) -> None:
        self.end = start
        self._partial = b""  # of a message
        self._early: dict[int, bytes] = {}

    def put(self, offset: int, piece: bytes) -> list[TurnMessage]:
        """The messages that this piece completes."""
        fits = offset <= self.end or len(self._early) < MAX_OUT_OF_ORDER
        if not (fits and self.end < offset + len(piece) <= self.end + tm.TURN_STREAM_WINDOW):
            return []
        self._early[offset] = max(piece, self._early.get(offset, b""), key=len)
        while self._early and (first := min(self._early)) <= self.end:
            new = self._early.pop(first)[self.end - first :]
            self._partial += new
            self.end += len(new)
        messages, used = tm.unpack_turn_messages(self._partial)
        self._partial = self._partial[used:]
        return messages


class TurnVerifier:
    """Checks each reveal against its commitment, and each frame against its turn's inputs."""

    def __init__(self, header: Header, closed_tick: int) -> None:
        self.policy = TURN_POLICIES[header.sync]
        self.turns: dict[int, Turn] = {}  # the open ones by slot, oldest first
        self.closed_tick = closed_tick  # no later frame may run yet
        self.cheaters: set[int] = set()  # whose reveal this client has found false
        self._match_id = header.match_id
        self._closed: dict[int, Turn] = {}
        self._skipped = False

    def skip(self) -> None:
        """Turns before the next one that opens run unchecked, as they do for any joiner."""
        self.turns.clear()
        self._skipped = True

    def resume(self, closed_tick: int, received_tick: int) -> None:
        """On a new connection. A restarted relay opens the turns after `closed_tick` afresh.

        It may also have lost a frame after `received_tick`, and closed that turn anew.
        """
        self.turns.clear()
        self.closed_tick, last = closed_tick, min(closed_tick, received_tick)
        self._closed = {tick: kept for tick, kept in self._closed.items() if tick <= last}

    def read(self, message: TurnMessage) -> None:
        if message.kind == TurnMessageKind.OPEN:
            number, seats = tm.OPEN_BODY.unpack(message.payload)
            self.turns[message.slot] = Turn(self._match_id, number, set(tm.unpack_seats(seats)))
            if self._skipped:
                self.closed_tick, self._skipped = number - 1, False
        elif message.kind == TurnMessageKind.CLOSE:
            self._close(
                tm.CLOSE_BODY.unpack(message.payload)[0], self.turns.pop(message.slot, None)
            )
        elif message.kind == TurnMessageKind.DROP:
            for open_turn in self.turns.values():
                open_turn.seats.discard(message.seat)
        elif turn := self.turns.get(message.slot):
            if message.kind == TurnMessageKind.LATE:
                turn.waited_for |= {message.seat}
            kind, awaited = self.policy.awaited(turn)
            if (
                message.kind == kind
                and message.seat in awaited
                and not self.policy.read(turn, message)
            ):
                self.cheaters.add(message.seat)

    def check(self, tick: int, frame: Frame) -> Turn | None:
        """The frame that is about to run must hold the turn's inputs, and no other command.

        Returns that turn, or None if the frame runs unchecked.
        """
        turn = self._closed.pop(tick, None)
        if turn and _as_given(turn.commands()) != _as_given(frame):
            raise CorruptLog(f"the frame of tick {tick} is not what the players gave")
        return turn

    def _close(self, number: int, turn: Turn | None) -> None:
        if turn is None and number <= self.closed_tick:
            return  # it opened before this client began to read
        if turn is None or not number == turn.number == self.closed_tick + 1:
            raise CorruptLog(f"turn {number} was closed out of order")
        if missing := self.policy.awaited(turn)[1]:
            raise CorruptLog(f"turn {number} was closed with no true input of seat {min(missing)}")
        self.closed_tick, self._closed[number] = number, turn
        if len(self._closed) > MAX_UNRUN:
            del self._closed[next(iter(self._closed))]


def _as_given(entries: Iterable[Entry]) -> list[Entry]:
    """The commands, without the latency that the relay writes into some."""
    return [(seat, with_latency(it, 0)) for seat, it in entries if isinstance(it, bytes)]
