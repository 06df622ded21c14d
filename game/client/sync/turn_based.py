"""A match's traffic under a turn-based scheme: the own commands go up as an input for each turn.

The log comes down as ever, but a frame runs only once the bulletin has borne it out.
"""

import itertools
from collections.abc import Callable
from typing import NamedTuple

from game.client.link_stats import LinkStats
from game.client.lockstep.frame_stream import REPEAT_S, STALL_S, FrameStream
from game.client.sync.turn_verifier import Reassembly, TurnVerifier
from game.protocol import wire
from game.protocol.log import Frame
from game.protocol.messages import MatchStart
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import (
    MAX_DEPTH,
    SALT_SIZE,
    TurnMessage,
    TurnMessageKind,
    pack_seats,
    unpack_seats,
)
from game.version import TICK_S


class _Given(NamedTuple):
    salt: bytes
    input: bytes
    commands: int  # how many


class TurnBasedClient(FrameStream):
    def __init__(
        self, begin: MatchStart, meter: LinkStats, now: float, random_bytes: Callable[[int], bytes]
    ) -> None:
        super().__init__(begin, meter, now)
        self.witness = TurnVerifier(begin.header, begin.tick)
        self._random_bytes = random_bytes
        self._bulletin = Reassembly()
        self._bulletin_at = self._notes_at = now
        self._notes: list[TurnMessage] = []  # those last sent
        self._note_repeats_left = 0
        self._given: dict[int, _Given] = {}  # by turn, until its frame has come
        self._next_command: int | None = None  # the number of the first that is in no turn
        self._back_from = 0  # the first turn given since ours were last dropped

    def carry_on(self, begin: MatchStart, now: float) -> None:
        super().carry_on(begin, now)
        self._bulletin, self._notes_at = Reassembly(), now
        self.witness.resume(begin.tick)
        self._forget_given()

    def next_frame(self) -> Frame | None:
        frame = super().next_frame() if self.reader.tick < self.witness.closed_tick else None
        if frame is not None:
            self.witness.check(self.reader.tick, frame)
        return frame

    def stalled(self, now: float) -> bool:
        """While the match waits for somebody else, the bulletin still comes."""
        return now - self._bulletin_at > STALL_S

    @property
    def next_turn(self) -> int:
        return max(self._given, default=self.newest_tick + len(self.witness.turns)) + 1

    def scheduled_turns(self) -> list[int]:
        given = [
            turn
            for turn, own in self._given.items()
            if turn > self._scout.tick
            for _ in range(own.commands)
        ]
        waiting = len(self.pending.in_flight) + len(self.pending.held) - len(given)
        return given + [self.next_turn + n // wire.COMMANDS_PER_FRAME for n in range(waiting)]

    # Down

    def receive_bulletin(self, body: bytes, now: float) -> None:
        number, start, offset, waited_for, forfeited = wire.TURN_STREAM_BODY.unpack_from(body)
        if number != self._number:
            return
        self._bulletin_at = now
        self.waiting_for = unpack_seats(waited_for)
        self.forfeited = unpack_seats(forfeited | pack_seats(self.witness.liars))
        seen = self._bulletin.end
        if start > seen:
            self._bulletin = Reassembly(start)
            self.witness.skip()
            self._forget_given()
        for note in self._bulletin.put(offset, body[wire.TURN_STREAM_BODY.size :]):
            self.witness.read(note)
            if note.kind == TurnMessageKind.DROP and note.seat == self.begin.seat:
                self._forget_given()
        if offset < self._bulletin.end:  # news, or a sign that the last acknowledgement was lost
            self._notes_at = min(self._notes_at, now + TICK_S / 2)

    # Up

    @property
    def due(self) -> float:
        return min(super().due, self._notes_at)

    def commands_to_send(self) -> list[bytes]:
        return []

    def _release(self, now: float) -> bool:
        return False

    def notes(self, now: float) -> bytes | None:
        """Every note that the open turns await from us, repeated until the bulletin holds it."""
        turns = itertools.islice(self.witness.turns.values(), MAX_DEPTH)
        notes = [note for turn in turns if (note := self._note_for(turn))]
        sends = max(self._meter.sends, 1)
        if any(note not in self._notes for note in notes):
            self._note_repeats_left = sends
        elif now < self._notes_at:
            return None
        self._notes, self._note_repeats_left = notes, max(self._note_repeats_left - 1, 0)
        again_s = REPEAT_S if self._note_repeats_left else TICK_S / sends
        self._notes_at = now + again_s if notes else float("inf")
        head = wire.TURN_MESSAGES_BODY.pack(self._number, self._bulletin.end)
        return head + b"".join(note.pack() for note in notes)

    def _note_for(self, turn: Turn) -> TurnMessage | None:
        seat, scheme = self.begin.seat, self.witness.scheme
        kind, awaited = scheme.awaited(turn)
        if seat is None or seat not in awaited:
            return None
        own = self._given.get(turn.number) or self._give(turn)
        return TurnMessage(
            kind, seat, turn.slot, scheme.write(kind, turn, seat, own.salt, own.input)
        )

    def _give(self, turn: Turn) -> _Given:
        """Settle the own input for a turn that has just opened."""
        done = min(self._scout.tick, self.witness.closed_tick)
        self._given = {number: own for number, own in self._given.items() if number > done}
        commands = self._next_commands(turn.number)
        own = _Given(self._random_bytes(SALT_SIZE), wire.pack_commands(commands), len(commands))
        self._given[turn.number] = own
        return own

    def _next_commands(self, turn: int) -> list[bytes]:
        """After a drop, only the log can tell which commands in flight ran and which go again."""
        pending = self.pending
        if self._next_command is None:
            self._back_from = self._back_from or turn
            if self._scout.tick < self._back_from - 1:
                return []
            self._next_command = pending.first
        pending.release()
        skip = max(self._next_command - pending.first, 0)
        taken = list(pending.in_flight)[skip : skip + wire.COMMANDS_PER_FRAME]
        self._next_command += len(taken)
        return [issued.data for issued in taken]

    def _forget_given(self) -> None:
        self._given, self._next_command, self._back_from = {}, None, 0
