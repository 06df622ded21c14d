"""`lanestep bench relay`: the real server under the load of full rooms, over loopback."""

import json
from time import perf_counter
from typing import Annotated, Any

import typer

from game.errors import LanestepError
from game.protocol.limits import SyncScheme
from server.admission import Limits
from server.io.sockets import allow_many_files
from server.io.status import counted_percentile
from tools.bench.support.bare_loop import Traffic, bare_loop_cores
from tools.bench.support.late_relay import measure_late
from tools.bench.support.relay_load import (
    Load,
    Metrics,
    Players,
    late_ms,
    loaded_server,
    per_second,
    players_for,
)
from tools.output import AsJson, profile_named, show, with_progress
from tools.simnet.load_generator import LoadGenerator

REJOINERS = 50
FLOOD_S = 3.0
# Rooms without `--rooms`. The last of each is about what one core can generate.
CLEAN_ROOMS, LOSSY_ROOMS, REAL_CLIENT_ROOMS = (5, 50, 200), (90,), (4,)


def measure(rooms: int, seconds: float, players: Players) -> dict[str, Any]:
    with loaded_server(rooms, players) as load:
        load.grow_to(rooms)
        first = load.metrics()
        load.datagrams, load.bytes = [0, 0], [0, 0]
        if isinstance(players, LoadGenerator):
            players.late_ms.clear()
        load.run(seconds)
        steady, disturbed = load.metrics(), {}
        in_size, out_size = (size // n for size, n in zip(load.bytes, load.datagrams, strict=True))
        if isinstance(players, LoadGenerator):
            disturbed = _disturb(load, players, steady, min(seconds, FLOOD_S))
        lost = load.count_lost_commands()
    in_per_s, out_per_s, cores = (
        per_second(first, steady, name) for name in ("datagrams_in", "datagrams_out", "cpu_seconds")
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
        "commands_lost": lost,
    }


def _disturb(load: Load, players: LoadGenerator, steady: Metrics, flood_s: float) -> dict[str, Any]:
    """Lateness while many players rejoin at once, and then in a flood of handshakes."""
    arrival_late_ms = counted_percentile(players.late_ms, 99)
    players.restart_players(REJOINERS)
    if not any(load.run(0.2) or players.seated for _ in range(100)):
        raise LanestepError("some players never got back in")
    rejoined, began = load.metrics(), perf_counter()
    with load.flooding() as flood:
        load.run(flood_s)
        flooded, handshakes_per_s = load.metrics(), flood.answered / (perf_counter() - began)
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
    synthetic = isinstance(players_for(profile, sync), LoadGenerator)
    usual = (LOSSY_ROOMS if link.loss_percent else CLEAN_ROOMS) if synthetic else REAL_CLIENT_ROOMS
    sizes = sorted(rooms or usual)
    if memory:
        figures = measure_late(max(rooms or [Limits.max_rooms]), 20)
        print(json.dumps(figures) if as_json else ", ".join(f"{k} {v}" for k, v in figures.items()))
        return
    allow_many_files()
    runs = [
        measure(size, seconds, players_for(profile, sync))
        for size in with_progress(sizes, "Loading the relay")
    ]
    if as_json:
        print(json.dumps(runs[-1] | {"runs": runs}))
    else:
        show({f"{run['rooms']} rooms": run for run in runs}, "", as_json=False)
