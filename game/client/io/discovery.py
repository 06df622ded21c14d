"""LAN discovery: finds games by a broadcast on every IPv4 network that this machine is on."""

import contextlib
import secrets
import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from game.io.adapters import ipv4_interfaces
from game.io.udp import drain, send, udp_socket
from game.protocol.address import HostPort
from game.protocol.discovery import RelayListing, RoomListing, pack_query, unpack_reply
from game.protocol.limits import DEFAULT_ROOM
from game.protocol.messages import RoomPhase
from game.protocol.wire import DEFAULT_PORT
from game.version import LOGIC_VERSION, PROTOCOL_VERSION

HOST_PORTS = range(DEFAULT_PORT, DEFAULT_PORT + 4)  # so that one machine can host a few games
ROUND_S = 1.0
FORGET_S = 3.5  # a relay survives two lost queries, as Wi-Fi drops broadcasts freely
MAX_RELAYS = 64
# Listed for a relay that has no room yet, so that the first player can find it too.
_EMPTY_ROOM = RoomListing(DEFAULT_ROOM, "", 0, RoomPhase.LOBBY, locked=False, spectators=True)
_WAKE_S = 0.05  # how soon the search notices that it was closed


class Route(NamedTuple):
    """Where a query is sent from, and to."""

    source: str  # an adapter's own address
    destination: HostPort


class LanGame(NamedTuple):
    """One row of the list of LAN games."""

    address: HostPort
    room: RoomListing
    ping_ms: int
    compatible: bool


class _Reply(NamedTuple):
    address: HostPort
    listing: RelayListing
    asked_s: float
    round_trip_s: float


def adapter_routes() -> list[Route]:
    """Each adapter's own broadcast address: 255.255.255.255 would leave by only one of them."""
    routes = []
    for own in ipv4_interfaces():
        everyone = own.ip if own.is_loopback else own.network.broadcast_address
        routes += [Route(str(own.ip), HostPort(str(everyone), port)) for port in HOST_PORTS]
    return routes


class DiscoveredRelays:
    """The relays heard from lately, each once, however many adapters it answered through."""

    def __init__(self) -> None:
        self._relays: dict[bytes, _Reply] = {}

    def add(self, address: HostPort, listing: RelayListing, asked_s: float, now_s: float) -> None:
        self._relays = self._recent(now_s)
        known = self._relays.get(listing.relay_id)
        # A relay stays under the address that answered first for as long as that one answers.
        if known.address == address if known else len(self._relays) < MAX_RELAYS:
            self._relays[listing.relay_id] = _Reply(address, listing, asked_s, now_s - asked_s)

    def games(self, now_s: float) -> list[LanGame]:
        """In the order found, so that a row does not move away under the mouse."""
        return [
            LanGame(
                seen.address,
                room,
                round(seen.round_trip_s * 1000),
                (seen.listing.protocol_version, seen.listing.logic_version)
                == (PROTOCOL_VERSION, LOGIC_VERSION),
            )
            for seen in self._recent(now_s).values()
            for room in seen.listing.rooms or (_EMPTY_ROOM,)
        ]

    def _recent(self, now_s: float) -> dict[bytes, _Reply]:
        return {key: it for key, it in self._relays.items() if now_s - it.asked_s < FORGET_S}


class LanSearch:
    """Asks once a second until closed. In a thread, so that a ping includes no frame time."""

    def __init__(self, routes: Callable[[], Iterable[Route]] = adapter_routes) -> None:
        self.cannot_send = False  # no query of the last round got further than the loopback
        self._routes = routes
        self._relays = DiscoveredRelays()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._search, name="LAN search", daemon=True)
        self._thread.start()

    def games(self) -> list[LanGame]:
        with self._lock:
            return self._relays.games(time.perf_counter())

    def close(self) -> None:
        """Nothing is sent once this has returned."""
        self._closed.set()
        self._thread.join()

    def _search(self) -> None:
        while not self._closed.is_set():
            # New sockets each round, so that a cable plugged in meanwhile is used.
            with contextlib.ExitStack() as opened, selectors.DefaultSelector() as selector:
                token, left_machine = secrets.token_bytes(8), False
                for route in self._routes():
                    with contextlib.suppress(OSError):  # an adapter that is down or going down
                        searcher = opened.enter_context(udp_socket(route.destination))
                        searcher.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
                        searcher.bind((route.source, 0))
                        selector.register(
                            searcher, selectors.EVENT_READ, (searcher, time.perf_counter())
                        )
                        sent = send(searcher, pack_query(token), route.destination)
                        left_machine |= sent and not route.source.startswith("127.")
                self.cannot_send = not left_machine
                if selector.get_map():
                    self._collect(selector, token)
                else:
                    self._closed.wait(ROUND_S)

    def _collect(self, selector: selectors.BaseSelector, token: bytes) -> None:
        until_s = time.perf_counter() + ROUND_S
        while time.perf_counter() < until_s and not self._closed.is_set():
            for key, _ in selector.select(_WAKE_S):
                searcher, asked_s = key.data
                for data, sender in drain(searcher):
                    reply = unpack_reply(data)
                    if reply and reply[0] == token:
                        with self._lock:
                            now_s = time.perf_counter()
                            self._relays.add(HostPort(*sender), reply[1], asked_s, now_s)
