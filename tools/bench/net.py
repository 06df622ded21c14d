"""`lanestep bench net`: from issuing a command to receiving its frame, beside KCP."""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from game.client.link_model import GRADED_PROFILES, Conditions
from game.client.report import spread
from game.version import SEATS
from tools.bench.support.kcp_room import KcpRoom
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, show, with_progress
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import busy_room


class Run(NamedTuple):
    latencies_s: list[float]
    up_kb_s: float  # UDP payload, the mean of the clients
    down_kb_s: float


def measure(link: Conditions, seconds: float, seed: int) -> Run:
    """The ten clients run the logic too, so that hashes and keyframes are in the traffic."""
    network = VirtualNetwork(seed)
    nodes = busy_room(network, [link] * SEATS, logic=True)
    network.run(seconds)
    per_client = 1000 * SEATS * seconds
    return Run(
        [latency for node in nodes for latency in node.report.latencies_s],
        sum(node.client.stats.bytes_up for node in nodes) / per_client,
        sum(node.client.stats.bytes_down for node in nodes) / per_client,
    )


def measure_kcp(link: Conditions, seconds: float, seed: int) -> Run:
    room = KcpRoom(link, seed)
    room.run(seconds)
    up, down = (sum(e.bytes_sent for e in ends) for ends in (room.client_ends, room.relay_ends))
    return Run(room.latencies_s, up / (1000 * SEATS * seconds), down / (1000 * SEATS * seconds))


def net(
    seconds: Annotated[int, typer.Option(min=1, help="Of play on each profile.")] = 180,
    seed: int = 1,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Command latency and traffic on each link profile, on the virtual clock."""
    methods = {"Lanestep": measure, "KCP": measure_kcp}
    if importlib.util.find_spec("kcp") is None:
        del methods["KCP"]
        print("For the comparison with KCP, install the package kcp.", file=sys.stderr)
    runs = {
        name: {
            label: method(GRADED_PROFILES[name], seconds, seed) for label, method in methods.items()
        }
        for name in with_progress(list(GRADED_PROFILES), "Playing")
    }
    show({name: _figures(pair) for name, pair in runs.items()}, "ten players", as_json)
    if plot:
        _plot(runs, plot)


def _figures(runs: dict[str, Run]) -> dict[str, object]:
    figures: dict[str, object] = {"commands": len(runs["Lanestep"].latencies_s)}
    for prefix, run in zip(("", "kcp_"), runs.values(), strict=False):
        figures[f"{prefix}latency_ms"] = spread(run.latencies_s, 1000)
        figures[f"{prefix}up_kb_s"] = round(run.up_kb_s, 2)
        figures[f"{prefix}down_kb_s"] = round(run.down_kb_s, 2)
    return figures


def _plot(runs: dict[str, dict[str, Run]], path: Path) -> None:
    figure, axes = panels(len(runs))
    for plot, (name, pair) in zip(axes, runs.items(), strict=True):
        for (label, run), colour in zip(pair.items(), (OURS, OTHER), strict=False):
            count = len(run.latencies_s)
            slower = [100 * (1 - rank / count) for rank in range(count)]
            plot.semilogy([1000 * s for s in sorted(run.latencies_s)], slower, colour, label=label)
        plot.axhline(1, color="grey", linestyle=":")
        plot.set(title=name, xlabel="command to frame, ms", ylim=(0.1, 110), xlim=(0, None))
    axes[0].set_ylabel("% of commands that took longer")
    axes[0].legend(frameon=False, loc="lower left")
    figure.savefig(path, dpi=90)
