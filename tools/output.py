"""How commands and benchmarks show their progress and results."""

import importlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, TypeVar

import typer

from game.client.link_model import PROFILES, Conditions
from game.errors import LanestepError
from game.match_time import clock_text
from game.protocol.limits import SYNC_SCHEMES, SyncScheme
from game.version import MAX_LAG_COMPENSATION_MS

T = TypeVar("T")

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PlotFile = Annotated[Path | None, typer.Option(metavar="PNG", help="Draw the results too.")]
LagCompensation = Annotated[
    int,
    typer.Option(
        min=0,
        max=MAX_LAG_COMPENSATION_MS,
        metavar="MS",
        help="Aimed abilities hit enemies where the caster saw them, up to this long ago.",
    ),
]
OURS, OTHER = "#1f7fd1", "#e07b1f"


def profile_named(name: str) -> Conditions:
    if name not in PROFILES:
        raise typer.BadParameter(f"expected one of {', '.join(PROFILES)}", param_hint="--profile")
    return PROFILES[name]


def schemes_named(names: Sequence[str] | None) -> list[SyncScheme]:
    """Those of a repeatable `--sync`, or all without it."""
    known = {str(it): it for it in SYNC_SCHEMES}
    try:
        return [known[name.lower()] for name in names or known]
    except KeyError:
        message = f"expected one of {', '.join(known)}"
        raise typer.BadParameter(message, param_hint="--sync") from None


def needs(package: str) -> ModuleType:
    try:
        return importlib.import_module(package)
    except ImportError:
        hint = 'run it as `python run.py bench ...`, or pip install ".[bench]"'
        raise LanestepError(f"this benchmark needs the package {package}: {hint}") from None


def panels(count: int, share_y: bool = True) -> tuple[Any, Any]:
    """A figure with that many plots side by side."""
    figure = needs("matplotlib.figure").Figure(figsize=(3.2 * count, 3.2), layout="constrained")
    axes = figure.subplots(1, count, sharey=share_y, squeeze=False)[0]
    for plot in axes:
        plot.spines[["top", "right"]].set_visible(False)
        plot.grid(alpha=0.25)
    return figure, axes


def with_progress(items: Sequence[T], what: str) -> Iterable[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, what, console=console, transient=True, disable=not console.is_terminal)


def show(rows: Mapping[str, Mapping[str, Any]], heading: str, as_json: bool) -> None:
    """One JSON object, or the same as a table with a column for each row's name."""
    if as_json:
        print(json.dumps(rows))
        return
    from rich.console import Console
    from rich.table import Column, Table

    def cell(value: Any) -> str:
        return " / ".join(map(str, value.values())) if isinstance(value, dict) else str(value)

    table = Table(Column(heading), *(Column(name, justify="right") for name in rows), box=None)
    for key, first in next(iter(rows.values())).items():
        label = f"{key} {' / '.join(first)}" if isinstance(first, dict) else key
        table.add_row(label, *(cell(row.get(key, "")) for row in rows.values()))
    Console(width=200).print(table)


def outcome_text(tick: int, winner: int | None) -> str:
    result = "No winner" if winner is None else f"Team {winner} wins"
    return f"{result} at {clock_text(tick)} (tick {tick})"
