"""The thin shell around a client: its sockets, its clock, its ticket and its recorder."""

import contextlib
import heapq
import secrets
import select
import socket
from time import perf_counter

from game.client.client import Client, Phase, join_message
from game.client.connection import Connection
from game.client.io.rejoin_tokens import RejoinToken, claim_token
from game.client.io.replay_writer import ReplayWriter
from game.client.join_request import JoinRequest
from game.client.link_model import PROFILES, SimulatedLink
from game.errors import LanestepError
from game.io import udp
from game.logic.rules import Rules
from game.protocol.address import Address, parse_address
from game.protocol.handshake import Refusal
from game.replay.store import ReplayStore

# Logic gets this much of each pump, so that catching up starves neither the window nor the link.
LOGIC_BUDGET_S = 0.03
LINGER_S = 2.0  # the longest that leaving waits for the last commands to arrive
HISTORY_LINGER_S = 8.0  # and for the start of a match that we joined late, for its replay


class UdpClient:
    def __init__(
        self,
        client: Client,
        routes: dict[socket.socket, Address],
        ticket: RejoinToken | None,
        replay_writer: ReplayWriter | None = None,
    ) -> None:
        self.client = client
        self.replay_writer = replay_writer
        self.profile: str | None = None
        self._routes = routes  # one for each address of the relay's name, until one answers
        self._ticket = ticket
        self._busy = False
        self._pipes: dict[bool, SimulatedLink] = {}  # by whether the direction is up
        self._delayed: list[tuple[float, bool, bytes]] = []

    def pump(self) -> None:
        """Receive, run what has come, and send. Call it for every drawn frame."""
        client, now = self.client, perf_counter()
        client.advance(now)
        for source in list(self._routes):
            for data, _ in udp.drain(source, most=1024):
                if self._pipes:
                    self._delay(data, now, up=False)
                elif client.receive(data) and len(self._routes) > 1:
                    self._settle_on(source)
            if len(self._routes) == 1:
                break
        while self._delayed and self._delayed[0][0] <= now:
            _, up, data = heapq.heappop(self._delayed)
            self._send(data) if up else client.receive(data)
        self._flush(now)  # a click leaves before any logic runs
        while (ran := client.run_frame()) and perf_counter() - now < LOGIC_BUDGET_S:
            pass
        self._busy = ran
        self._flush(now)
        self._keep_ticket()
        if self.replay_writer:
            self.replay_writer.follow(now)
            self._finish_replays(self.replay_writer)

    def wait(self) -> None:
        """Sleep until there is something to pump. For a client with no window to pace it."""
        if not self._busy:
            due = min([self.client.due, *(at for at, _, _ in self._delayed[:1])])
            select.select(list(self._routes), [], [], max(due - perf_counter(), 0))

    def linger(self) -> None:
        """Wait a moment for the commands, messages and history that are still on their way."""
        link, replay_writer, began = self.client.connection, self.replay_writer, perf_counter()
        if link.feed:
            link.feed.hurry = True
        while not link.failure:
            fetching = link.feed and replay_writer and replay_writer.lacks_history
            patience_s = HISTORY_LINGER_S if fetching else 0 if link.delivered else LINGER_S
            if perf_counter() - began >= patience_s:
                return
            self.wait()
            self.pump()

    def impair(self, profile: str | None) -> None:
        """Put a named bad link between this client and its socket."""
        self.profile = profile
        self._pipes = (
            {up: SimulatedLink(PROFILES[profile], up) for up in (True, False)} if profile else {}
        )
        self.client.stats.new_route()

    def close(self) -> None:
        for data in self.client.connection.goodbye():
            self._send(data)
        for opened in self._routes:
            opened.close()
        self._routes = {}
        if self._ticket:
            if self._nothing_to_return_to():
                with contextlib.suppress(OSError):
                    self._ticket.stop_offering()
            self._ticket.release()
            self._ticket = None
        if self.replay_writer:
            self.replay_writer.close()
            self._finish_replays(self.replay_writer)

    def _finish_replays(self, replay_writer: ReplayWriter) -> None:
        if replay_writer.unfinished:
            replay_writer.unfinished = False
            replay_writer.store.finish_in_background()

    def _flush(self, now: float) -> None:
        for data in self.client.poll():
            if self._pipes:
                self._delay(data, now, up=True)
            else:
                self._send(data)

    def _delay(self, data: bytes, now: float, up: bool) -> None:
        for at in self._pipes[up].arrivals(len(data), now):
            heapq.heappush(self._delayed, (at, up, data))

    def _send(self, data: bytes) -> None:
        for through, address in self._routes.items():
            udp.send(through, data, address)

    def _settle_on(self, answered: socket.socket) -> None:
        for other in self._routes.keys() - {answered}:
            del self._routes[other]
            other.close()

    def _nothing_to_return_to(self) -> bool:
        """We never got in, or we are the last to leave."""
        room, me = self.client.room, self.client.me
        others = [member for member in room.members if member != me] if room else []
        return not any(other.seat is not None and other.present for other in others)

    def _keep_ticket(self) -> None:
        phase = self.client.phase
        over = self.client.connection.refusal in (Refusal.NO_ROOM, Refusal.KICKED, Refusal.DIVERGED)
        if self._ticket and (over or phase not in (Phase.CONNECTING, Phase.FAILED)):
            with contextlib.suppress(OSError):  # the secret itself is on disk already
                self._ticket.mark(in_match=phase in (Phase.LIVE, Phase.CATCHING_UP))


def connect(address: str, request: JoinRequest, rules: Rules, secret: bytes = b"") -> UdpClient:
    """Start joining. How that goes shows in `client.phase` as the connection is pumped.

    `secret` is that of a seat which is already set aside. Without it, a ticket supplies one.
    """
    where = parse_address(address)
    candidates = udp.resolve(where)
    try:
        ticket = None if request.spectate or secret else claim_token(str(where), request)
    except OSError as error:
        raise LanestepError(f"cannot store the seat's secret: {error}") from error
    routes = {}
    for candidate in candidates:
        with contextlib.suppress(OSError):  # IPv6 may be switched off
            opened = udp.udp_socket(candidate)
            opened.bind(("", 0))  # Windows refuses to receive on a socket that has never sent
            routes[opened] = candidate
    secret = ticket.secret if ticket else secret or secrets.token_bytes(16)
    try:
        if not routes:
            raise LanestepError(f"this machine has no network that could reach {where}")
        join = join_message(request, rules, secret, secrets.token_bytes(16))
    except LanestepError:
        for opened in routes:
            opened.close()
        if ticket:
            ticket.release()
        raise
    client = Client(Connection(join, str(where), secrets.token_bytes, perf_counter()), rules)
    return UdpClient(client, routes, ticket, ReplayWriter(client, ReplayStore()))
