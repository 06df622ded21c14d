"""What can go wrong around a match, done to the virtual network at random."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace

from game.client.link_model import PROFILES, Conditions
from tools.simnet.network import ClientNode, VirtualNetwork

LENGTHS_S = (0.05, 0.7, 3, 8)  # from a hiccup to long enough for a bot to step in

OnNode = Callable[[ClientNode], object]


class Faults:
    """Injects faults. A crashed node is passed to `crashed`, and its successor to `returned`."""

    def __init__(
        self, network: VirtualNetwork, rng: random.Random, crashed: OnNode, returned: OnNode
    ) -> None:
        self.count = 0
        self._network, self._rng = network, rng
        self._crashed, self._returned = crashed, returned

    def inject(self, node: ClientNode) -> None:
        """One fault of any kind."""
        kinds = self._unplug, self._garble, self._swap_link, self._freeze, self._upset_relay
        self._rng.choice([*kinds, ClientNode.move, self.crash])(node)
        self.count += 1

    def crash(self, node: ClientNode) -> None:
        request, rules = replace(node.request, returning=True), node.client.rules
        link = self._rng.choice(list(PROFILES))
        self._crashed(node)
        node.dead = True
        self._soon(lambda: self._returned(self._network.join(request, rules, link)))

    def retry_failed_joins(self, nodes: Iterable[ClientNode]) -> None:
        """A first join gives up on a silent relay, and a person would then try again."""
        for node in [node for node in nodes if node.client.failure.startswith("no answer")]:
            self.crash(node)

    def _soon(self, action: Callable[[], object]) -> None:
        self._network.at(self._network.now + self._rng.choice(LENGTHS_S), action)

    def _unplug(self, node: ClientNode) -> None:
        node.unplugged = True
        self._soon(lambda: setattr(node, "unplugged", False))

    def _garble(self, node: ClientNode) -> None:
        """One direction falls silent, and comes back with bursts of loss and duplicates."""
        outage = self._network.now, self._rng.choice(LENGTHS_S)
        self._rng.choice([node.up, node.down]).conditions = Conditions(
            20, 15, 3, burst_percent=1, duplicate_percent=10, reorder_percent=5, outages=(outage,)
        )

    def _swap_link(self, node: ClientNode) -> None:
        node.up.conditions = node.down.conditions = self._rng.choice([*PROFILES.values()])

    def _freeze(self, node: ClientNode) -> None:
        node.suspend(self._rng.choice(LENGTHS_S))

    def _upset_relay(self, _: ClientNode) -> None:
        network = self._network
        if self._rng.random() < 0.5:
            network.relay_clock_jump_s += self._rng.choice([0.3, 5, 7200])
        elif network.relay:
            network.kill_relay()
            self._soon(network.start_relay)
