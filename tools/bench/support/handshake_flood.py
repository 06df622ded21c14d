"""Strangers who begin handshakes by the thousand and finish none, which costs them little."""

import random
from collections.abc import Callable

from game.protocol import wire
from game.protocol.datagram import kind_and_token, pack_plain, plain_body
from game.protocol.key_exchange import KEY_SIZE, token_for
from game.version import PROTOCOL_VERSION

PER_S = 5000  # more than a core can answer


class HandshakeFlood:
    def __init__(self, send: Callable[[bytes], object], now: float) -> None:
        self.answered = 0
        self._send, self._began_at, self._begun = send, now, 0
        self._rng = random.Random(1)
        self._initiations: dict[bytes, bytes] = {}  # by token

    def act(self, now: float) -> None:
        hello = wire.HELLO_BODY.pack(wire.MAGIC, PROTOCOL_VERSION)
        while self._begun < (now - self._began_at) * PER_S:
            initiation = self._rng.randbytes(KEY_SIZE + wire.INITIATION_PADDING)
            self._initiations[token := token_for(initiation)] = initiation
            self._send(pack_plain(wire.HELLO, token, hello))
            self._begun += 1

    def receive(self, data: bytes, now: float) -> None:
        kind, token = kind_and_token(data)
        self.answered += kind == wire.RESPONSE
        if initiation := self._initiations.pop(token, None):
            self._send(pack_plain(wire.INITIATION, token, plain_body(data) + initiation))
