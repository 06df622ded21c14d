"""The Noise XX handshake, which gives a connection its keys and each side the other's public key.

    initiator -> e                    the client's INITIATION
    responder <- e, ee, s, es         the relay's RESPONSE
    initiator -> s, se                the client's JOIN

`noiseprotocol` does the work. This module is the only one that imports it.
"""

import hashlib

from cryptography.exceptions import InvalidTag
from noise.backends.default import noise_backend
from noise.backends.default.keypairs import KeyPair25519
from noise.exceptions import NoiseValueError
from noise.noise_protocol import NoiseProtocol
from noise.state import HandshakeState

from game.protocol.datagram import TOKEN_SIZE, DatagramCodec

PROTOCOL_NAME = b"Noise_XX_25519_AESGCM_SHA256"
KEY_SIZE = 32


def public_key(private_key: bytes) -> bytes:
    return bytes(KeyPair25519.from_private_bytes(private_key).public_bytes)


def token_for(initiation: bytes) -> bytes:
    """A connection's token is a hash of its first message, so nobody else can claim it."""
    return hashlib.blake2b(initiation, digest_size=TOKEN_SIZE).digest()


class KeyExchange:
    """One side of one handshake. Messages are written and read in turn."""

    def __init__(self, initiator: bool, static: bytes, ephemeral: bytes, prologue: bytes) -> None:
        """`static` and `ephemeral` are private keys. The second must be new and random."""
        self._initiator, self._prologue = initiator, prologue
        self._static, self._ephemeral = map(KeyPair25519.from_private_bytes, (static, ephemeral))
        self._transcript: list[tuple[bool, bytes]] = []  # payloads written, and messages read
        self._start()

    def write(self, payload: bytes) -> bytes:
        """Raises ValueError if the other side's key is of low order, and so hides nothing."""
        self._transcript.append((True, payload))
        return self._step(True, payload)

    def read(self, message: bytes) -> bytes | None:
        """The payload, or None for a false message, after which the true one can still be read."""
        try:
            payload = self._step(False, message)
        except (InvalidTag, NoiseValueError, ValueError):
            self._start()  # the library's state is half changed, and cannot be copied
            return None
        self._transcript.append((False, message))
        return payload

    def undo_read(self) -> None:
        """Forget a message that was sound, but came from the wrong party."""
        self._transcript.pop()
        self._start()

    @property
    def remote_key(self) -> bytes:
        """The other side's public key, once it has proved that it holds the private one."""
        return bytes(self._state.rs.public_bytes)

    @property
    def handshake_hash(self) -> bytes:
        """After the last message. It differs on the two sides of a man in the middle."""
        return bytes(self._protocol.handshake_hash)

    def codec(self, token: bytes) -> DatagramCodec:
        """After the last message. Call it once, since two codecs would repeat their nonces."""
        protocol = self._protocol
        return DatagramCodec(
            token, protocol.cipher_state_encrypt.k, protocol.cipher_state_decrypt.k
        )

    def _start(self) -> None:
        protocol = self._protocol = NoiseProtocol(PROTOCOL_NAME, noise_backend)
        self._state = protocol.handshake_state = HandshakeState.initialize(
            protocol, self._initiator, self._prologue, s=self._static, e=self._ephemeral
        )
        protocol.symmetric_state = self._state.symmetric_state
        for writing, data in self._transcript:
            self._step(writing, data)

    def _step(self, writing: bool, data: bytes) -> bytes:
        result = bytearray()
        (self._state.write_message if writing else self._state.read_message)(data, result)
        return bytes(result)
