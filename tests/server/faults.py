"""Ways for a client to go wrong, and what a test then looks at."""

from game.logic.model.commands import Command, CommandKind
from game.protocol.messages import Notice, StateHash
from server.referee.client import RefereeMode
from tests.network import start_match
from tools.simnet.network import VirtualNetwork


def playing(players, referee=RefereeMode.ON, link="lan", seconds=3.2, seed=0):
    network = VirtualNetwork(seed=seed, referee=referee)
    nodes = start_match(network, players, link, autoplay=True)
    network.run(seconds)
    for node in nodes:
        node.client.take_notifications()
    return network, nodes


def add_gold(world):
    world.heroes[3].gold += 1000


def alter(node, change=add_gold):
    """Returns the first tick whose snapshot is wrong."""
    world = node.client.match.world
    change(world)
    return world.tick + 1


def tamper(node, rewrite):
    """Every message that it sends goes through `rewrite`, which may return None to drop it."""
    link = node.client.connection
    send = link.send
    link.send = lambda message: (other := rewrite(message)) and send(other)


def rewrite_turn_messages(node, kind, rewrite):
    """As `tamper`, for its turn messages of that kind."""
    sync = node.client.match.sync
    honest = sync._message_for
    sync._message_for = lambda turn: (n := honest(turn)) and (rewrite(n) if n.kind == kind else n)


def second_thoughts(message):
    return message._replace(payload=message.payload[:8] + b"\x03new")


def false_hashes(message):
    return StateHash(message.tick, b"lie") if isinstance(message, StateHash) else message


def notices(node):
    news = node.client.take_notifications()
    return [(notice.kind, notice.name) for notice in news if isinstance(notice, Notice)]


def until_resynced(network, node, seconds=10):
    """How long it took."""
    match, began = node.client.match, network.now
    world = match.world
    assert network.run(seconds, until=lambda: match.world is not world)
    return network.now - began


def win(team):
    def change(world):
        world.structures[1 - team].alive = False

    return change


def surrender(network, nodes):
    """Team 0 gives up, in a match whose rules allow that from the start."""
    for node in nodes:
        if node.client.match.seat < 5:
            node.client.issue(Command(CommandKind.SURRENDER, slot=1))
            network.run(0.3)
