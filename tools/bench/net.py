"""`lanestep bench net`: from issuing a command to receiving its frame, beside KCP."""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from game.client.link_model import GRADED_PROFILES, Conditions
from game.client.report import spread
from game.version import SEATS
from tools.bench.support.kcp_room import KcpRoom, Repeats
from tools.output import OTHER, OURS, AsJson, PlotFile, panels, profile_named, show, with_progress
from tools.simnet.network import VirtualNetwork
from tools.simnet.traffic import busy_room

PEERS = {  # by the prefix of their keys
    "kcp_": Repeats(),
    "kcp_repeated_": Repeats(copies=3),
    "kcp_deduplicated_": Repeats(copies=3, deduplicated=True),
}
CURVES = {
    "": ("Lanestep", OURS),
    "kcp_": ("KCP", "grey"),
    "kcp_repeated_": ("KCP, sent 3 times", OTHER),
}
DEFAULT_PROFILES = *GRADED_PROFILES, "bursty", "spiky", "narrow"


class Run(NamedTuple):
    latencies_s: list[float]
    up_kb_s: float  # UDP payload as it is sent, the mean of the clients
    down_kb_s: float


def measure(link: Conditions, seconds: float, seed: int) -> Run:
    """The ten clients run the logic too, so that hashes and keyframes are in the traffic."""
    network = VirtualNetwork(seed)
    sizes_down: list[int] = []
    nodes = busy_room(network, [link] * SEATS, logic=True)
    network.taps.append(lambda data, _, up: None if up else sizes_down.append(len(data)))
    joining_up = sum(node.client.stats.bytes_up for node in nodes)
    network.run(seconds)
    up = sum(node.client.stats.bytes_up for node in nodes) - joining_up
    latencies_s = [latency for node in nodes for latency in node.report.latencies_s]
    return _run(latencies_s, up, sum(sizes_down), seconds)


def measure_kcp(link: Conditions, seconds: float, seed: int, repeats: Repeats) -> Run:
    room = KcpRoom(link, seed, repeats)
    room.run(seconds)
    up, down = (sum(e.bytes_sent for e in ends) for ends in (room.client_ends, room.relay_ends))
    return _run(room.latencies_s, up, down, seconds)


def _run(latencies_s: list[float], bytes_up: int, bytes_down: int, seconds: float) -> Run:
    per_client = 1000 * SEATS * seconds
    return Run(latencies_s, bytes_up / per_client, bytes_down / per_client)


def net(
    profile: Annotated[
        list[str] | None, typer.Option(help="Repeatable; all but satellite without.")
    ] = None,
    seconds: Annotated[int, typer.Option(min=1, help="Of play on each profile.")] = 180,
    seed: int = 1,
    plot: PlotFile = None,
    as_json: AsJson = False,
) -> None:
    """Command latency and traffic on each link profile, on the virtual clock."""
    links = {name: profile_named(name) for name in profile or DEFAULT_PROFILES}
    peers = PEERS if importlib.util.find_spec("kcp") else {}
    if not peers:
        print("For the comparison with KCP, install the package kcp.", file=sys.stderr)
    runs = {
        name: {"": measure(link, seconds, seed)}
        | {prefix: measure_kcp(link, seconds, seed, repeats) for prefix, repeats in peers.items()}
        for name, link in with_progress(list(links.items()), "Playing")
    }
    show({name: _figures(it) for name, it in runs.items()}, "ten players", as_json)
    if plot:
        _plot({name: it for name, it in runs.items() if profile or name in GRADED_PROFILES}, plot)


def _figures(runs: dict[str, Run]) -> dict[str, object]:
    figures: dict[str, object] = {"commands": len(runs[""].latencies_s)}
    for prefix, run in runs.items():
        figures[f"{prefix}latency_ms"] = spread(run.latencies_s, 1000)
        figures[f"{prefix}up_kb_s"] = round(run.up_kb_s, 2)
        figures[f"{prefix}down_kb_s"] = round(run.down_kb_s, 2)
    return figures


def _plot(runs: dict[str, dict[str, Run]], path: Path) -> None:
    figure, axes = panels(len(runs))
    for plot, (name, by_prefix) in zip(axes, runs.items(), strict=True):
        for prefix, (label, colour) in CURVES.items():
            if run := by_prefix.get(prefix):
                times_ms = [1000 * s for s in sorted(run.latencies_s)]
                slower = [100 * (1 - rank / len(times_ms)) for rank in range(len(times_ms))]
                plot.semilogy(times_ms, slower, colour, label=label)
        plot.axhline(1, color="grey", linestyle=":")
        plot.set(title=name, xlabel="command to frame, ms", ylim=(0.1, 110), xlim=(0, None))
    axes[0].set_ylabel("% of commands that took longer")
    axes[0].legend(frameon=False, loc="lower left")
    figure.savefig(path, dpi=90)
