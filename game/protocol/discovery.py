"""LAN discovery: a query to the relay's port, padded so that the reply is never larger."""

from collections.abc import Iterable

from msgspec import Struct

from game.protocol import wire
from game.protocol.codec import Decoder, encode
from game.protocol.datagram import kind_and_token, pack_plain, plain_body
from game.protocol.limits import Count, Digest, Name
from game.protocol.messages import RoomPhase
from game.version import LOGIC_VERSION, PROTOCOL_VERSION, SEATS

RELAY_ID_SIZE = 8


class RoomListing(Struct, frozen=True, array_like=True):
    """One room, as the list of LAN games shows it."""

    name: Name
    owner: str
    players: Count
    phase: RoomPhase
    locked: bool
    spectators: bool
    mod: str = ""  # its name
    seats: Count = SEATS  # that are not closed


class RelayListing(Struct, frozen=True, array_like=True):
    """A relay's reply to a discovery query."""

    relay_id: Digest  # the same through every adapter, so that a relay is listed once
    protocol_version: Count
    logic_version: Count
    rooms: tuple[RoomListing, ...]


_decode: Decoder[RelayListing] = Decoder(RelayListing)


def pack_query(token: bytes) -> bytes:
    """`token` is eight random bytes, which the reply repeats."""
    return pack_plain(wire.QUERY, token, wire.MAGIC).ljust(wire.MAX_DATAGRAM, b"\0")


def is_query(data: bytes) -> bool:
    return len(data) == wire.MAX_DATAGRAM and plain_body(data).startswith(wire.MAGIC)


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
    return pack_plain(wire.LISTING, token, encode(listing))


def unpack_reply(data: bytes) -> tuple[bytes, RelayListing] | None:
    """The query's token and the listing, or None for anything else."""
    if (listing := _decode(plain_body(data))) is None:
        return None
    kind, token = kind_and_token(data)
    return (token, listing) if kind == wire.LISTING else None
