"""`lanestep bench relay`: the real server under the load of full rooms, over loopback."""

import contextlib
import gc
import http.client
import json
import socket
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from time import perf_counter, sleep
from typing import Annotated, Any

import typer

from game.client.link_model import GRADED_PROFILES
from game.errors import LanestepError
from game.io import udp
from game.io.child_process import launch
from game.protocol.limits import SyncScheme
from game.protocol.wire import MAX_DATAGRAM
from server.admission import Limits
from server.io.loop import BATCH
from server.io.sockets import allow_many_files, open_sockets
from server.io.status import counted_percentile
from tools.bench.support.bare_loop import Traffic, bare_loop_cores
from tools.bench.support.client_load import ClientLoad
from tools.bench.support.handshake_flood import HandshakeFlood
from tools.bench.support.late_relay import measure_late
from tools.bench.support.load_generator import LoadGenerator
from tools.output import AsJson, profile_named, show, with_progress

ROOMS_PER_SOCKET = 50  # the relay goes by tokens, and fewer sockets leave the players more CPU
ROOMS_PER_S = 60  # are opened
REJOINERS = 50
FLOOD_S = 3.0
# Rooms without `--rooms`. The last of each is about what one core can generate.
CLEAN_ROOMS, LOSSY_ROOMS, REAL_CLIENT_ROOMS = (5, 50, 200), (90,), (4,)

Players = LoadGenerator | ClientLoad


class Load:
    """The players' sockets. It polls: on loopback, waking a selector is billed to the relay."""

    def __init__(self, port: int, players: Players) -> None:
        self.players = players
        self.datagrams, self.bytes = [0, 0], [0, 0]  # to the relay, and from it
        self._port, self._rooms = port, 0
        self._sockets: list[tuple[socket.socket, Players | HandshakeFlood]] = []
        self._senders: list[Players | HandshakeFlood] = [players]

    def add_room(self) -> None:
        if self._rooms % ROOMS_PER_SOCKET == 0:
            self._sockets.append((self._connect(), self.players))
        self._rooms += 1
        self.players.add_room(partial(self._send, self._sockets[-1][0]), perf_counter())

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
def real_server(rooms: int) -> Iterator[tuple[int, int]]:
    """Its port, and the port of its metrics."""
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
            yield json.loads(line)["port"], metrics_port
        finally:
            server.kill()


def read_metrics(port: int) -> dict[str, float]:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as web:
        web.request("GET", "/metrics")
        lines = web.getresponse().read().decode().splitlines()
    samples = (line.removeprefix("lanestep_").split() for line in lines if line[:1] != "#")
    return {name: float(value) for name, value in samples}


def late_ms(before: dict[str, float], after: dict[str, float]) -> dict[str, int]:
    """From the growth of the relay's own histogram. Each figure is its bucket's upper bound."""
    counts, below = {}, 0.0
    for name in after:
        if name.startswith("frame_late_seconds_bucket"):
            bound_s, within = min(float(name.split('"')[1]), 1.0), after[name] - before[name]
            counts[round(1000 * bound_s)], below = within - below, within
    return {f"p{p}": counted_percentile(counts, p) for p in (50, 99)}


def measure(rooms: int, seconds: float, players: Players) -> dict[str, Any]:
    with (
        real_server(rooms) as (port, metrics_port),
        contextlib.closing(Load(port, players)) as load,
        ThreadPoolExecutor(1) as reader,
    ):

        def metrics() -> dict[str, float]:
            load.run(1.1)  # they are refreshed each second
            reading: Future[dict[str, float]] = reader.submit(read_metrics, metrics_port)
            load.run(15, until=reading.done)
            return reading.result()

        for _ in range(rooms):
            load.add_room()
            load.run(1 / ROOMS_PER_S)
        if not any(load.run(0.5) or players.seated for _ in range(60)):
            raise LanestepError(f"this machine could not seat {rooms} rooms")
        gc.freeze()  # the players' own pauses would show as the relay's
        first = metrics()
        load.datagrams, load.bytes = [0, 0], [0, 0]
        if isinstance(players, LoadGenerator):
            players.late_ms.clear()
        load.run(seconds)
        steady, disturbed = metrics(), {}
        in_size, out_size = (size // n for size, n in zip(load.bytes, load.datagrams, strict=True))
        if isinstance(players, LoadGenerator):
            disturbed = _disturb(load, players, metrics, steady, min(seconds, FLOOD_S))
        players.commanding = False
        load.run(2)
    grown = {name: steady[name] - first[name] for name in steady}
    in_per_s, out_per_s, cores = (
        grown[f"{name}_total"] / grown["clock_seconds"]
        for name in ("datagrams_in", "datagrams_out", "cpu_seconds")
    )
    connections = round(steady["connections"])
    traffic = Traffic(connections, in_per_s, out_per_s, in_size, out_size)
    bare_cores = bare_loop_cores(traffic, min(seconds, 10))
    return {
        "rooms": rooms,
        "players": connections,
        "cpu_cores": round(cores, 3),
        "players_per_core": round(connections / cores),
        "bare_cpu_cores": round(bare_cores, 3),
        "cpu_ratio": round(cores / bare_cores, 2),
        "datagrams_per_s": {"in": round(in_per_s), "out": round(out_per_s)},
        "late_ms": late_ms(first, steady),
        **disturbed,
        "commands": players.commands_sent,
        "commands_lost": players.commands_sent - players.commands_applied,
    }


def _disturb(
    load: Load,
    players: LoadGenerator,
    metrics: Callable[[], dict[str, float]],
    steady: dict[str, float],
    flood_s: float,
) -> dict[str, Any]:
    """Lateness while many players rejoin at once, and then in a flood of handshakes."""
    arrival_late_ms = counted_percentile(players.late_ms, 99)
    players.restart_players(REJOINERS)
    if not any(load.run(0.2) or players.seated for _ in range(100)):
        raise LanestepError("some players never got back in")
    rejoined, began = metrics(), perf_counter()
    with load.flooding() as flood:
        load.run(flood_s)
        flooded, handshakes_per_s = metrics(), flood.answered / (perf_counter() - began)
    return {
        "late_ms_while_50_rejoin": late_ms(steady, rejoined),
        "late_ms_in_handshake_flood": late_ms(rejoined, flooded),
        "flood_answered_per_s": round(handshakes_per_s),
        "late_at_players_ms": {"p99": arrival_late_ms},
    }


def relay(
    rooms: Annotated[
        list[int] | None,
        typer.Option(min=1, max=2000, help="Repeatable."),
    ] = None,
    profile: Annotated[str, typer.Option(help="The link of every player.")] = "lan",
    sync: Annotated[SyncScheme, typer.Option(case_sensitive=False)] = "optimistic",
    seconds: Annotated[int, typer.Option(min=1, max=600, help="Of steady load each.")] = 35,
    memory: Annotated[
        bool, typer.Option("--memory", help="Memory and a restart at minute 20 instead. Slow.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """CPU and punctuality of the default server, beside a loop that only moves and seals."""
    link = profile_named(profile)
    synthetic = sync == "optimistic" and profile in GRADED_PROFILES
    usual = (LOSSY_ROOMS if link.loss_percent else CLEAN_ROOMS) if synthetic else REAL_CLIENT_ROOMS
    sizes = sorted(rooms or usual)
    if memory:
        figures = measure_late(max(rooms or [Limits.max_rooms]), 20)
        print(json.dumps(figures) if as_json else ", ".join(f"{k} {v}" for k, v in figures.items()))
        return
    allow_many_files()
    runs = [
        measure(size, seconds, LoadGenerator(link) if synthetic else ClientLoad(link, sync))
        for size in with_progress(sizes, "Loading the relay")
    ]
    if as_json:
        print(json.dumps(runs[-1] | {"runs": runs}))
    else:
        show({f"{run['rooms']} rooms": run for run in runs}, "", as_json=False)
