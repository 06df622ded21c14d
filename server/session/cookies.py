"""Stateless handshake cookies, as in DTLS, against forged source addresses."""

import hashlib
import hmac

from game.protocol.address import Address
from game.protocol.wire import COOKIE_SIZE

EPOCH_S = 15.0  # a cookie is good in its own epoch and the next


class Cookies:
    """Proves that a sender can receive at its address, while storing nothing about it."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def make(self, token: bytes, address: Address, now: float) -> bytes:
        claim = token + f"{now // EPOCH_S} {address[0]} {address[1]}".encode()
        return hashlib.blake2b(claim, digest_size=COOKIE_SIZE, key=self._key).digest()

    def valid(self, cookie: bytes, token: bytes, address: Address, now: float) -> bool:
        return any(
            hmac.compare_digest(cookie, self.make(token, address, moment))
            for moment in (now, now - EPOCH_S)
        )
