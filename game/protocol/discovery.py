"""Finding games on a LAN: a padded query to the relay's port, and a reply that is no larger."""

from collections.abc import Iterable

from msgspec import Struct

from game.protocol import wire
from game.protocol.codec import Decoder, encode
from game.protocol.limits import Count, Digest, Name
from game.protocol.messages import RoomPhase
from game.version import LOGIC_VERSION, PROTOCOL_VERSION


class RoomListing(Struct, frozen=True, array_like=True):
    name: Name
    owner: str
    players: Count
    phase: RoomPhase
    locked: bool
    spectators: bool


class RelayListing(Struct, frozen=True, array_like=True):
    relay_id: Digest  # the same through every adapter, so that a relay is listed once
    protocol_version: Count
    logic_version: Count
    rooms: tuple[RoomListing, ...]


_decode: Decoder[RelayListing] = Decoder(RelayListing)


def pack_query(token: bytes) -> bytes:
    """`token` is eight random bytes, which the reply repeats."""
    return (wire.OPENING.pack(wire.QUERY, token) + wire.MAGIC).ljust(wire.MAX_DATAGRAM, b"\0")


def is_query(data: bytes) -> bool:
    return len(data) == wire.MAX_DATAGRAM and data.startswith(wire.MAGIC, wire.OPENING.size)


def pack_reply(token: bytes, relay_id: bytes, rooms: Iterable[RoomListing]) -> bytes:
    """List as many of `rooms` as fit."""
    listed: list[RoomListing] = []
    space = wire.MAX_PAYLOAD
    for room in rooms:
        space -= len(encode(room))
        if space < 0:
            break
        listed.append(room)
    listing = RelayListing(relay_id, PROTOCOL_VERSION, LOGIC_VERSION, tuple(listed))
    return wire.OPENING.pack(wire.LISTING, token) + encode(listing)


def unpack_reply(data: bytes) -> tuple[bytes, RelayListing] | None:
    """The query's token and the listing, or None for anything else."""
    listing = _decode(data[wire.OPENING.size :])
    if listing is None or data[0] != wire.LISTING:
        return None
    return data[1 : wire.OPENING.size], listing
