"""The state hash. It stands apart because both the logic and the protocol need it."""

import hashlib


def state_hash(snapshot: bytes) -> bytes:
    return hashlib.blake2b(snapshot, digest_size=16).digest()
