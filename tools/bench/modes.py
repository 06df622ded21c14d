"""`lanestep bench modes`: the same busy match under each sync scheme, and what each one costs."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from game.client.link_model import FAULT_PROFILES, GRADED_PROFILES
from game.protocol.limits import SYNC_SCHEMES, SyncScheme
from game.version import SEATS
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, show, with_progress
from tools.scenarios import one_bad_link
from tools.scenarios.busy_match import measure
from tools.simnet import lookahead_cheat

ONE_AWFUL = "one awful"
ROOMS = {name: [name] * SEATS for name in GRADED_PROFILES} | {
    ONE_AWFUL: ["lan"] * (SEATS - 1) + ["awful"]
}
CHEATS: list[tuple[SyncScheme, int]] = [
    ("strict", 0),
    ("committed", 0),
    *(("pipelined", reaction) for reaction in range(4)),
]
_COLOURS = OURS, OTHER, "#b8384e", "#2e9e6b", "#7a5cc2"


def modes(
    seconds: Annotated[int, typer.Option(min=3, help="Of play for each column.")] = 30,
    clicks: Annotated[int, typer.Option(min=1, help="Timed under each prediction.")] = 5,
    seed: int = 1,
    faults: Annotated[
        bool,
        typer.Option(
            "--faults", help=f"Instead, put one player on each of: {', '.join(FAULT_PROFILES)}."
        ),
    ] = False,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Tick rate, stalls, latency, traffic and CPU under each sync scheme, and a cheat's gain."""
    if faults:
        if plot:
            raise typer.BadParameter("there is no plot of --faults", param_hint="--plot")
        _show_faults(seconds, seed, as_json)
        return
    rooms: dict[str, dict[str, Any]] = {room: {} for room in ROOMS}
    cases = list(itertools.product(ROOMS, SYNC_SCHEMES))
    for room, sync in with_progress(cases, "Playing"):
        rooms[room][sync] = measure(sync, ROOMS[room], seconds, clicks, seed)
    cheats = {
        f"{sync} {turns}": lookahead_cheat.measure(sync, "mobile", turns, seconds, seed)._asdict()
        for sync, turns in with_progress(CHEATS, "Cheating")
    }
    _show_tables(rooms | {"cheat" if as_json else "a cheat, by turns to react": cheats}, as_json)
    if plot:
        _plot(rooms, plot)


def _show_faults(seconds: int, seed: int, as_json: bool) -> None:
    rooms: dict[str, dict[str, Any]] = {name: {} for name in FAULT_PROFILES}
    cases = list(itertools.product(FAULT_PROFILES.items(), SYNC_SCHEMES))
    for (name, link), sync in with_progress(cases, "Playing"):
        rooms[name][sync] = one_bad_link.measure(sync, link, link, seconds, seed)._asdict()
    _show_tables(rooms, as_json)


def _show_tables(tables: dict[str, dict[str, Any]], as_json: bool) -> None:
    if as_json:
        show(tables, "", as_json)
        return
    for title, rows in tables.items():
        show(rows, title, as_json)
        print()


def _plot(rooms: dict[str, dict[str, Any]], path: Path) -> None:
    readings: dict[str, Callable[[dict[str, Any]], float]] = {
        "ticks a second": lambda row: row["tick_hz"],
        "% of the time stalled": lambda row: row["stalled_percent"],
        "command to frame, median ms": lambda row: row["latency_ms"]["p50"],
        "kB/s to each client": lambda row: row["down_kb_s"],
    }
    figure, axes = panels(len(readings), share_y=False)
    for plot, (title, read) in zip(axes, readings.items(), strict=True):
        for rank, (sync, colour) in enumerate(zip(SYNC_SCHEMES, _COLOURS, strict=True)):
            places = [room + (rank - 2) / 6 for room in range(len(rooms))]
            heights = [read(rows[sync]) for rows in rooms.values()]
            plot.bar(places, heights, 1 / 6, color=colour, label=sync, zorder=2)
        plot.set_xticks(range(len(rooms)), [room.replace(" ", "\n") for room in rooms])
        plot.set(title=title)
    legend = axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=len(_COLOURS), frameon=False)
    figure.savefig(path, dpi=90)
