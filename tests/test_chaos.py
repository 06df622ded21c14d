"""Everything goes wrong at random, and the match must still end on equal hashes.

LANESTEP_CHAOS_SEEDS=200 runs that many seeds instead of a few.
"""

import os
import random

import pytest

from game.client.client import Phase
from tests.network import commands_in, record_commands, relay_match, settle, start_match
from tools.simnet.faults import Faults
from tools.simnet.network import VirtualNetwork
from tools.simnet.soak_match import scheme_for


def run_with_faults(network, nodes, seed, seconds):
    def returned(node):
        node.client.autoplay = True
        nodes.append(node)

    rng = random.Random(seed)
    faults = Faults(network, rng, nodes.remove, returned)
    while network.now < seconds:
        network.run(rng.expovariate(1 / 2.5))
        if nodes:
            faults.inject(rng.choice(nodes))
        faults.retry_failed_joins(nodes)
    for _ in range(3):
        network.run(6)
        faults.retry_failed_joins(nodes)


@pytest.mark.parametrize("seed", range(int(os.environ.get("LANESTEP_CHAOS_SEEDS", "5"))))
def test_chaos_ends_on_equal_hashes_with_no_command_lost_or_doubled(seed, tmp_path):
    network = VirtualNetwork(seed, tmp_path)
    nodes = start_match(network, 3, "wifi", seed=seed, sync=scheme_for(seed))
    sent = {node: record_commands(node) for node in nodes}
    for node in nodes:
        node.client.autoplay = True
    run_with_faults(network, nodes, seed, 70)
    assert network.run(20, until=lambda: [s.client.phase for s in nodes] == [Phase.LIVE] * 3)
    for node in nodes:
        node.client.autoplay = False
    queues = [node.client.match.stream.commands for node in nodes]
    # A turn-based room keeps a seat that it has often dropped waiting, for up to five minutes.
    assert network.run(330, until=lambda: not any(it.in_flight or it.held for it in queues))
    assert len(settle(network, nodes)) == (2 if scheme_for(seed) == "state" else 1)  # one a team
    assert sorted(node.client.match.seat for node in nodes) == [0, 1, 5]
    log = relay_match(network).frames.data
    for node in nodes:
        queue = node.client.match.stream.commands
        in_log = commands_in(log, node.client.match.seat)
        assert (node.client.desyncs, queue.first, len(queue.in_flight)) == (0, len(in_log), 0)
        assert in_log == sent.get(node, in_log)
    network.kill_relay()
