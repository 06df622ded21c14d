"""`lanestep netem`."""

import contextlib
import dataclasses
import math
import sys
from time import perf_counter
from typing import Annotated, Any

import typer

from game.client.link_model import PROFILES, Conditions
from game.errors import LanestepError
from game.io import udp
from game.protocol.address import parse_address, parse_listen_address
from tools.netem.loop import serve
from tools.netem.proxy import Proxy
from tools.output import profile_named

LOG_EVERY_S = 10.0  # when the statistics go to a file instead of a terminal


def _both_ways(unit: str, summary: str) -> Any:
    return typer.Option(metavar=unit, help=summary, show_default=False)


def netem(
    listen: Annotated[str, typer.Option(metavar="[ADDR:]PORT", help="Where clients join.")],
    to: Annotated[str, typer.Option(metavar="HOST[:PORT]", help="The relay.")],
    profile: Annotated[str, _both_ways("NAME", f"One of {', '.join(PROFILES)}.")] = "",
    delay: Annotated[str, _both_ways("MS", "One way.")] = "",
    jitter: Annotated[str, _both_ways("MS", "Added to or taken from the delay, at most.")] = "",
    loss: Annotated[str, _both_ways("PCT", "Datagrams lost at random.")] = "",
    burst: Annotated[str, _both_ways("PCT", "Datagrams that start a burst of loss.")] = "",
    burst_length: Annotated[str, _both_ways("N", "Datagrams in a burst, on average (5).")] = "",
    duplicate: Annotated[str, _both_ways("PCT", "Datagrams delivered twice.")] = "",
    reorder: Annotated[str, _both_ways("PCT", "Datagrams held back by 40 ms.")] = "",
    rate: Annotated[str, _both_ways("KBPS", "Kilobits a second for each client.")] = "",
    queue: Annotated[str, _both_ways("MS", "What --rate queues before it drops (500).")] = "",
    spike: Annotated[str, _both_ways("MS", "Now and then, hold everything for this long.")] = "",
    spike_every: Annotated[str, _both_ways("SECONDS", "Between spikes, on average (10).")] = "",
    max_size: Annotated[str, _both_ways("BYTES", "Longer datagrams vanish.")] = "",
    outage: Annotated[
        list[str] | None, _both_ways("START:SECONDS", "Drop everything for a while. Repeatable.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed draws the same faults.")] = 0,
) -> None:
    """Put a bad network between clients and a relay.

    A value holds for both directions. UP/DOWN, as in --loss 0/10, sets each on its own.
    """
    numbers = {
        "delay_ms": ("--delay", delay, 0, 60_000),
        "jitter_ms": ("--jitter", jitter, 0, 60_000),
        "loss_percent": ("--loss", loss, 0, 100),
        "burst_percent": ("--burst", burst, 0, 100),
        "burst_length": ("--burst-length", burst_length, 1, 1e6),
        "duplicate_percent": ("--duplicate", duplicate, 0, 100),
        "reorder_percent": ("--reorder", reorder, 0, 100),
        "rate_kbps": ("--rate", rate, 0, 1e9),
        "queue_ms": ("--queue", queue, 0, 60_000),
        "spike_ms": ("--spike", spike, 0, 60_000),
        "spike_every_s": ("--spike-every", spike_every, 0.1, 1e6),
        "max_bytes": ("--max-size", max_size, 0, 65535),
    }
    ways = []
    for way in (0, 1):
        changes: dict[str, Any] = {
            field: _number(option, _side(text, way), least, most)
            for field, (option, text, least, most) in numbers.items()
            if _side(text, way)
        }
        outages = tuple(_outage(_side(text, way)) for text in outage or () if _side(text, way))
        ways.append(dataclasses.replace(_profile(_side(profile, way)), outages=outages, **changes))
    proxy = Proxy(ways[0], ways[1], seed)

    here = parse_listen_address(listen, "0.0.0.0")
    there = parse_address(to)
    # IPv4 where a name has both: a relay has that unless it was bound to an IPv6 address.
    bound, target = (min(udp.resolve(where), key=len) for where in (here, there))
    if target[1] == bound[1] and target[0] in (bound[0], "127.0.0.1" * (bound[0] == "0.0.0.0")):
        raise LanestepError(f"--listen and --to are both {there}: the proxy would feed itself")
    live, logged_at = sys.stdout.isatty(), perf_counter()

    def report() -> None:
        nonlocal logged_at
        if live:
            print(f"\r{proxy}  ", end="", flush=True)
        elif perf_counter() - logged_at >= LOG_EVERY_S:
            logged_at = perf_counter()
            print(proxy, flush=True)

    with udp.listen(bound) as front, contextlib.suppress(KeyboardInterrupt):
        print(f"netem: {here} -> {there}", flush=True)
        serve(proxy, front, target, report)
    print(f"\r{proxy}  ")


def _side(text: str, way: int) -> str:
    return (text.split("/", 1)[way] if "/" in text else text).strip().lower()


def _profile(name: str) -> Conditions:
    return profile_named(name) if name else Conditions()


def _number(option: str, text: str, least: float, most: float) -> float:
    try:
        value = float(text.removesuffix("%").removesuffix("ms"))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        problem = f"expected a number from {least:g} to {most:g}, not {text!r}"
        raise typer.BadParameter(problem, param_hint=option)
    return value


def _outage(text: str) -> tuple[float, float]:
    start, _, length = text.partition(":")
    return _number("--outage", start, 0, 1e6), _number("--outage", length, 0, 1e6)
