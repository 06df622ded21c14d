"""The reliable, ordered channel for everything outside the log: lobby, chat, hashes, keyframes.

Messages are length-prefixed into a byte stream, which is cut into numbered segments. Each segment
carries a selective acknowledgement, and a segment without payload is only that.
"""

from struct import Struct

from game.protocol.limits import MAX_KEYFRAME
from game.protocol.wire import MAX_PAYLOAD

MAX_MESSAGE = MAX_KEYFRAME + 1024
MAX_UNSENT = 2 * MAX_MESSAGE
WINDOW = 16  # segments in flight
PACE_S = 0.03  # after a full segment, so that a keyframe never queues ahead of a command

_HEAD = Struct("<IHI")  # next segment wanted, a bit for each later one held, this one's number
_LENGTH = Struct("<I")


def resend_after_s(rtt_ms: float) -> float:
    """How long either end waits for a segment's acknowledgement."""
    return 0.1 + 1.2 * rtt_ms / 1000


class ReliableChannel:
    """One end of the channel: a sliding window with selective repeat."""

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

    def poll(self, now: float, resend_s: float) -> bytes | None:
        """The body of a segment datagram to send now, if there is need of one."""
        number = self._due(now, resend_s) if self._unsent or self._in_flight else None
        if number is None and not self._owes_ack:
            return None
        self._owes_ack = False
        held = (
            sum(1 << out_of_order - self._wanted for out_of_order in self._out_of_order)
            if self._out_of_order
            else 0
        )
        if number is None:
            return _HEAD.pack(self._wanted, held, 0)
        payload = self._in_flight[number][0]
        self._in_flight[number] = payload, now
        self._paced_until = now + PACE_S * len(payload) / MAX_PAYLOAD
        return _HEAD.pack(self._wanted, held, number) + payload

    def _due(self, now: float, resend_s: float) -> int | None:
        if now < self._paced_until:
            return None
        for number, (_, sent_at) in self._in_flight.items():
            if now - sent_at >= resend_s:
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
