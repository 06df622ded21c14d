"""The turn-based schemes: commands are sent as one input for each turn that the relay opens.

A frame runs only after it has been checked against the players' revealed inputs. Frames from
before the client joined, or from while it was cut off, run unchecked.
"""

import itertools
from typing import NamedTuple

from game.client.connection import Connection
from game.client.match_source import UnconfirmedCommand
from game.client.redundancy_control import REPEAT_S
from game.client.sync.frame_stream import FrameStream
from game.client.sync.match_stream import STALL_S
from game.client.sync.turn_verifier import Reassembly, TurnVerifier
from game.protocol import wire
from game.protocol.log import Frame
from game.protocol.messages import MatchStart
from game.protocol.turns import turn_messages as tm
from game.protocol.turns.turn import Turn
from game.protocol.turns.turn_messages import TurnMessage
from game.version import TICK_S


class _OwnInput(NamedTuple):
    salt: bytes
    packed: bytes
    commands: int  # how many


class TurnBasedClient:
    """The `SyncClient` of the `strict`, `committed` and `pipelined` schemes."""

    def __init__(self, stream: FrameStream, connection: Connection) -> None:
        self.verifier = TurnVerifier(stream.start.header, stream.start.tick)
        self.waiting_for: tuple[int, ...] = ()
        self.waited_for: frozenset[int] = frozenset()
        self.forfeited: tuple[int, ...] = ()
        self._stream, self._connection = stream, connection
        self._turn_stream = Reassembly()
        self._heard_at = self._send_at = connection.clock.now
        self._sent: list[TurnMessage] = []  # in the last datagram
        self._sends_left = 0
        self._inputs: dict[int, _OwnInput] = {}  # by turn, until its frame has come
        self._next_command: int | None = None  # the number of the first that is in no turn
        self._first_turn = 0  # that we took part in since we were last dropped

    def resume(self, start: MatchStart, now: float) -> None:
        self.verifier.resume(start.tick, self._stream.newest_tick)
        self._stream.resume(start, now)
        self._turn_stream, self._send_at = Reassembly(), now
        self._forget_inputs()

    def on_datagram(self, kind: int, body: bytes, now: float) -> None:
        if kind == wire.TURN_STREAM:
            self._on_turn_stream(body, now)
        else:
            self._stream.on_datagram(kind, body, now)

    def poll(self, now: float) -> None:
        if self._stream.input_due(now):
            self._stream.send_input(now, [])
        self._send_turn_messages(now)
        self._stream.fetch(now)

    @property
    def due(self) -> float:
        return min(self._stream.due, self._send_at)

    def next_frame(self) -> Frame | None:
        stream = self._stream
        frame = stream.next_frame() if stream.reader.tick < self.verifier.closed_tick else None
        if frame is not None:
            turn = self.verifier.check(stream.reader.tick, frame)
            self.waited_for = turn.waited_for if turn else frozenset()
        return frame

    def stalled(self, now: float) -> bool:
        """While the match waits for somebody else, the turn stream still comes."""
        return now - self._heard_at > STALL_S

    @property
    def next_command_tick(self) -> int:
        return max(self._inputs, default=self._stream.newest_tick + len(self.verifier.turns)) + 1

    def unconfirmed(self) -> list[UnconfirmedCommand]:
        acked_tick, queue = self._stream.ack_reader.tick, self._stream.commands
        given = [
            t for t, own in self._inputs.items() if t > acked_tick for _ in range(own.commands)
        ]
        later = (self.next_command_tick + n // wire.COMMANDS_PER_FRAME for n in itertools.count())
        pairs = zip((*queue.in_flight, *queue.held), itertools.chain(given, later), strict=False)
        return [UnconfirmedCommand(command.data, tick) for command, tick in pairs]

    def _on_turn_stream(self, body: bytes, now: float) -> None:
        number, start, offset, waited_for, forfeited = wire.TURN_STREAM_BODY.unpack_from(body)
        if number != self._stream.match_number:
            return
        self._heard_at = now
        self.waiting_for = tm.unpack_seats(waited_for)
        self.forfeited = tm.unpack_seats(forfeited | tm.pack_seats(self.verifier.cheaters))
        if start > self._turn_stream.end:
            self._turn_stream = Reassembly(start)
            self.verifier.skip()
            self._forget_inputs()
        for message in self._turn_stream.put(offset, body[wire.TURN_STREAM_BODY.size :]):
            self.verifier.read(message)
            if self._stream.heard.wanted and (turn := self.verifier.turns.get(message.slot)):
                self._stream.heard.add_early(turn.number, turn.commands())
            if message.kind == tm.TurnMessageKind.DROP and message.seat == self._stream.start.seat:
                self._forget_inputs()
        if offset < self._turn_stream.end:  # new bytes, or a sign that our last ack was lost
            ack_delay_s = TICK_S if self._connection.redundancy.backed_off else TICK_S / 2
            self._send_at = min(self._send_at, now + ack_delay_s)

    def _send_turn_messages(self, now: float) -> None:
        """Every message that the open turns await from us, until the turn stream holds it."""
        turns = itertools.islice(self.verifier.turns.values(), tm.MAX_DEPTH)
        messages = [message for turn in turns if (message := self._message_for(turn))]
        sends = self._connection.redundancy.sends
        batched = self._sent and self._connection.congestion.congested  # one datagram a tick
        if not batched and any(message not in self._sent for message in messages):
            self._sends_left = sends
        elif now < self._send_at:
            return
        self._sent, self._sends_left = messages, max(self._sends_left - 1, 0)
        again_s = REPEAT_S if self._sends_left else TICK_S / sends
        self._send_at = now + again_s if messages else float("inf")
        head = wire.TURN_MESSAGES_BODY.pack(self._stream.match_number, self._turn_stream.end)
        body = b"".join(message.pack() for message in messages)
        self._connection.send_datagram(wire.TURN_MESSAGES, head + body)

    def _message_for(self, turn: Turn) -> TurnMessage | None:
        seat, policy = self._stream.start.seat, self.verifier.policy
        kind, awaited = policy.awaited(turn)
        if seat is None or seat not in awaited:
            return None
        salt, packed, _ = self._inputs.get(turn.number) or self._decide_input(turn.number)
        return TurnMessage(kind, seat, turn.slot, policy.write(kind, turn, seat, salt, packed))

    def _decide_input(self, turn: int) -> _OwnInput:
        done = min(self._stream.ack_reader.tick, self.verifier.closed_tick)
        self._inputs = {number: own for number, own in self._inputs.items() if number > done}
        commands, salt = self._next_commands(turn), self._connection.random_bytes(tm.SALT_SIZE)
        self._inputs[turn] = _OwnInput(salt, wire.pack_commands(commands), len(commands))
        return self._inputs[turn]

    def _next_commands(self, turn: int) -> list[bytes]:
        """After a drop, only the log can tell which commands in flight ran and which go again."""
        queue = self._stream.commands
        if self._next_command is None:
            self._first_turn = self._first_turn or turn
            if self._stream.ack_reader.tick < self._first_turn - 1:
                return []
            self._next_command = queue.first
        queue.release()
        skip = max(self._next_command - queue.first, 0)
        taken = list(queue.in_flight)[skip : skip + wire.COMMANDS_PER_FRAME]
        self._next_command += len(taken)
        return [command.data for command in taken]

    def _forget_inputs(self) -> None:
        self._inputs, self._next_command, self._first_turn = {}, None, 0
