"""Ten real clients and the real relay, on the virtual network."""

from game.client.client import Phase
from game.logic.state.snapshot import world_hash
from game.protocol.messages import Pick, Rematch
from tests.network import commands_in, record_commands, relay_match, settle, start_match
from tools.simnet.network import VirtualNetwork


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
        assert len(commands) > 1000


def test_ten_clients_play_to_a_winner_on_mobile_and_then_a_rematch(tmp_path):
    network = VirtualNetwork(seed=1, home=tmp_path)
    nodes, hashes, sent = play(network, "mobile")
    while not all(node.client.phase is Phase.ENDED for node in nodes):
        assert network.now < 1900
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


def test_ten_clients_play_five_minutes_on_awful():
    network = VirtualNetwork(seed=2)
    nodes, hashes, sent = play(network, "awful")
    network.run(300)
    assert len(settle(network, nodes)) == 1
    assert nodes[0].client.match.world.tick > 4500
    check(network, nodes, hashes, sent)
