"""`lanestep bench feel`: what a player sees at 60 frames a second, in each prediction mode."""

import itertools
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from game.client.link_model import GRADED_PROFILES
from game.presentation.prediction.modes import PredictMode
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, show, with_progress
from tools.scenarios.crowd_feel import measure_fight, measure_lane
from tools.scenarios.feel import measure
from tools.simnet.headless_viewer import FRAME_S, Step

_COLOURS = {
    PredictMode.PRESENTATION: OURS,
    PredictMode.OFF: OTHER,
    PredictMode.WARP: "#2e9e6b",
    PredictMode.ROLLBACK: "#8a56c2",
    PredictMode.TRAILING: "#c2456b",
}


class Place(StrEnum):
    """Where the hero runs."""

    FOUNTAIN = "fountain"
    LANE = "lane"
    FIGHT = "fight"


_DEFAULT_MODES = {
    Place.FOUNTAIN: (PredictMode.PRESENTATION, PredictMode.OFF),
    Place.LANE: (PredictMode.PRESENTATION,),
    Place.FIGHT: (PredictMode.PRESENTATION, PredictMode.ROLLBACK, PredictMode.TRAILING),
}


def feel(
    seconds: Annotated[
        int, typer.Option(min=10, help="Of play for each column; half as many in a fight.")
    ] = 180,
    seed: int = 1,
    predict: Annotated[
        list[PredictMode] | None,
        typer.Option(case_sensitive=False, help="Repeatable.", show_default="some for each place"),
    ] = None,
    place: Annotated[
        list[Place] | None,
        typer.Option(case_sensitive=False, help="Repeatable.", show_default="all"),
    ] = None,
    buffer: Annotated[float | None, typer.Option(min=0, help="Fix the playout delay.")] = None,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Response to a click, errors and the cost of prediction, on each link profile."""
    places = dict.fromkeys(place or Place)
    if plot and Place.FOUNTAIN not in places:
        raise typer.BadParameter("the plot is of runs by the fountain", param_hint="--place")
    cases = [
        (where, profile, mode)
        for where, profile in itertools.product(places, GRADED_PROFILES)
        for mode in dict.fromkeys(predict or _DEFAULT_MODES[where])
    ]
    tables: dict[Place, dict[str, dict[str, Any]]] = {where: {} for where in places}
    runs = {}
    for where, profile, mode in with_progress(cases, "Playing"):
        if where is Place.FOUNTAIN:
            figures, runs[profile, mode] = measure(profile, mode, seconds, seed, buffer)
        elif where is Place.LANE:
            figures = measure_lane(profile, mode, seconds, seed, buffer)
        else:
            figures = measure_fight(profile, mode, seconds / 2, seed, buffer)
        tables[where][f"{profile} {mode}"] = figures
    _show(tables, as_json)
    if plot:
        _plot(runs, plot)


def _show(tables: dict[Place, dict[str, dict[str, Any]]], as_json: bool) -> None:
    if as_json:
        rows = {
            name if where is Place.FOUNTAIN else f"{name} in a {where}": figures
            for where, table in tables.items()
            for name, figures in table.items()
        }
        show(rows, "", as_json)
        return
    for where, table in tables.items():
        show({name.replace(" ", "\n"): it for name, it in table.items()}, where, as_json)


def _plot(runs: dict[tuple[str, PredictMode], list[Step]], path: Path) -> None:
    figure, axes = panels(len(GRADED_PROFILES))
    for plot, profile in zip(axes, GRADED_PROFILES, strict=True):
        for predict in (mode for link, mode in runs if link == profile):
            speeds = [0, *(step.forward for step in runs[profile, predict][:36])]
            times_ms = [1000 * FRAME_S * frame for frame in range(len(speeds))]
            plot.plot(times_ms, speeds, _COLOURS[predict], label=f"--predict {predict}")
        plot.set(title=profile, xlabel="ms after a click")
    axes[0].set_ylabel("drawn speed / true speed")
    axes[0].legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=90)
