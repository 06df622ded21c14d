"""A room's password, proved in both directions by CPace, a password-authenticated key exchange.

    relay  -> its share                 PAKE_CHALLENGE
    client -> its share, its tag        PAKE_RESPONSE
    relay  -> its tag                   in `Welcome`

A side that does not know the password gets one guess, and nothing to test others against. The
client's tag comes first, so the relay can count every wrong guess.
"""

import hashlib
import unicodedata

from cpace import CPace, CPaceError, CPaceRole

from game.protocol.limits import name_key

SHARE_SIZE = 32
HASH_ROUNDS = 200_000


def hash_password(room: str, password: str) -> bytes:
    """Empty without a password. It is slow, against a relay's operator who tries to guess it."""
    if not password:
        return b""
    typed = unicodedata.normalize("NFC", password).encode(errors="replace")
    salt = b"lanestep room " + name_key(room).encode()
    return hashlib.pbkdf2_hmac("sha256", typed, salt, HASH_ROUNDS)


def verifier_for(relay_key: bytes, password_hash: bytes) -> bytes:
    """What a relay keeps of a password. It opens no room on a relay with another key."""
    return hashlib.blake2b(relay_key, key=password_hash, digest_size=32).digest()


class PasswordProof:
    """One side of the exchange. It holds only for the handshake that has this hash."""

    def __init__(self, as_relay: bool, verifier: bytes, handshake_hash: bytes) -> None:
        role = CPaceRole.INITIATOR if as_relay else CPaceRole.RESPONDER
        self._pake = CPace.start(role=role, prs=verifier, sid=handshake_hash)
        self.share = self._pake.public_share
        self.tag = b""  # empty until the other side's share is in, and for good if that is unsound

    def receive_share(self, share: bytes) -> None:
        try:
            self._pake.derive(share)
        except CPaceError:
            return
        self.tag = self._pake.tag()

    def accepts(self, tag: bytes) -> bool:
        return bool(self.tag) and self._pake.verify(tag)
