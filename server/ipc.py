"""The relay and its child processes: each end's interface, and the messages' framing on a pipe."""

from collections.abc import Callable, Sequence
from struct import Struct as Layout
from typing import IO, Any, Protocol, TypeVar

from msgspec import Struct

from game.protocol.codec import encode

_LENGTH = Layout("<I")

Request_contra = TypeVar("Request_contra", contravariant=True)


class PipeMessage(Struct, frozen=True, tag=True, array_like=True):
    """A MessagePack array of the class's name and then its fields."""


class Ready(PipeMessage, frozen=True):
    """A child's first message: it has loaded its rules."""

    rules_digest: bytes


class JobQueue(Protocol[Request_contra]):
    """A child without its pipes, so that the simulated network can run it too."""

    def on_message(self, request: Request_contra) -> None: ...

    @property
    def busy(self) -> bool: ...

    def work(self) -> None:
        """One short step of the most urgent job."""

    def take_answers(self) -> Sequence[PipeMessage]: ...


class ChildClient(Protocol):
    """The relay's end. Whoever runs the child sets `send`, which never blocks."""

    send: Callable[[Any], None]

    def on_message(self, answer: Any) -> None: ...

    def on_exit(self) -> None:
        """The process has ended, and the next one knows nothing of any match."""


def pack_message(message: PipeMessage) -> bytes:
    packed = encode(message)
    return _LENGTH.pack(len(packed)) + packed


def read_message(pipe: IO[bytes]) -> bytes:
    """Blocks for the next message's bytes. Empty, or cut short, once the other end is gone."""
    head = pipe.read(_LENGTH.size)
    return pipe.read(_LENGTH.unpack(head)[0]) if len(head) == _LENGTH.size else b""
