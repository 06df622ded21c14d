"""`lanestep soak`: looks for desyncs, for as long as it is allowed to."""

import inspect
import itertools
import json
import logging
import math
import multiprocessing
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from game.errors import LanestepError
from game.io.home import home_folder
from game.logic.tick import step
from game.protocol.limits import SyncScheme
from tools.output import AsJson, schemes_named
from tools.simnet.cross_check import describe_build
from tools.simnet.soak_match import ROOMS, SoakResult, scheme_for, soak_match

_LONGEST_TICKS = max(ticks for _, _, ticks in ROOMS)


def soak(
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Stop after this long. 1 without --ticks.")
    ] = None,
    ticks: Annotated[int | None, typer.Option(min=1, help="Stop after this many in all.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the first match; the rest count on.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, max=61, help="Matches at a time.")] = 1,
    sync: Annotated[
        list[str] | None,
        typer.Option(metavar="SCHEME", help="Repeatable, and played in turn; all without."),
    ] = None,
    python: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Run every match again with this Python. Repeatable."),
    ] = None,
    keep_in: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="For a failure's replays; soak in the home folder."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded matches with random commands, network faults and restored snapshots."""
    pythons = [str(Path(path).expanduser()) for path in python or ()]
    schemes, checkers = schemes_named(sync), [describe_build(path) for path in pythons]
    began = time.time()
    until = began + 60 * (minutes if minutes is not None else math.inf if ticks else 1)
    folder = (keep_in.expanduser() if keep_in else home_folder() / "soak").absolute()
    play = partial(soak_match, until=until, pythons=pythons, keep_in=folder)
    outcomes: list[SoakResult] = []
    for outcome in _outcomes(play, seed, schemes, ticks or sys.maxsize, until, jobs):
        outcomes.append(outcome)
        so_far = f"{outcome.ticks:,} ticks, {sum(it.ticks for it in outcomes):,} in all"
        match = f"seed {outcome.seed}, {outcome.scheme}"
        print(f"{match}: {so_far}: {outcome.failure or 'ok'}", file=sys.stderr)
    failures = [outcome for outcome in outcomes if outcome.failure]
    totals = {
        "matches": len(outcomes),
        "won": sum(outcome.won for outcome in outcomes),
        **{
            count: sum(getattr(outcome, count) for outcome in outcomes)
            for count in ("ticks", "checked_ticks", "client_ticks", "restores", "faults")
        },
        "seconds": round(time.time() - began),
    }
    coverage = _coverage(outcomes)
    if as_json:
        listed = [outcome._asdict() for outcome in failures]
        others = {"pythons": pythons, "builds": checkers, "compiled": inspect.isbuiltin(step)}
        print(json.dumps(totals | coverage | others | {"failures": listed}))
    else:
        print(", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in totals.items()))
        for group, counts in coverage.items():
            print(f"Ticks of {group}:", ", ".join(f"{key} {n:,}" for key, n in counts.items()))
        print(*(f"Checked by {build}\n" for build in checkers), sep="", end="")
        print(*(f"Kept {path}" for it in failures for path in it.replays), sep="\n", end="")
        print("" if failures else "No desync.")
    if failures:
        first = failures[0]
        raise LanestepError(
            f"{len(failures)} of {len(outcomes)} matches failed, with replays in {folder}; "
            f"repeat the first with `lanestep soak --seed {first.seed} --sync {first.scheme} "
            f"--ticks {first.ticks + 1}`"
        )


def _coverage(outcomes: list[SoakResult]) -> dict[str, dict[str, int]]:
    """The ticks that each scheme, mode and hero was played for."""
    schemes, modes, heroes = Counter[str](), Counter[str](), Counter[str]()
    for outcome in outcomes:
        schemes[outcome.scheme] += outcome.ticks
        modes[outcome.mode] += outcome.ticks
        heroes.update(dict.fromkeys(outcome.heroes, outcome.ticks))
    groups = {"schemes": schemes, "modes": modes, "heroes": heroes}
    return {name: dict(counts.most_common()) for name, counts in groups.items()}


def _outcomes(
    play: Callable[[int, SyncScheme, int], SoakResult],
    first_seed: int,
    schemes: list[SyncScheme],
    ticks: int,
    until: float,
    jobs: int,
) -> Iterator[SoakResult]:
    seeds = itertools.count(first_seed)
    running: dict[Future[SoakResult], int] = {}  # with the ticks that each may use
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), logging.disable) as pool:
        while True:
            unclaimed = ticks - sum(running.values())
            if len(running) < jobs and unclaimed > 0 and time.time() < until:
                seed, share = next(seeds), min(unclaimed, _LONGEST_TICKS)
                running[pool.submit(play, seed, scheme_for(seed, schemes), share)] = share
            elif running:
                for done in wait(running, return_when=FIRST_COMPLETED).done:
                    share, outcome = running.pop(done), done.result()
                    ticks -= share if outcome.failure else outcome.ticks  # failing cannot loop
                    yield outcome
            else:
                return
