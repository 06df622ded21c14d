"""`lanestep server`."""

import contextlib
import gc
import json
import logging
import os
import secrets
import signal
import sys
from pathlib import Path
from time import perf_counter
from typing import Annotated

import msgspec
import typer

from game.io.home import home_folder
from game.io.key_file import KeyFile
from game.protocol.limits import SyncScheme
from game.protocol.replay_fork import ReplayFork
from game.protocol.wire import DEFAULT_PORT
from server.admission import Limits
from server.io.console import operator_console
from server.io.journal_store import JournalStore
from server.io.loop import ServerLoop
from server.io.sockets import allow_many_files, joinable_addresses, open_sockets
from server.io.supervisor import REFEREE, WORKER, Supervisor, check_rules
from server.referee.client import RefereeClient, RefereeMode
from server.relay import Relay
from server.room.room import RelayDeps
from server.simulation.pool import ROOMS_PER_WORKER, WorkerPool

log = logging.getLogger(__name__)


def server(
    bind: Annotated[str, typer.Option(metavar="ADDR", help="Listen on this address only.")] = "",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="UDP. 0 takes any free one.")
    ] = DEFAULT_PORT,
    sync: Annotated[
        SyncScheme,
        typer.Option(case_sensitive=False, help="The scheme that a new room starts with."),
    ] = "optimistic",
    max_rooms: Annotated[
        int, typer.Option(min=1, help="Refuse rooms beyond this many.")
    ] = Limits.max_rooms,
    max_per_address: Annotated[
        int, typer.Option(min=1, help="The most connections, and rooms, from one IP address.")
    ] = Limits.max_per_address,
    referee: Annotated[
        RefereeMode,
        typer.Option(
            case_sensitive=False,
            help="on settles desyncs and checks results; live runs every tick too.",
        ),
    ] = RefereeMode.ON,
    workers: Annotated[
        int | None,
        typer.Option(
            min=0, max=256, help="Processes for state sync. By default all cores but one."
        ),
    ] = None,
    rooms_per_worker: Annotated[
        int, typer.Option(min=1, help="Refuse state sync to rooms beyond this many.")
    ] = ROOMS_PER_WORKER,
    rules: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="For the referee and the workers, in rooms with no mod."
        ),
    ] = None,
    metrics: Annotated[
        str,
        typer.Option(
            metavar="[ADDR:]PORT", help="Serve Prometheus metrics; a bare port is on loopback."
        ),
    ] = "",
    fork: Annotated[bool, typer.Option(hidden=True)] = False,  # a `ReplayFork` on standard input
    exit_when_empty: Annotated[
        bool, typer.Option("--exit-when-empty", help="Stop once everyone has left.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the addresses as JSON.")] = False,
) -> None:
    """Run a relay, and print the addresses to join it at."""
    if workers == 0 and sync == "state":
        raise typer.BadParameter("--sync state needs at least one", param_hint="--workers")
    if rules:
        check_rules(rules)
    allow_many_files()
    gc.freeze()  # the code, which would be most of each full collection
    sockets = open_sockets(bind, port)
    # Nobody could find a throwaway relay on a random port again, so it keeps no journal.
    throwaway = exit_when_empty and port == 0
    address, port = sockets[0].getsockname()[:2]
    journals = home_folder() / "journals"
    if referee is RefereeMode.ON and throwaway and bind == "127.0.0.1":
        referee = RefereeMode.OFF  # one player against bots has nobody to disagree with
    referee_client = RefereeClient(referee)
    pool = WorkerPool(_spare_cores() if workers is None else workers, rooms_per_worker)

    with operator_console() as show, contextlib.ExitStack() as cleanup:
        store = None if throwaway else JournalStore(journals, port, address if bind.strip() else "")
        deps = RelayDeps(secrets.token_bytes, referee_client, sync, pool)
        limits = Limits(max_rooms, max_per_address)
        key_file = KeyFile("relay")
        relay = Relay(perf_counter(), deps, limits, key_file.private_key)
        if store:
            store.recover(relay)
        if fork:
            relay.fork(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=ReplayFork))
        children = [Supervisor(WORKER, worker, rules) for worker in pool.workers]
        for worker, child in zip(pool.workers, children, strict=True):
            worker.kill = child.kill
        if referee is not RefereeMode.OFF:
            children.append(Supervisor(REFEREE, referee_client, rules))
        for child in children:
            cleanup.callback(child.stop)
        loop = ServerLoop(relay, sockets, store, children, pool, key_file)
        if metrics:
            from server.io.metrics import serve_metrics

            log.info("metrics at http://%s/metrics", serve_metrics(metrics, lambda: loop.status))
        for request in (signal.SIGINT, signal.SIGTERM):
            signal.signal(request, loop.stop)
        _print_addresses(port, joinable_addresses(sockets), as_json)
        show(lambda: loop.status)
        gc.set_threshold(5000)  # a batch of datagrams is many objects, and no garbage
        loop.run(exit_when_empty)
        log.info("stopped; its rooms go on when a relay starts on this port again")


def _spare_cores() -> int:
    """All but the relay's, of those that this process may use."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(cores - 1, 1)


def _print_addresses(port: int, addresses: list[str], as_json: bool) -> None:
    commands = "".join(f"\n  lanestep join {address}" for address in addresses)
    for_people = f"Lanestep relay. Join with:{commands}"
    print(json.dumps({"port": port, "addresses": addresses}) if as_json else for_people, flush=True)
