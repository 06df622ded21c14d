"""Asks a relay whether the match that we left is still being played, for the main menu."""

import contextlib
import ipaddress
import secrets
from concurrent.futures import Future
from threading import Thread

from game.client.io.stored_seats import UnfinishedMatch
from game.errors import LanestepError
from game.io import udp
from game.protocol.address import Address, parse_address
from game.protocol.discovery import RelayListing, pack_query, unpack_reply
from game.protocol.limits import name_key
from game.protocol.messages import RoomPhase
from game.protocol.wire import MAX_DATAGRAM, MAX_PAYLOAD

QUERIES, WAIT_S = 3, 0.5
_LARGEST_ROOM_BYTES = 340  # in a listing, which holds only as many rooms as fit in a datagram


def probe_match(left: UnfinishedMatch) -> Future[bool]:
    """Will say whether it is over. In a thread, as looking up a name may take seconds."""
    over: Future[bool] = Future()
    Thread(target=lambda: over.set_result(_is_over(left)), name="probe", daemon=True).start()
    return over


def _is_over(left: UnfinishedMatch) -> bool:
    """A silent relay may only be out of reach. One on this machine has exited."""
    try:
        candidates = udp.resolve(parse_address(left.address))
    except LanestepError:
        return False
    for candidate in candidates:
        if reply := _query(candidate):
            listing, size = reply
            for room in listing.rooms:
                if name_key(room.name) == name_key(left.request.room):
                    return room.phase is not RoomPhase.PLAYING
            return size < MAX_PAYLOAD - _LARGEST_ROOM_BYTES
    return all(ipaddress.ip_address(candidate[0]).is_loopback for candidate in candidates)


def _query(relay: Address) -> tuple[RelayListing, int] | None:
    """The relay's listing, and the size of its datagram."""
    token = secrets.token_bytes(8)
    with contextlib.suppress(OSError), udp.udp_socket(relay) as opened:
        opened.settimeout(WAIT_S)
        opened.connect(relay)  # so that a closed port is reported at once
        for _ in range(QUERIES):
            opened.send(pack_query(token))
            with contextlib.suppress(TimeoutError):
                data = opened.recv(MAX_DATAGRAM)
                if (reply := unpack_reply(data)) and reply[0] == token:
                    return reply[1], len(data)
    return None
