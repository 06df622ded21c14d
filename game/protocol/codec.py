"""Messages to msgpack and back. Decoding checks every type and bound, and never raises."""

from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

encode = msgspec.msgpack.Encoder().encode


class Decoder(Generic[T]):
    """Decodes one type of message, and gives None for anything else."""

    def __init__(self, expected: Any) -> None:
        self._decoder: msgspec.msgpack.Decoder[T] = msgspec.msgpack.Decoder(expected)

    def __call__(self, data: bytes | bytearray) -> T | None:
        try:
            return self._decoder.decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None
