"""Ten real clients and the real relay, on the virtual network.

Sudden death ends the match by minute 2, unless LANESTEP_FULL_MATCH is set.
"""

import os
import shutil

import pytest

from assets import ASSETS
from game.client.client import Phase
from game.logic.rules import load_rules
from game.logic.state.snapshot import world_hash
from game.protocol.messages import Pick, Rematch
from tests.network import commands_in, record_commands, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork

FULL = bool(os.environ.get("LANESTEP_FULL_MATCH"))


def early_sudden_death(folder):
    path = shutil.copytree(ASSETS / "rules", folder) / "match.toml"
    text = path.read_text("utf-8").replace("start_ms = 2_700_000", "start_ms = 90_000")
    path.write_text(text.replace("decay_ms = 600_000", "decay_ms = 30_000"), "utf-8")
    return load_rules(folder)


def play(network, profile):
    nodes = start_match(network, 10, profile, autoplay=True)
    hashes = [{} for _ in nodes]
    for node, own in zip(nodes, hashes, strict=True):
        node.client.after_tick.append(
            lambda match, own=own: (
                match.world.tick % 50 or own.update({match.world.tick: world_hash(match.world)})
            )
        )
    return nodes, hashes, [record_commands(node) for node in nodes]


def check(network, nodes, hashes, sent):
    log = relay_match(network).frames.data
    assert all(own == hashes[0] for own in hashes)
    for node, commands in zip(nodes, sent, strict=True):
        assert node.client.desyncs == 0
        assert commands_in(log, node.client.match.seat) == commands
        assert len(commands) > network.now


@pytest.mark.slow
def test_ten_clients_play_to_a_winner_on_mobile_and_then_a_rematch(tmp_path, monkeypatch):
    if not FULL:
        rules = early_sudden_death(tmp_path / "rules")
        monkeypatch.setattr("tests.network.load_rules", lambda: rules)
    network = VirtualNetwork(seed=1, home=tmp_path)
    nodes, hashes, sent = play(network, "mobile")
    while not all(node.client.phase is Phase.ENDED for node in nodes):
        assert network.now < (3400 if FULL else 140)
        network.run(5)
    network.run(5)
    check(network, nodes, hashes, sent)
    assert {node.client.match.final_hash for node in nodes} == {relay_match(network).result.hash}
    (journal,) = tmp_path.rglob("*.journal")

    nodes[3].client.send(Rematch())
    network.run(2)
    assert {node.client.phase for node in nodes} == {Phase.LOBBY}
    assert not journal.exists()
    for node in nodes:
        node.client.send(Pick(node.client.me.seat // 5, "", ready=True))
    network.run(5)
    assert len(settle(network, nodes)) == 1
    assert nodes[0].client.match.world.tick < 150
    network.kill_relay()


@pytest.mark.slow
def test_ten_clients_play_on_awful():
    seconds = 300 if FULL else 45
    network = VirtualNetwork(seed=2)
    nodes, hashes, sent = play(network, "awful")
    network.run(seconds)
    assert len(settle(network, nodes)) == 1
    assert nodes[0].client.match.world.tick > 15 * seconds
    check(network, nodes, hashes, sent)
