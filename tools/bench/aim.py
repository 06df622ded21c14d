"""`lanestep bench aim`: what lag compensation gives the aimer, and what it costs the dodger."""

import itertools
import json
from pathlib import Path
from typing import Annotated, Any

import typer

from game.client.link_model import GRADED_PROFILES
from game.protocol.limits import SyncScheme
from game.version import MAX_LAG_COMPENSATION_MS
from tools.output import (
    OTHER,
    OURS,
    AsJson,
    LagCompensation,
    PlotFile,
    panels,
    profile_named,
    show,
    with_progress,
)
from tools.scenarios.aim_duel import AimDuel, Outcome

Figures = dict[str, dict[str, dict[str, Any]]]  # by the aimer's link, the target, "off" or "on"

NOT_DODGING = "not dodging"  # on `lan`; any other target is a dodger, named by its link
_TRUE_HITS, _LATE_HITS = "true_shots_that_hit_percent", "hits_after_dodging_percent"


def aim(
    shots: Annotated[int, typer.Option(min=1, help="For each pair of links.")] = 150,
    seed: int = 1,
    lag_compensation: LagCompensation = MAX_LAG_COMPENSATION_MS,
    profile: Annotated[
        list[str] | None, typer.Option(help="Repeatable.", show_default=", ".join(GRADED_PROFILES))
    ] = None,
    sync: Annotated[SyncScheme, typer.Option(case_sensitive=False)] = "optimistic",
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """A scripted aimer against a scripted dodger, without and with lag compensation."""
    links = list(dict.fromkeys(profile or GRADED_PROFILES))
    for link in links:
        profile_named(link)
    settings = {"off": 0, "on": lag_compensation}
    figures: Figures = {link: {} for link in links}
    cases = list(itertools.product(links, (NOT_DODGING, *links), settings))
    for aimer, target, setting in with_progress(cases, "Shooting"):
        dodges = target != NOT_DODGING
        duel = AimDuel((aimer, target if dodges else "lan"), settings[setting], seed, sync)
        duel.dodger.dodges = dodges
        outcomes = [duel.shoot() for _ in range(shots)]
        figures[aimer].setdefault(target, {})[setting] = _summary(outcomes)
    if as_json:
        print(json.dumps(figures))
    else:
        _show(figures, _TRUE_HITS, "% of the shots that were true on the aimer's screen that hit")
        _show(figures, _LATE_HITS, "% of the hits that came after the target was clear on its own")
    if plot:
        _plot(figures, plot)


def _summary(outcomes: list[Outcome]) -> dict[str, Any]:
    true = [outcome.hit for outcome in outcomes if outcome.true]
    hits = [outcome.clear for outcome in outcomes if outcome.hit]
    counts = {"shots": len(outcomes), "true_shots": len(true), "hits": len(hits)}
    return counts | {_TRUE_HITS: _percent(true), _LATE_HITS: _percent(hits)}


def _percent(marks: list[bool]) -> int | None:
    return round(100 * sum(marks) / len(marks)) if marks else None


def _show(figures: Figures, key: str, title: str) -> None:
    print(title)
    columns = {
        f"aimer on {aimer}": {
            target if target == NOT_DODGING else f"dodger on {target}": {
                setting: summary[key] for setting, summary in settings.items()
            }
            for target, settings in targets.items()
        }
        for aimer, targets in figures.items()
    }
    show(columns, "lag compensation", as_json=False)


def _plot(figures: Figures, path: Path) -> None:
    figure, (gain, cost) = panels(2)
    figure.set_figwidth(8)
    dodger = next(iter(figures))
    for side, setting, colour in ((-0.2, "off", OTHER), (0.2, "on", OURS)):
        places = [index + side for index in range(len(figures))]
        true_hits = [figures[link][NOT_DODGING][setting][_TRUE_HITS] or 0 for link in figures]
        late_hits = [figures[link][dodger][setting][_LATE_HITS] or 0 for link in figures]
        gain.bar(places, true_hits, 0.4, color=colour)
        cost.bar(places, late_hits, 0.4, color=colour, label=f"lag compensation {setting}")
    gain.set(title="True shots that hit a steady runner", ylabel="%")
    cost.set(title=f"Hits after a dodger on {dodger} was clear")
    for plot in (gain, cost):
        plot.set_xticks(range(len(figures)), list(figures))
        plot.set_xlabel("the aimer's link")
    cost.legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=90)
