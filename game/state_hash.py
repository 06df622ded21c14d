"""The state hash. It stands apart because both the logic and the protocol need it."""

import hashlib


def state_hash(snapshot: bytes) -> bytes:
    """SHA-256, which current processors run in hardware, at twice BLAKE2b's speed."""
    return hashlib.sha256(snapshot).digest()[:16]
