"""The real server under the load of full rooms, over loopback."""

import contextlib
import gc
import http.client
import json
import socket
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from time import perf_counter, sleep

from game.client.link_model import GRADED_PROFILES
from game.errors import LanestepError
from game.io import udp
from game.io.child_process import launch
from game.protocol.limits import SyncScheme
from game.protocol.wire import MAX_DATAGRAM
from server.io.loop import BATCH
from server.io.sockets import open_sockets
from server.io.status import counted_percentile
from tools.bench.support.client_load import ClientLoad
from tools.bench.support.handshake_flood import HandshakeFlood
from tools.output import profile_named
from tools.simnet.load_generator import LoadGenerator

ROOMS_PER_SOCKET = 50  # the relay goes by tokens, and fewer sockets leave the players more CPU
ROOMS_PER_S = 60  # are opened

Players = LoadGenerator | ClientLoad
Metrics = dict[str, float]


def players_for(profile: str, sync: SyncScheme) -> Players:
    link = profile_named(profile)
    synthetic = sync == "optimistic" and profile in GRADED_PROFILES
    return LoadGenerator(link) if synthetic else ClientLoad(link, sync)


class Load:
    """The players' sockets. It polls: on loopback, waking a selector is billed to the relay."""

    def __init__(self, port: int, metrics_port: int, players: Players) -> None:
        self.players = players
        self.datagrams, self.bytes = [0, 0], [0, 0]  # to the relay, and from it
        self.rooms = 0
        self._port, self._metrics_port = port, metrics_port
        self._sockets: list[tuple[socket.socket, Players | HandshakeFlood]] = []
        self._senders: list[Players | HandshakeFlood] = [players]

    def grow_to(self, rooms: int) -> None:
        """Returns once every player is in a match."""
        while self.rooms < rooms:
            self.add_room()
            self.run(1 / ROOMS_PER_S)
        if not any(self.run(0.5) or self.players.seated for _ in range(60)):
            raise LanestepError(f"this machine could not seat {rooms} rooms")
        gc.freeze()  # the players' own pauses would show as the relay's

    def add_room(self) -> None:
        if self.rooms % ROOMS_PER_SOCKET == 0:
            self._sockets.append((self._connect(), self.players))
        self.rooms += 1
        self.players.add_room(partial(self._send, self._sockets[-1][0]), perf_counter())

    def metrics(self) -> Metrics:
        self.run(1.1)  # they are refreshed each second
        with ThreadPoolExecutor(1) as reader:
            reading = reader.submit(read_metrics, self._metrics_port)
            self.run(15, until=reading.done)
            return reading.result()

    def count_lost_commands(self) -> int:
        """This ends the load."""
        players = self.players
        players.commanding = False
        for _ in range(50):
            if players.commands_sent > players.commands_applied:
                self.run(0.1)
        return players.commands_sent - players.commands_applied

    def _send(self, through: socket.socket, data: bytes) -> None:
        self.datagrams[0] += 1
        self.bytes[0] += through.send(data)

    @contextlib.contextmanager
    def flooding(self) -> Iterator[HandshakeFlood]:
        with self._connect() as opened:
            flood = HandshakeFlood(opened.send, perf_counter())
            self._sockets.append((opened, flood))
            self._senders.append(flood)
            yield flood
            del self._sockets[-1], self._senders[-1]

    def _connect(self) -> socket.socket:
        (opened,) = open_sockets("127.0.0.1", 0)
        opened.connect(("127.0.0.1", self._port))
        return opened

    def run(self, seconds: float, until: Callable[[], bool] = lambda: False) -> bool:
        end = perf_counter() + seconds
        while perf_counter() < end:
            if until():
                return True
            for opened, receiver in self._sockets:
                now, receive = perf_counter(), receiver.receive
                for data, _ in udp.drain(opened, BATCH, MAX_DATAGRAM):
                    self.datagrams[1] += 1
                    self.bytes[1] += len(data)
                    receive(data, now)
            for sender in self._senders:
                sender.act(perf_counter())
            sleep(0.001)
        return False

    def close(self) -> None:
        for opened, _ in self._sockets:
            opened.close()


@contextlib.contextmanager
def loaded_server(rooms: int, players: Players) -> Iterator[Load]:
    """The default server, but for its limits, and a load that has no rooms yet."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        metrics_port = probe.getsockname()[1]
    options = f"--bind 127.0.0.1 --port 0 --json --metrics {metrics_port}"
    limits = f"--max-rooms {rooms} --max-per-address 1000000"  # everyone comes from one address
    with (
        tempfile.TemporaryDirectory() as home,
        launch("server", *options.split(), *limits.split(), home=Path(home)) as server,
    ):
        try:
            if not (server.stdout and (line := server.stdout.readline())):
                raise LanestepError("the server did not start")
            with contextlib.closing(Load(json.loads(line)["port"], metrics_port, players)) as load:
                yield load
        finally:
            server.kill()


def read_metrics(port: int) -> Metrics:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as web:
        web.request("GET", "/metrics")
        lines = web.getresponse().read().decode().splitlines()
    samples = (line.removeprefix("lanestep_").split() for line in lines if line[:1] != "#")
    return {name: float(value) for name, value in samples}


def late_ms(before: Metrics, after: Metrics) -> dict[str, int]:
    """From the growth of the relay's own histogram. Each figure is its bucket's upper bound."""
    counts, below = {}, 0.0
    for name in after:
        if name.startswith("frame_late_seconds_bucket"):
            bound_s, within = min(float(name.split('"')[1]), 1.0), after[name] - before[name]
            counts[round(1000 * bound_s)], below = within - below, within
    return {f"p{p}": counted_percentile(counts, p) for p in (50, 99)}


def per_second(before: Metrics, after: Metrics, counter: str) -> float:
    seconds = after["clock_seconds"] - before["clock_seconds"]
    return (after[f"{counter}_total"] - before[f"{counter}_total"]) / seconds
