"""`lanestep bench rejoin`: how long a player who crashed late in a match waits to play again.

The network is virtual, but the joiner's work is real: the CPU time of each of its steps is
charged to the virtual clock.
"""

import statistics
import tempfile
from pathlib import Path
from time import process_time
from typing import Annotated, Any, NamedTuple

import typer

from game.client.client import Phase
from game.errors import LanestepError
from game.version import TICK_RATE
from server.rejoin.keyframes import EVERY_TICKS
from tools.bench.support.long_match import play_until
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, show, with_progress
from tools.simnet.network import ClientNode, VirtualNetwork

TRIES = 6  # spread over the time between two keyframes


class Rejoin(NamedTuple):
    node: ClientNode
    seconds: float
    kilobytes: float
    ticks_run: int
    behind: list[tuple[float, int]]  # seconds since connecting, and ticks


def crash_and_return(network: VirtualNetwork, crashed: ClientNode, profile: str) -> Rejoin:
    crashed.dead = True
    node = network.join(crashed.request, crashed.client.rules, profile)
    node.charge_cpu = process_time
    client, began = node.client, network.now
    behind: list[tuple[float, int]] = []
    client.after_tick.append(lambda match: behind.append((network.now - began, match.behind)))
    if not network.run(120, until=lambda: client.phase is Phase.LIVE):
        raise LanestepError(f"the joiner did not catch up on {profile}: {client.phase.name}")
    seconds = node.busy_until - began
    node.charge_cpu, client.autoplay = None, True
    client.after_tick.clear()
    return Rejoin(node, seconds, client.stats.bytes_down / 1000, len(behind), behind)


def rejoin(
    minute: Annotated[int, typer.Option(min=1, max=60, help="Of the match.")] = 20,
    seed: int = 1,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Time from connecting to playing, from a keyframe and from the start; seeking in a replay."""
    from tools.bench.support.seeking import record_first_player, replay_figures

    network = VirtualNetwork(seed)
    with tempfile.TemporaryDirectory() as home:
        recorders = record_first_player(network, Path(home))
        node, *_ = play_until(network, minute)
        replay = {"replay": replay_figures(recorders[0], seed)}
    tries: dict[str, list[Rejoin]] = {"lan": [], "awful": []}
    for profile in with_progress([name for name in tries for _ in range(TRIES)], "Rejoining"):
        next_at = network.now + EVERY_TICKS / TICK_RATE / TRIES
        tries[profile].append(crash_and_return(network, node, profile))
        node = tries[profile][-1].node
        network.run(max(next_at - network.now, 0))

    match = network.relay.rooms["main"].match if network.relay else None
    assert match
    match.keyframes.offer = None
    tries["lan, no keyframe"] = [crash_and_return(network, node, "lan")]
    rejoins = {name: _figures(runs) for name, runs in tries.items()}
    for table in [rejoins | replay] if as_json else [rejoins, replay]:
        show(table, f"at minute {minute}", as_json)
    if plot:
        _plot(tries, plot)


def _figures(runs: list[Rejoin]) -> dict[str, Any]:
    seconds = [run.seconds for run in runs]
    slowest = max(runs, key=lambda run: run.seconds)
    return {
        "tries": len(runs),
        "live_after_s": {
            "p50": round(statistics.median(seconds), 2),
            "max": round(max(seconds), 2),
        },
        "kilobytes": round(slowest.kilobytes, 1),
        "ticks_run": slowest.ticks_run,
        "times_real_time": round(slowest.ticks_run / TICK_RATE / slowest.seconds),
    }


def _plot(tries: dict[str, list[Rejoin]], path: Path) -> None:
    figure, axes = panels(len(tries), share_y=False)
    for plot, (name, runs) in zip(axes, tries.items(), strict=True):
        for run in runs:
            times, behind = zip(*run.behind, strict=True)
            seconds_behind = [ticks / TICK_RATE for ticks in (behind[0], *behind)]
            plot.plot([0, *times], seconds_behind, OURS if len(runs) > 1 else OTHER)
        plot.set(title=name, xlabel="seconds since connecting")
    axes[0].set_ylabel("seconds of match still to run")
    figure.savefig(path, dpi=90)
