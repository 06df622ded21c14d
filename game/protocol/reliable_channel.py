"""The reliable, ordered channel for everything outside the log: lobby, chat, hashes, keyframes.

Messages are length-prefixed into a byte stream, which is cut into numbered segments. Each segment
carries a selective acknowledgement, and a segment without payload is only that.
"""

import math
from struct import Struct

from game.protocol.limits import MAX_PACKED_SNAPSHOT
from game.protocol.wire import MAX_PAYLOAD

MAX_MESSAGE = MAX_PACKED_SNAPSHOT + 1024
MAX_UNSENT = 2 * MAX_MESSAGE
RESEND_S, RESEND_RTTS = 0.1, 1.2  # their sum is the wait for a segment's acknowledgement
CHANNEL_ROUND_S = 0.01  # between two polls of a channel that has work
WINDOW = 16  # segments in flight
PACE_S = 0.03  # after a full segment, so that a keyframe never queues ahead of a command

_HEAD = Struct("<IHI")  # next segment wanted, a bit for each later one held, this one's number
_LENGTH = Struct("<I")


class ReliableChannel:
    """One end of the channel: a sliding window with selective repeat."""

    __slots__ = (
        "_in_flight",
        "_next_number",
        "_out_of_order",
        "_owes_ack",
        "_paced_until",
        "_stream",
        "_unsent",
        "_wanted",
        "broken",
    )

    def __init__(self) -> None:
        self.broken = False  # the peer stopped reading or sent too much: close the connection
        self._unsent = bytearray()
        self._in_flight: dict[int, tuple[bytes, float]] = {}  # payload, and when it last left
        self._next_number = 0
        self._paced_until = 0.0
        self._wanted = 0
        self._out_of_order: dict[int, bytes] = {}
        self._stream = bytearray()
        self._owes_ack = False

    @property
    def idle(self) -> bool:
        return not (self._unsent or self._in_flight or self._owes_ack)

    def send(self, message: bytes) -> None:
        if len(self._unsent) + len(message) > MAX_UNSENT:
            self.broken = True
        else:
            self._unsent += _LENGTH.pack(len(message)) + message

    @property
    def last_segment(self) -> int:
        """The number of the segment that ends the latest message."""
        return self._next_number + (len(self._unsent) - 1) // MAX_PAYLOAD

    def delivered(self, segment: int) -> bool:
        return segment < next(iter(self._in_flight), self._next_number)

    def repeat_soon(self) -> None:
        """Send what is in flight again, without waiting to learn whether it was lost."""
        self._in_flight = {n: (payload, -math.inf) for n, (payload, _) in self._in_flight.items()}

    def receive(self, body: bytes) -> list[bytearray]:
        """Take in a segment datagram's body, and return the messages that it completes."""
        if len(body) < _HEAD.size:
            return []
        wanted, held, number = _HEAD.unpack_from(body)
        for sent in list(self._in_flight):
            if sent < wanted or held >> sent - wanted & 1:
                del self._in_flight[sent]
        if len(body) == _HEAD.size:
            return []
        self._owes_ack = True
        if 0 <= number - self._wanted < WINDOW:
            self._out_of_order[number] = body[_HEAD.size :]
        while self._wanted in self._out_of_order:
            self._stream += self._out_of_order.pop(self._wanted)
            self._wanted += 1
        return self._whole_messages()

    def poll(self, now: float, rtt_ms: float) -> list[bytes]:
        """The bodies of the segment datagrams to send now."""
        early = self._out_of_order
        held = sum(1 << number - self._wanted for number in early) if early else 0
        bodies = []
        while (self._unsent or self._in_flight) and (number := self._due(now, rtt_ms)) is not None:
            payload = self._in_flight[number][0]
            self._in_flight[number] = payload, now
            self._paced_until = now + PACE_S * len(payload) / MAX_PAYLOAD
            bodies.append(_HEAD.pack(self._wanted, held, number) + payload)
        if self._owes_ack and not bodies:
            bodies.append(_HEAD.pack(self._wanted, held, 0))
        self._owes_ack = False
        return bodies

    def _due(self, now: float, rtt_ms: float) -> int | None:
        if now < self._paced_until:
            return None
        for number, (_, sent_at) in self._in_flight.items():
            if now - sent_at >= RESEND_S + RESEND_RTTS * rtt_ms / 1000:
                return number
        oldest = next(iter(self._in_flight), self._next_number)
        if not self._unsent or self._next_number - oldest >= WINDOW:
            return None
        self._in_flight[self._next_number] = bytes(self._unsent[:MAX_PAYLOAD]), now
        del self._unsent[:MAX_PAYLOAD]
        self._next_number += 1
        return self._next_number - 1

    def _whole_messages(self) -> list[bytearray]:
        messages = []
        while len(self._stream) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._stream)[0]
            if end > MAX_MESSAGE:
                self.broken = True
                self._stream.clear()
            if end > len(self._stream):
                break
            messages.append(self._stream[_LENGTH.size : end])
            del self._stream[:end]
        return messages
