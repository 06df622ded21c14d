"""A room of real clients that give commands as busy players do."""

import random
from collections.abc import Callable, Sequence

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.client.link_model import Conditions
from game.logic.model.commands import Command, CommandKind
from game.logic.rules import Rules, load_rules
from game.protocol.limits import SyncScheme
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from tools.simnet.network import ClientNode, VirtualClock, VirtualNetwork

COMMANDS_PER_S = 5


def typical_command(rng: random.Random) -> Command:
    x, y = rng.randrange(128_000), rng.randrange(128_000)
    if rng.random() < 0.7:
        return Command(CommandKind.MOVE, x, y)
    return Command(rng.choice([CommandKind.ATTACK, CommandKind.CAST]), x, y, rng.randrange(1, 3000))


def keep_busy(timeline: VirtualClock, rng: random.Random, act: Callable[[Command], None]) -> None:
    """At random moments, unrelated to the ticks, as hands do."""

    def click() -> None:
        act(typical_command(rng))
        wait()

    def wait() -> None:
        timeline.at(timeline.now + rng.expovariate(COMMANDS_PER_S), click)

    wait()


def seat_all(
    network: VirtualNetwork,
    links: Sequence[Conditions],
    hero: str = "",
    rules: Rules | None = None,
    sync: SyncScheme = "optimistic",
    lag_compensation_ms: int = 0,
    seed: int = 1,
    options: MatchOptions = DEFAULT_OPTIONS,
) -> list[ClientNode]:
    """Start a match with one player on each link, and wait until all are live."""
    nodes = []
    for number, link in enumerate(links):
        request = JoinRequest(f"player {number}", hero=hero, players=len(links), sync=sync)
        request.seed, request.options = seed, options
        request.lag_compensation_ms = lag_compensation_ms
        nodes.append(network.join(request, rules or load_rules(), link))
        network.run(5, until=lambda: nodes[-1].client.phase is not Phase.CONNECTING)
    network.run(10, until=lambda: all(s.client.phase is Phase.LIVE for s in nodes))
    return nodes


def keep_clicking(node: ClientNode) -> None:
    network = node.network

    def act(command: Command) -> None:
        node.client.issue(command, network.now)
        node.pump()

    keep_busy(network, random.Random(network.random.random()), act)


def busy_room(
    network: VirtualNetwork, links: Sequence[Conditions], logic: bool = False
) -> list[ClientNode]:
    nodes = seat_all(network, links)
    for node in nodes:
        node.runs_logic = logic
        keep_clicking(node)
    return nodes
