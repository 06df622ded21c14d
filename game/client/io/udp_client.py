"""Gives a `Client` its UDP sockets and its clock, and keeps its seat and its replay on disk."""

import contextlib
import heapq
import secrets
import select
import socket
from time import perf_counter

from game.client.client import LOGIC_BUDGET_S, Client, Phase
from game.client.connection import Connection
from game.client.io import mod_store
from game.client.io.replay_writer import ReplayWriter
from game.client.io.stored_seats import StoredSeat, claim_seat
from game.client.io.track_process import TrackProcess
from game.client.join_request import JoinRequest, credentials, join_message
from game.client.link_model import PROFILES, SimulatedLink
from game.errors import LanestepError
from game.io import udp
from game.io.key_file import KeyFile
from game.logic.rules import Rules
from game.protocol.address import Address, parse_address
from game.protocol.handshake import Refusal
from game.replay.store import ReplayStore

LINGER_S = 2.0  # the longest that leaving waits for the last commands to arrive
HISTORY_LINGER_S = 8.0  # and for the start of a match that we joined late, for its replay


class UdpClient:
    """A client on a real network. `connect` makes one."""

    def __init__(
        self,
        client: Client,
        routes: dict[socket.socket, Address],
        seat: StoredSeat | None,
        key_file: KeyFile,
    ) -> None:
        self.client = client
        self.replay_writer = ReplayWriter(client, ReplayStore(), TrackProcess)
        self.profile: str | None = None
        self._offered = self._accepted = 0  # datagrams, to this machine's network stack
        self._routes = routes  # one for each address of the relay's name, until one answers
        self._seat, self._key_file = seat, key_file
        self._busy = False
        self._links: dict[bool, SimulatedLink] = {}  # by whether the direction is up
        self._delayed: list[tuple[float, bool, bytes]] = []

    def pump(self) -> None:
        """Receive, run what has come, and send. Call it for every drawn frame."""
        now = perf_counter()
        received = self._receive()
        if self._links or self._delayed:
            received = self._delay(received, up=False)
            while self._delayed and self._delayed[0][0] <= now:
                _, up, data = heapq.heappop(self._delayed)
                self._send_now([data]) if up else received.append(data)
        logic_s = self.client.pump(now, received, self._send, lambda _: perf_counter() - now)
        self._busy = logic_s >= LOGIC_BUDGET_S
        self._update_seat()
        self._key_file.retry()
        self.replay_writer.update(now)
        self._index_replays()

    def wait(self) -> None:
        """Sleep until there is something to pump. For a client with no window to pace it."""
        if not self._busy:
            due = min([self.client.due, *(at for at, _, _ in self._delayed[:1])])
            select.select(list(self._routes), [], [], max(due - perf_counter(), 0))

    def linger(self) -> None:
        """Wait a moment for the commands, messages and old frames that are still on their way."""
        client, began = self.client, perf_counter()
        stream = client.match.stream if client.match and client.phase is not Phase.LOBBY else None
        if stream:
            stream.wants_whole_log = True
        while client.phase is not Phase.FAILED:
            sending = not client.connection.channel.idle or (stream and stream.commands.in_flight)
            fetching = stream and self.replay_writer.lacks_history
            longest_s = HISTORY_LINGER_S if fetching else LINGER_S if sending else 0
            if perf_counter() - began >= longest_s:
                return
            self.wait()
            self.pump()

    def impair(self, profile: str | None) -> None:
        """Put a simulated bad link between this client and its socket."""
        self.profile, self._links = profile, {}
        if profile:
            self._links = {up: SimulatedLink(PROFILES[profile], up) for up in (True, False)}
        self.client.connection.on_new_path()

    @property
    def cannot_send(self) -> bool:
        """This machine has refused every datagram so far."""
        return self._offered > 0 and not self._accepted

    def abandon(self) -> None:
        """Stop as a killed process would, after an error that may have left the match half changed.

        With no goodbye the relay keeps the room, the seat stays on offer, and a return continues
        the replay.
        """
        for opened in self._routes:
            opened.close()
        self._routes = {}
        if self._seat:
            self._seat.release()
            self._seat = None
        self.replay_writer.release()

    def close(self) -> None:
        self._send_now(self.client.connection.goodbye())
        for opened in self._routes:
            opened.close()
        self._routes = {}
        if self._seat:
            if self._nothing_to_return_to():
                self._seat.stop_offering()
            self._seat.release()
            self._seat = None
        self.replay_writer.close()
        self.replay_writer.release()
        self._index_replays()

    def _index_replays(self) -> None:
        if self.replay_writer.unfinished:
            self.replay_writer.unfinished = False
            self.replay_writer.store.finish_in_background()

    def _receive(self) -> list[bytes]:
        """The first address at which the relay answers is kept, and the others are closed."""
        for source in self._routes:
            if received := [data for data, _ in udp.drain(source, most=1024)]:
                handshake = self.client.connection.handshake
                if handshake and any(handshake.token in data for data in received):
                    for other in self._routes.keys() - {source}:
                        del self._routes[other]
                        other.close()
                return received
        return []

    def _send(self, datagrams: list[bytes]) -> None:
        self._send_now(self._delay(datagrams, up=True))

    def _send_now(self, datagrams: list[bytes]) -> None:
        for through, address in self._routes.items():
            self._offered += len(datagrams)
            self._accepted += udp.send_all(through, [(data, address) for data in datagrams])

    def _delay(self, datagrams: list[bytes], up: bool) -> list[bytes]:
        """Queue them on the simulated link, or give them back if there is none."""
        if not self._links:
            return datagrams
        for data in datagrams:
            for at in self._links[up].arrivals(len(data), perf_counter()):
                heapq.heappush(self._delayed, (at, up, data))
        return []

    def _nothing_to_return_to(self) -> bool:
        """We never got in, or we are the last to leave."""
        room, me = self.client.room, self.client.me
        others = [member for member in room.members if member != me] if room else []
        return not any(other.seat is not None and other.present for other in others)

    def _update_seat(self) -> None:
        phase, connection = self.client.phase, self.client.connection
        over = connection.refusal in (Refusal.NO_ROOM, Refusal.KICKED, Refusal.EJECTED)
        if self._seat and (over or phase not in (Phase.CONNECTING, Phase.FAILED)):
            in_match = phase in (Phase.LIVE, Phase.CATCHING_UP)
            self._seat.update(in_match, connection.credentials.relay_key)


def connect(address: str, request: JoinRequest, rules: Rules, seat_id: bytes = b"") -> UdpClient:
    """Start joining. How that goes shows in `client.phase` as the connection is pumped.

    `seat_id` is that of a seat which is already set aside. Without it, a stored one is used.
    """
    where = parse_address(address)
    candidates = udp.resolve(where)
    key_file = KeyFile("player")
    seat = None if request.spectate or seat_id else claim_seat(str(where), request)
    routes = {}
    for candidate in candidates:
        with contextlib.suppress(OSError):  # IPv6 may be switched off
            opened = udp.udp_socket(candidate)
            opened.bind(("", 0))  # Windows refuses to receive on a socket that has never sent
            routes[opened] = candidate
    seat_id = seat.id if seat else seat_id or secrets.token_bytes(16)
    try:
        if not routes:
            raise LanestepError(f"this machine has no network that could reach {where}")
        join = join_message(request, rules, seat_id, secrets.token_bytes(16))
    except LanestepError:
        for opened in routes:
            opened.close()
        if seat:
            seat.release()
        raise
    ours = credentials(request, key_file.private_key, seat.pinned_key if seat else b"")
    connection = Connection(join, ours, str(where), secrets.token_bytes, perf_counter())
    client = Client(connection, rules)
    client.mods.accepts_any = request.accept_mod
    client.mods.find_stored, client.mods.store = mod_store.find_stored, mod_store.store
    return UdpClient(client, routes, seat, key_file)
