"""Everything goes wrong at random, and the match must still end on equal hashes.

LANESTEP_CHAOS_SEEDS=200 runs that many seeds instead of a few.
"""

import os
import random

import pytest

from game.client.client import Phase
from game.client.link_model import PROFILES
from tests.network import commands_in, join, record_commands, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork


class Chaos:
    def __init__(self, seed, home):
        self.chance = random.Random(seed)
        self.network = VirtualNetwork(seed, home)
        self.nodes = start_match(self.network, 3, "wifi", seed=seed)
        self.sent = {node: record_commands(node) for node in self.nodes}
        for node in self.nodes:
            node.client.autoplay = True
        self.faults = [
            self.outage,
            self.one_way_outage,
            self.change_address,
            self.change_link,
            self.kill_client,
            self.freeze_client,
            self.kill_relay,
            self.jump_clock,
        ]

    def later(self, action):
        self.network.at(self.network.now + self.chance.choice([0.05, 0.7, 3, 8]), action)

    def outage(self, node):
        node.unplugged = True
        self.later(lambda: setattr(node, "unplugged", False))

    def one_way_outage(self, node):
        pipe = self.chance.choice([node.up, node.down])
        outages = ((self.network.now, self.chance.uniform(0.2, 7)),)
        pipe.conditions = type(pipe.conditions)(20, 15, 3, duplicate_percent=10, outages=outages)

    def change_address(self, node):
        node.move()

    def change_link(self, node):
        node.up.conditions = node.down.conditions = self.chance.choice([*PROFILES.values()])

    def kill_client(self, node):
        def start_again():
            fresh = join(
                self.network,
                node.request.name,
                self.chance.choice(list(PROFILES)),
                returning=True,
            )
            fresh.client.autoplay = True
            self.nodes.append(fresh)

        node.dead = True
        self.nodes.remove(node)
        self.later(start_again)

    def freeze_client(self, node):
        node.suspend(self.chance.uniform(0.3, 9))

    def kill_relay(self, _):
        if self.network.relay:
            self.network.kill_relay()
            self.later(self.network.start_relay)

    def jump_clock(self, _):
        self.network.relay_clock_jump_s += self.chance.choice([0.3, 5, 7200])

    def run(self, seconds):
        while self.network.now < seconds:
            self.network.run(self.chance.expovariate(1 / 2.5))
            if self.nodes:
                self.chance.choice(self.faults)(self.chance.choice(self.nodes))
            self.restart_those_that_gave_up()
        for _ in range(3):
            self.network.run(6)
            self.restart_those_that_gave_up()

    def restart_those_that_gave_up(self):
        """A first join gives up on a silent relay, and a person would then try again."""
        for node in list(self.nodes):
            if node.client.failure.startswith("no answer"):
                self.kill_client(node)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LANESTEP_CHAOS_SEEDS", "4"))))
def test_chaos_ends_on_equal_hashes_with_no_command_lost_or_doubled(seed, tmp_path):
    chaos = Chaos(seed, tmp_path)
    chaos.run(70)
    nodes, network = chaos.nodes, chaos.network
    assert network.run(20, until=lambda: [s.client.phase for s in nodes] == [Phase.LIVE] * 3)
    assert len(settle(network, nodes)) == 1
    assert sorted(node.client.match.seat for node in nodes) == [0, 1, 5]
    log = relay_match(network).frames.data
    for node in nodes:
        pending = node.client.match.feed.pending
        in_log = commands_in(log, node.client.match.seat)
        assert (node.client.desyncs, pending.first, len(pending.in_flight)) == (
            0,
            len(in_log),
            0,
        )
        assert in_log == chaos.sent.get(node, in_log)
    network.kill_relay()
