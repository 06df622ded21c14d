"""The proxy as a state machine: each client gets a link of its own in each direction."""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.client.link_model import Conditions, SimulatedLink
from game.protocol.address import Address

MAX_CLIENTS = 200  # each needs a socket, and macOS allows a process 256 by default
MAX_WAITING = 100_000
FORGET_S = 120.0


@dataclass(slots=True)
class Traffic:
    """Totals of one direction."""

    datagrams: int = 0
    size: int = 0
    dropped: int = 0

    def __str__(self) -> str:
        lost = self.dropped / self.datagrams if self.datagrams else 0
        return f"{self.datagrams} datagrams, {self.size / 1000:.0f} kB, {lost:.1%} dropped"


@dataclass(slots=True)
class _Links:
    up: SimulatedLink
    down: SimulatedLink
    active_at: float


class DelayedDatagram(NamedTuple):
    """A datagram that waits for its time of delivery."""

    at: float
    order: int
    client: Address
    up: bool
    data: bytes


class Proxy:
    """Times are seconds since the proxy started, which is what outages are measured from."""

    def __init__(self, up: Conditions, down: Conditions, seed: int) -> None:
        self.clients: dict[Address, _Links] = {}
        self.up, self.down = Traffic(), Traffic()
        self._conditions = up, down
        self._seeds = (f"{seed} {number}" for number in itertools.count())
        self._waiting: list[DelayedDatagram] = []
        self._order = itertools.count()

    @property
    def due(self) -> float:
        return self._waiting[0].at if self._waiting else float("inf")

    def receive(self, client: Address, up: bool, data: bytes, now: float) -> None:
        if up and client not in self.clients and len(self.clients) < MAX_CLIENTS:
            to_relay, back = (SimulatedLink(way, next(self._seeds)) for way in self._conditions)
            self.clients[client] = _Links(to_relay, back, now)
        arrivals: list[float] = []
        if (link := self.clients.get(client)) and len(self._waiting) < MAX_WAITING:
            link.active_at = now
            arrivals = (link.up if up else link.down).arrivals(len(data), now)
        for at in arrivals:
            heapq.heappush(self._waiting, DelayedDatagram(at, next(self._order), client, up, data))
        traffic = self.up if up else self.down
        traffic.datagrams += 1
        traffic.size += len(data)
        traffic.dropped += not arrivals

    def deliveries(self, now: float) -> Iterator[DelayedDatagram]:
        while self.due <= now:
            yield heapq.heappop(self._waiting)

    def forget_idle(self, now: float) -> list[Address]:
        idle = [at for at, link in self.clients.items() if now - link.active_at > FORGET_S]
        for address in idle:
            del self.clients[address]
        return idle

    def __str__(self) -> str:
        return f"{len(self.clients)} clients | up {self.up} | down {self.down}"
