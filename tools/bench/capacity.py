"""`lanestep bench capacity`: players per core of the relay, for each link and sync scheme."""

import itertools
from time import perf_counter, process_time
from typing import Annotated, Any

import typer

from game.client.link_model import GRADED_PROFILES
from server.admission import Limits
from server.io.sockets import allow_many_files
from server.simulation.pool import ROOMS_PER_WORKER
from tools.bench.support.relay_load import (
    Load,
    Players,
    late_ms,
    loaded_server,
    per_second,
    players_for,
)
from tools.output import AsJson, schemes_named, show, with_progress
from tools.simnet.load_generator import LoadGenerator

GENERATOR_CORES = 0.8  # with more, the players would fall behind and send less than they should
FIRST_SYNTHETIC_ROOMS, FIRST_REAL_ROOMS = 40, 3
GROWTH_STEPS = 2  # the first falls short, since part of the generator's cost is fixed


def measure(players: Players, most_rooms: int, seconds: float) -> dict[str, Any]:
    """At the largest load that one core can generate."""
    synthetic = isinstance(players, LoadGenerator)
    with loaded_server(most_rooms, players) as load:
        load.grow_to(min(FIRST_SYNTHETIC_ROOMS if synthetic else FIRST_REAL_ROOMS, most_rooms))
        for _ in range(GROWTH_STEPS):
            rooms = int(load.rooms * GENERATOR_CORES / _generator_cores(load, 1))
            load.grow_to(min(rooms, most_rooms))
        first = load.metrics()
        generator_cores = _generator_cores(load, seconds)
        steady = load.metrics()
        lost = load.count_lost_commands()
    connections, cores = steady["connections"], per_second(first, steady, "cpu_seconds")
    return {
        "players_per_core": round(connections / cores),
        "players": round(connections),
        "cpu_cores": round(cores, 3),
        "generator_cores": round(generator_cores, 2),
        "late_ms": late_ms(first, steady),
        "commands_lost": lost,
    }


def _generator_cores(load: Load, seconds: float) -> float:
    began, began_cpu = perf_counter(), process_time()
    load.run(seconds)
    return (process_time() - began_cpu) / (perf_counter() - began)


def capacity(
    profile: Annotated[
        list[str] | None, typer.Option(help="Repeatable; lan, wifi, mobile and awful without.")
    ] = None,
    sync: Annotated[list[str] | None, typer.Option(help="Repeatable; all without.")] = None,
    seconds: Annotated[int, typer.Option(min=1, max=600, help="Of steady load each.")] = 4,
    max_rooms: Annotated[int, typer.Option(min=1, max=2000)] = Limits.max_rooms,
    as_json: AsJson = False,
) -> None:
    """Players per core of the default server, at the largest load that this machine generates."""
    schemes = list(dict.fromkeys(schemes_named(sync)))
    cases = list(itertools.product(schemes, profile or GRADED_PROFILES))
    for scheme, name in cases:
        players_for(name, scheme)  # a wrong name fails now, and not after minutes
    allow_many_files()
    tables: dict[str, dict[str, Any]] = {scheme: {} for scheme in schemes}
    for scheme, name in with_progress(cases, "Loading the relay"):
        most_rooms = min(max_rooms, ROOMS_PER_WORKER) if scheme == "state" else max_rooms
        tables[scheme][name] = measure(players_for(name, scheme), most_rooms, seconds)
    if as_json:
        show(tables, "", as_json)
    else:
        for heading, table in tables.items():
            show(table, heading, as_json)
