"""A network in memory, on a virtual clock: the real relay and clients, seeded and fast."""

import copy
import heapq
import itertools
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.client.client import LOGIC_BUDGET_S, Client
from game.client.connection import Connection
from game.client.join_request import JoinRequest, credentials, join_message
from game.client.link_model import PROFILES, Conditions, SimulatedLink
from game.client.report import ClientReport
from game.client.state.source import StateSource
from game.logic.rules import Rules, load_rules
from game.protocol.address import Address
from game.protocol.datagram import kind_and_token
from game.protocol.key_exchange import KEY_SIZE
from game.protocol.wire import DEFAULT_PORT
from server.admission import Limits
from server.io.journal_store import JournalStore
from server.referee.client import RefereeClient, RefereeMode
from server.relay import Relay, Session
from server.room.room import RelayDeps
from server.simulation.pool import WorkerPool
from tools.simnet.children import VirtualReferee, VirtualWorker

SOON_S = 1e-6  # the least step, so that a timer which is due at once cannot stop the clock


def private_key_of(player: str) -> bytes:
    return random.Random(f"player {player}").randbytes(KEY_SIZE)


class VirtualClock:
    """A discrete-event clock: time jumps to the next action."""

    def __init__(self) -> None:
        self.now = 0.0
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def at(self, moment: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._events, (moment, next(self._order), action))

    def run(self, seconds: float, until: Callable[[], object] | None = None) -> bool:
        """Let that much time pass. True if it was cut short because `until` came to hold."""
        end = self.now + seconds
        while self._events and self._events[0][0] <= end:
            self.now, _, action = heapq.heappop(self._events)
            action()
            if until and until():
                return True
        self.now = end
        return False


class Alarm:
    """Wakes its owner at the earliest moment asked for since it last fired."""

    def __init__(self, timeline: VirtualClock, wake: Callable[[], None]) -> None:
        self._timeline, self._wake = timeline, wake
        self._set_for = float("inf")

    def set(self, moment: float) -> None:
        moment = max(moment, self._timeline.now) + SOON_S
        if moment < self._set_for:
            self._set_for = moment
            self._timeline.at(moment, self._fire)

    def _fire(self) -> None:
        if self._timeline.now == self._set_for:
            self._set_for = float("inf")
            self._wake()


class Transmission(NamedTuple):
    """A datagram that has just entered a link, as its sender wrote it."""

    node: "ClientNode"
    up: bool
    kind: int
    body: bytes  # decrypted; empty in a handshake
    size: int  # on the wire
    arrivals: list[float]  # none if it is lost


class ClientNode:
    """One machine with a client on it, and its link to the relay."""

    def __init__(
        self,
        network: "VirtualNetwork",
        request: JoinRequest,
        client: Client,
        conditions: Conditions,
    ) -> None:
        self.request = request
        self.network = network
        self.client, self.report = client, ClientReport(client)
        self.address = network.new_address(self)
        self.up = SimulatedLink(conditions, network.random.getrandbits(32))
        self.down = SimulatedLink(conditions, network.random.getrandbits(32))
        self.unplugged = False
        self.dead = False
        self.paced = False  # by a window, which calls `pump` itself for each drawn frame
        self.runs_logic = True
        self.tick_cost_s = 0.0  # the virtual time that running a frame takes,
        self.charge_cpu: Callable[[], float] | None = None  # or a real clock that measures it
        self._inbox: list[bytes] = []
        self.busy_until = 0.0
        self._alarm = Alarm(network, self._wake)
        self._alarm.set(network.now)

    def deliver(self, data: bytes) -> None:
        if not (self.unplugged or self.dead):
            self._inbox.append(data)
            self._wake()

    def suspend(self, seconds: float) -> None:
        """Stop the process. What arrives meanwhile waits in its socket."""
        self.busy_until = self.network.now + seconds

    def move(self) -> None:
        """As after roaming to another access point: the old address leads nowhere."""
        del self.network.nodes[self.address]
        self.address = self.network.new_address(self)

    def leave(self) -> None:
        self._send(self.client.connection.goodbye())
        self.dead = True

    def pump(self) -> None:
        now, cpu = self.network.now, self.charge_cpu
        decodes = isinstance(self.client.match, StateSource)  # which is no logic
        began_s, budget_s = cpu() if cpu else 0.0, LOGIC_BUDGET_S * (self.runs_logic or decodes)

        def spent_s(frames: int) -> float:
            return cpu() - began_s if cpu else frames * self.tick_cost_s

        inbox, self._inbox = self._inbox, []
        self.busy_until = now + self.client.pump(now, inbox, self._send, spent_s, budget_s)
        self._alarm.set(self.busy_until if self.busy_until > now else self.client.due)

    def _wake(self) -> None:
        if self.dead or self.paced:
            return
        if self.network.now < self.busy_until:
            self._alarm.set(self.busy_until)
        else:
            self.pump()

    def _send(self, datagrams: list[bytes]) -> None:
        network = self.network
        for data in () if self.unplugged else datagrams:
            for at in network.transmit(self, True, data):
                network.at(at, partial(network.to_relay, data, self.address))


class VirtualNetwork(VirtualClock):
    """One relay and any number of client nodes, each behind a simulated link."""

    def __init__(
        self,
        seed: int = 0,
        home: Path | None = None,
        limits: Limits | None = None,
        referee: RefereeMode = RefereeMode.OFF,
        address: str = "",
        rules: Rules | None = None,
        workers: int = 1,
    ):
        """With a `home` the relay keeps journals there, and can be killed and started again."""
        super().__init__()
        self.random = random.Random(seed)
        self.nodes: dict[Address, ClientNode] = {}
        self.relay: Relay | None = None
        self.referee: VirtualReferee | None = None
        self.workers: list[VirtualWorker] = []
        self.relay_clock_jump_s = 0.0
        self.relay_private_key = random.Random(f"relay {seed}").randbytes(KEY_SIZE)
        self.taps: list[Callable[[bytes, Address, bool], None]] = []  # data, client, whether up
        self._home, self._address, self._limits = home, address, limits or Limits()
        self._referee_mode, self._worker_count = referee, workers
        self._rules = rules or load_rules()  # of the referee and the workers
        self.observers: list[Callable[[Transmission], None]] = []
        self._killed_sessions: dict[bytes, Session] = {}  # to which clients may still be sending
        self._store: JournalStore | None = None
        self._hosts = itertools.count(1)
        self._alarm = Alarm(self, self._serve)
        self.start_relay()

    def start_relay(self) -> None:
        self._store = JournalStore(self._home, DEFAULT_PORT, self._address) if self._home else None
        referee_client = RefereeClient(self._referee_mode)
        if referee_client.mode is not RefereeMode.OFF:
            self.referee = VirtualReferee(referee_client, self._rules, self._for_child)
        pool = WorkerPool(self._worker_count)
        self.workers = [VirtualWorker(it, self._rules, self._for_child) for it in pool.workers]
        deps, store = RelayDeps(self.random.randbytes, referee_client, workers=pool), self._store
        now = self.now + self.relay_clock_jump_s
        self.relay = Relay(now, deps, self._limits, self.relay_private_key)
        if store:
            store.recover(self.relay)
        self._alarm.set(self.now)

    def kill_relay(self) -> None:
        """Nothing is sent or saved. Its files are closed, as the system would close them."""
        if self._store:
            self._store.close()
        if self.relay:
            self._killed_sessions = self.relay.sessions
        self.relay = None
        for child in (self.referee, *self.workers):
            if child:
                child.kill()

    def join(
        self,
        request: JoinRequest,
        rules: Rules,
        link: str | Conditions = "lan",
        seat_id: bytes = b"",
        player: str = "",
        relay_key: bytes = b"",
    ) -> ClientNode:
        """Seat id and key follow from the name, so joining again is returning after a crash.

        `player` names another's key, for two clients on one machine. `relay_key` is to be pinned.
        """
        seat_id = seat_id or random.Random(f"{request.room} {request.name}").randbytes(16)
        join = join_message(request, rules, seat_id, self.random.randbytes(16))
        ours = credentials(request, private_key_of(player or request.name), relay_key)
        connection = Connection(
            join, ours, f"relay:{DEFAULT_PORT}", self.random.randbytes, self.now
        )
        client = Client(connection, rules)
        client.mods.accepts_any = request.accept_mod
        return ClientNode(self, request, client, PROFILES[link] if isinstance(link, str) else link)

    def new_address(self, node: ClientNode) -> Address:
        address = f"host-{next(self._hosts)}", 50000
        self.nodes[address] = node
        return address

    def body_of(self, data: bytes, client: Address, up: bool) -> bytes:
        """A tapped datagram as its receiver would decrypt it. Empty if nobody has its key yet."""
        if up:
            token = kind_and_token(data)[1]
            session = self.relay.sessions.get(token) if self.relay else None
            session = session or self._killed_sessions.get(token)
            codec = session.peer.codec if session else None
        else:
            codec = self.nodes[client].client.connection.codec if client in self.nodes else None
        if codec is None:
            return b""
        codec = copy.copy(codec)
        codec.newest = 0  # so that it counts as no replay
        return codec.open(data) or b""

    def transmit(self, node: ClientNode, up: bool, data: bytes) -> list[float]:
        """Put a datagram on a link. Returns when it arrives: never, once or twice."""
        arrivals = (node.up if up else node.down).arrivals(len(data), self.now)
        for observer in self.observers:
            body = self.body_of(data, node.address, up)
            observer(Transmission(node, up, data[0], body, len(data), arrivals))
        return arrivals

    def to_relay(self, data: bytes, sender: Address) -> None:
        for tap in self.taps:
            tap(data, sender, True)
        if self.relay:
            self.relay.advance(self.now + self.relay_clock_jump_s)
            self.relay.receive(data, sender)
            self._serve()

    def to_client(self, data: bytes, address: Address) -> None:
        for tap in self.taps:
            tap(data, address, False)
        if node := self.nodes.get(address):
            for at in self.transmit(node, False, data):
                self.at(at, partial(self._arrive, data, address))

    def _for_child(self, after_s: float, action: Callable[[], None]) -> None:
        self.at(self.now + after_s, action)
        self.at(self.now + after_s, self._serve)

    def _serve(self) -> None:
        if self.relay is None:
            return
        self.relay.advance(self.now + self.relay_clock_jump_s)
        writes, datagrams = self.relay.poll()
        if self._store:
            self._store.write(writes, self.relay)
        for data, address in datagrams:
            self.to_client(data, address)
        self._alarm.set(self.relay.due - self.relay_clock_jump_s)

    def _arrive(self, data: bytes, address: Address) -> None:
        if node := self.nodes.get(address):
            node.deliver(data)
