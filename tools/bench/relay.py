"""`lanestep bench relay`: the real server under the load of full rooms, over loopback."""

import contextlib
import gc
import http.client
import json
import socket
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import perf_counter, sleep
from typing import Annotated, Any

import typer

from game.errors import LanestepError
from game.io import udp
from game.io.child_process import launch
from game.protocol.wire import MAX_DATAGRAM
from game.version import SEATS
from server.io.loop import BATCH
from server.io.sockets import allow_many_files, open_sockets
from server.io.status import counted_percentile
from tools.bench.support.bare_loop import bare_loop_cores
from tools.bench.support.handshake_flood import HandshakeFlood
from tools.bench.support.late_relay import measure_late
from tools.bench.support.load_generator import LoadGenerator
from tools.output import AsJson, show, with_progress

ROOMS_PER_SOCKET = 50  # the relay goes by tokens, and fewer sockets leave the players more CPU
ROOMS_PER_S = 60  # are opened
REJOINERS = 50
FLOOD_S = 3.0


class Load:
    """The players' sockets. It polls: on loopback, waking a selector is billed to the relay."""

    def __init__(self, port: int) -> None:
        self.players = LoadGenerator()
        self._port = port
        self._sockets: list[tuple[socket.socket, LoadGenerator | HandshakeFlood]] = []
        self._senders: list[LoadGenerator | HandshakeFlood] = [self.players]

    def add_room(self) -> None:
        if len(self.players.rooms) % ROOMS_PER_SOCKET == 0:
            self._sockets.append((self._connect(), self.players))
        self.players.add_room(self._sockets[-1][0].send, perf_counter())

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
    options = f"--bind 127.0.0.1 --port 0 --json --referee off --metrics {metrics_port}"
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


def measure(rooms: int, seconds: float) -> dict[str, Any]:
    with (
        real_server(rooms) as (port, metrics_port),
        contextlib.closing(Load(port)) as load,
        ThreadPoolExecutor(1) as reader,
    ):

        def metrics() -> dict[str, float]:
            load.run(1.1)  # they are refreshed each second
            reading: Future[dict[str, float]] = reader.submit(read_metrics, metrics_port)
            load.run(15, until=reading.done)
            return reading.result()

        players = load.players
        for _ in range(rooms):
            load.add_room()
            load.run(1 / ROOMS_PER_S)
        if not any(load.run(0.5) or players.seated for _ in range(60)):
            raise LanestepError(f"this machine could not seat {rooms} rooms")
        gc.freeze()  # the players' own pauses would show as the relay's
        first = metrics()
        players.late_ms.clear()
        load.run(seconds)
        steady, arrival_late_ms = metrics(), counted_percentile(players.late_ms, 99)
        for number in range(min(REJOINERS, rooms * SEATS // 2)):
            players.rooms[number % rooms].players[number // rooms].connect()
        rejoined = any(load.run(0.2) or players.seated for _ in range(100))
        last, began = metrics(), perf_counter()
        with load.flooding() as flood:
            load.run(min(seconds, FLOOD_S))
            flooded, handshakes_per_s = metrics(), flood.answered / (perf_counter() - began)
        players.commanding = False
        load.run(2)
    if not rejoined:
        raise LanestepError("some players never got back in")
    grown = {name: steady[name] - first[name] for name in steady}
    in_per_s, out_per_s, cores = (
        grown[f"{name}_total"] / grown["clock_seconds"]
        for name in ("datagrams_in", "datagrams_out", "cpu_seconds")
    )
    bare_cores = bare_loop_cores(in_per_s, out_per_s, min(seconds, 5))
    return {
        "rooms": rooms,
        "players": round(steady["connections"]),
        "cpu_cores": round(cores, 3),
        "bare_loop_cores": round(bare_cores, 3),
        "cpu_ratio": round(cores / bare_cores, 1),
        "datagrams_per_s": {"in": round(in_per_s), "out": round(out_per_s)},
        "late_ms": late_ms(first, steady),
        "late_ms_while_50_rejoin": late_ms(steady, last),
        "late_ms_in_handshake_flood": late_ms(last, flooded),
        "flood_answered_per_s": round(handshakes_per_s),
        "late_at_players_ms": {"p99": arrival_late_ms},
        "commands": players.commands_sent,
        "commands_lost": players.commands_sent - players.commands_applied,
    }


def relay(
    rooms: Annotated[
        list[int] | None, typer.Option(min=1, max=2000, help="Repeatable; 5, 50 and 500 without.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=1, max=600, help="Of steady load each.")] = 35,
    memory: Annotated[
        bool, typer.Option("--memory", help="Memory and a restart at minute 20 instead. Slow.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """CPU and punctuality of the real server, with journals, beside a bare socket loop."""
    sizes = sorted(rooms or (5, 50, 500))
    if memory:
        figures = measure_late(sizes[-1], 20)
        print(json.dumps(figures) if as_json else ", ".join(f"{k} {v}" for k, v in figures.items()))
        return
    allow_many_files()
    runs = [measure(size, seconds) for size in with_progress(sizes, "Loading the relay")]
    if as_json:
        print(json.dumps(runs[-1] | {"runs": runs}))
    else:
        show({f"{run['rooms']} rooms": run for run in runs}, "", as_json=False)
