"""Scaffolding for tests on the virtual network."""

from game.client.client import Phase
from game.client.join_request import JoinRequest
from game.logic.rules import load_rules
from game.protocol.log import LogReader
from game.protocol.messages import Notice
from game.protocol.wire import FIRST_IN_CONNECTION


def join(network, name, link="lan", **request):
    return network.join(JoinRequest(name, **request), load_rules(), link)


def enter(network, name, link="lan", **request):
    """Join, and wait until the relay has answered."""
    node = join(network, name, link, **request)
    assert network.run(5, until=lambda: node.client.phase is not Phase.CONNECTING)
    return node


def start_match(network, players, link="lan", autoplay=False, **request):
    """Stations by the order of joining, all live."""
    request.setdefault("seed", 7)
    nodes = [
        enter(network, f"p{n}", link, players=players, create=n == 0, **request)
        for n in range(players)
    ]
    assert network.run(10, until=lambda: all(s.client.phase is Phase.LIVE for s in nodes))
    for node in nodes:
        node.client.autoplay = autoplay
    return nodes


def send(node, message, then_s=0.5):
    node.client.send(message)
    node.network.run(then_s)


def sleep(node, seconds):
    """A closed laptop: the process stops, and what is sent to it is lost."""
    node.unplugged = True
    node.suspend(seconds)
    node.network.at(node.network.now + seconds - 0.001, lambda: setattr(node, "unplugged", False))


def from_host(network, node, host):
    del network.nodes[node.address]
    node.address = host, len(network.nodes) + network.random.randrange(10**6)
    network.nodes[node.address] = node
    return node


def codec_of(network, node, up):
    """The sender's codec, which seals what the other end of that link takes for true."""
    codec = node.client.connection.codec
    return codec if up else network.relay.sessions[codec.token].peer.codec


def send_sealed(network, node, up, kind, body):
    data = codec_of(network, node, up).seal(kind, body)
    network.to_relay(data, node.address) if up else node.deliver(data)


def overhear(network, wanted=lambda kind, client, up: True):
    """A list that grows with the kind, decrypted body and direction of each wanted datagram."""
    heard = []

    def tap(data, client, up):
        if data[0] >= FIRST_IN_CONNECTION and wanted(data[0], client, up):
            heard.append((data[0], network.body_of(data, client, up), up))

    network.taps.append(tap)
    return heard


def relay_match(network, room="main"):
    return network.relay.rooms[room].match


def frames_of(log):
    reader = LogReader()
    return list(iter(lambda: reader.read(log, len(log)), None))


def commands_in(log, seat):
    entries = [entry for frame in frames_of(log) for entry in frame]
    return [content for who, content in entries if who == seat and isinstance(content, bytes)]


def presence_in(log, seat):
    """(tick, present) for each of the seat's departures and returns."""
    return [
        (tick, content)
        for tick, frame in enumerate(frames_of(log), 1)
        for who, content in frame
        if who == seat and isinstance(content, bool)
    ]


def record_commands(node):
    """A list that grows with every command the station gives a number to."""
    queue = node.client.match.stream.commands
    assert (queue.first, len(queue.in_flight)) == (0, 0)
    sent, release = [], queue.release

    def recording_release():
        before = len(queue.in_flight)
        released = release()
        sent.extend(command.data for command in list(queue.in_flight)[before:])
        return released

    queue.release = recording_release
    return sent


def topics(node):
    return [news.kind for news in node.client.take_notifications() if isinstance(news, Notice)]


def settle(network, nodes):
    """Stop all clients on one tick, and return their hashes there."""
    last_tick = max(node.client.match.stream.newest_tick for node in nodes) + 30
    for node in nodes:
        node.client.autoplay, node.client.last_tick = False, last_tick
    assert network.run(60, until=lambda: all(node.client.finished for node in nodes))
    network.run(2)
    return {node.client.match.state_hash() for node in nodes}
