"""`lanestep bench feel`: what a player sees at 60 frames a second, in each prediction mode."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from game.client.link_model import GRADED_PROFILES
from game.presentation.prediction.modes import PredictMode
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, show, with_progress
from tools.scenarios.feel import measure
from tools.simnet.headless_viewer import FRAME_S, Step

_COLOURS = {
    PredictMode.PRESENTATION: OURS,
    PredictMode.OFF: OTHER,
    PredictMode.WARP: "#2e9e6b",
    PredictMode.ROLLBACK: "#8a56c2",
}


def feel(
    seconds: Annotated[int, typer.Option(min=10, help="Of play for each column.")] = 180,
    seed: int = 1,
    predict: Annotated[
        list[PredictMode] | None,
        typer.Option(case_sensitive=False, help="Repeatable.", show_default="presentation, off"),
    ] = None,
    buffer: Annotated[float | None, typer.Option(min=0, help="Fix the playout delay.")] = None,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Response to a click, corrections, frozen frames and playout delay on each link profile."""
    modes = dict.fromkeys(predict or (PredictMode.PRESENTATION, PredictMode.OFF))
    cases = list(itertools.product(GRADED_PROFILES, modes))
    results = {
        (profile, mode): measure(profile, mode, seconds, seed, buffer)
        for profile, mode in with_progress(cases, "Playing")
    }
    rows = {f"{profile} {mode}": result[0] for (profile, mode), result in results.items()}
    show(rows, "at 60 fps", as_json)
    if plot:
        _plot({case: result[1] for case, result in results.items()}, plot)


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
