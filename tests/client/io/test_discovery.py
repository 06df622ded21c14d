"""The search, against stand-in relays on the loopback. Nothing here broadcasts."""

import errno
import select
import socket
import time
from types import SimpleNamespace

import ifaddr
import pytest

from game.client.io import discovery
from game.client.io.discovery import FORGET_S, DiscoveredRelays, LanSearch, Route, adapter_routes
from game.io.udp import drain, listen
from game.protocol.address import HostPort
from game.protocol.discovery import RelayListing, RoomListing, is_query, pack_query, pack_reply
from game.protocol.messages import RoomPhase
from game.protocol.wire import DEFAULT_PORT
from game.version import LOGIC_VERSION, PROTOCOL_VERSION
from tests.processes import wait_until

ROOM = RoomListing("main", "Ann", 3, RoomPhase.LOBBY, locked=False, spectators=True)
LISTING = RelayListing(b"relay", PROTOCOL_VERSION, LOGIC_VERSION, (ROOM,))
WIRED, WIRELESS = HostPort("192.0.2.1", 15151), HostPort("198.51.100.1", 15151)


@pytest.fixture
def relays(monkeypatch):
    monkeypatch.setattr(discovery, "ROUND_S", 0.05)
    with listen(("127.0.0.1", 0)) as one, listen(("127.0.0.1", 0)) as other:
        yield one, other


def route_to(relay, source="127.0.0.1"):
    return Route(source, HostPort(*relay.getsockname()))


def next_query(relay):
    assert select.select([relay], [], [], 10)[0]
    query, searcher = relay.recvfrom(2000)
    assert is_query(query)
    return query[1:9], searcher


def answer_until_listed(search, relays, count):
    for _ in range(200):
        for number, relay in enumerate(relays):
            token, searcher = next_query(relay)
            relay.sendto(b"noise", searcher)
            relay.sendto(pack_reply(b"unasked!", b"stranger", [ROOM]), searcher)
            relay.sendto(pack_reply(token, bytes([number]), [ROOM]), searcher)
        if len(search.games()) >= count:
            break
    return search.games()


def test_every_adapter_is_asked_at_its_own_broadcast_address(monkeypatch):
    def adapter(*addresses):
        return SimpleNamespace(ips=[ifaddr.IP(ip, prefix, "") for ip, prefix in addresses])

    adapters = [
        adapter(("127.0.0.1", 8)),
        adapter(("192.168.1.7", 24), (("fe80::1", 0, 2), 64)),
        adapter(("10.1.2.3", 16)),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    asked = {source: to.host for source, to in adapter_routes() if to.port == DEFAULT_PORT}
    assert asked == {
        "127.0.0.1": "127.0.0.1",
        "192.168.1.7": "192.168.1.255",
        "10.1.2.3": "10.1.255.255",
    }


def test_a_failing_adapter_is_skipped_and_unasked_replies_are_ignored(relays):
    gone = route_to(relays[0], source="192.0.2.1")  # no adapter has it, so binding fails
    search = LanSearch(lambda: [gone, *map(route_to, relays)])
    games = answer_until_listed(search, relays, 2)
    search.close()
    assert sorted(game.address for game in games) == sorted(it.getsockname() for it in relays)


def test_the_search_notices_while_this_machine_refuses_to_send(relays, monkeypatch):
    def denied(*_):
        raise OSError(errno.EHOSTUNREACH, "as macOS does without Local Network access")

    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "sendto", denied)
        search = LanSearch(lambda: [route_to(relays[0], source="0.0.0.0")])
        wait_until(lambda: search.cannot_send)
    next_query(relays[0])
    search.close()
    assert not search.cannot_send


def test_nothing_is_sent_after_closing(relays):
    search = LanSearch(lambda: [route_to(relays[0])])
    next_query(relays[0])
    search.close()
    list(drain(relays[0]))
    time.sleep(4 * discovery.ROUND_S)
    assert list(drain(relays[0])) == []


def test_a_relay_on_two_networks_is_listed_once_until_it_falls_silent():
    seen = DiscoveredRelays()
    seen.add(WIRED, LISTING, 0, 0.002)
    seen.add(WIRELESS, LISTING, 0, 0.020)
    assert [(game.address, game.ping_ms) for game in seen.games(1)] == [(WIRED, 2)]
    seen.add(WIRELESS, LISTING, FORGET_S, FORGET_S + 0.020)
    assert [(game.address, game.ping_ms) for game in seen.games(FORGET_S + 1)] == [(WIRELESS, 20)]
    assert seen.games(3 * FORGET_S) == []


def test_a_relay_with_no_room_is_listed_with_the_one_that_joining_opens():
    seen = DiscoveredRelays()
    seen.add(WIRED, RelayListing(b"new", PROTOCOL_VERSION, LOGIC_VERSION, ()), 0, 0)
    (game,) = seen.games(0)
    assert (game.address, game.room.name, game.room.players) == (WIRED, "main", 0)


def test_another_version_is_listed_as_such():
    seen = DiscoveredRelays()
    seen.add(WIRED, RelayListing(b"old", PROTOCOL_VERSION, LOGIC_VERSION + 1, (ROOM,)), 0, 0)
    assert [game.compatible for game in seen.games(0)] == [False]


@pytest.mark.parametrize("rooms", [0, 1, 500])
def test_a_reply_is_never_larger_than_its_query(rooms):
    longest = RoomListing("𠮷" * 20, "𠮷" * 20, 10, RoomPhase.PLAYING, True, True)
    query = pack_query(bytes(8))
    assert len(pack_reply(bytes(8), bytes(32), [longest] * rooms)) <= len(query)
    assert not is_query(query[:-1])
