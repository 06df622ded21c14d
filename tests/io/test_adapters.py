"""Made-up adapters and routing tables. Nothing here asks the real ones."""

import socket
from ipaddress import IPv4Address, IPv4Interface
from types import SimpleNamespace

import ifaddr
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.client.io.discovery import adapter_routes
from game.io import adapters
from game.io.udp import drain, listen
from server.io.sockets import joinable_addresses

LOOPBACK, VIRTUALBOX, UNPLUGGED = "127.0.0.1/8", "192.168.56.1/24", "192.168.0.9/24"


def fake_machine(monkeypatch, interfaces, default=None):
    """Every interface but UNPLUGGED has a route to its own network."""

    def source_address(destination):
        for own in map(IPv4Interface, set(interfaces) - {UNPLUGGED}):
            if IPv4Address(destination[0]) in own.network:
                return str(own.ip)
        return default

    ips = [ifaddr.IP(it.split("/")[0], int(it.split("/")[1]), "") for it in interfaces]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    monkeypatch.setattr(adapters, "source_address", source_address)


def joinable(host="0.0.0.0"):
    return joinable_addresses([SimpleNamespace(getsockname=lambda: (host, 7))])


@pytest.mark.parametrize(
    ("real", "default"),
    [
        ("10.0.0.5/24", "10.0.0.5"),
        ("192.168.1.1/24", "192.168.1.1"),
        ("172.20.0.5/16", None),  # a switch with no router
        ("169.254.3.4/16", None),  # and with no DHCP
    ],
)
def test_the_invitation_is_the_real_networks_address_and_the_rest_follow(
    monkeypatch, real, default
):
    fake_machine(monkeypatch, [LOOPBACK, UNPLUGGED, VIRTUALBOX, real], default)
    hosts = [f"{it.split('/')[0]}:7" for it in (real, VIRTUALBOX, UNPLUGGED, LOOPBACK)]
    assert joinable() == hosts


def test_the_default_route_comes_first_on_ipv6_too(monkeypatch):
    ips = [ifaddr.IP((ip, 0, 0), 64, "") for ip in ("::1", "fe80::1", "fd00::2", "fd01::3")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    monkeypatch.setattr(adapters, "source_address", lambda _: "fd01::3")
    assert joinable("::") == ["[fd01::3]:7", "[fd00::2]:7", "[::1]:7"]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.ip_addresses(v=4), st.integers(0, 255))
def test_no_address_or_prefix_length_hides_an_adapter(monkeypatch, address, prefix):
    fake_machine(monkeypatch, [f"{address}/{prefix}", "10.0.0.5/24"])
    monkeypatch.setattr(adapters, "source_address", lambda _: None)
    asked = {(source, to.host) for source, to in adapter_routes()}
    assert ("10.0.0.5", "10.0.0.255") in asked
    assert str(address) in dict(asked)
    assert f"{address}:7" in joinable()


@pytest.mark.parametrize("error", [OSError, ValueError, AssertionError])
def test_if_adapters_cannot_be_listed_the_default_route_is_still_used(monkeypatch, error):
    def fail():
        raise error

    fake_machine(monkeypatch, [], default="10.0.0.5")
    monkeypatch.setattr(ifaddr, "get_adapters", fail)
    assert joinable() == ["10.0.0.5:7", "127.0.0.1:7"]
    asked = {source: to.host for source, to in adapter_routes()}
    assert asked == {"10.0.0.5": "255.255.255.255", "127.0.0.1": "127.0.0.1"}


def test_looking_up_a_route_sends_nothing():
    with listen(("127.0.0.1", 0)) as listener, socket.socket(type=socket.SOCK_DGRAM) as other:
        assert adapters.source_address(listener.getsockname()) == "127.0.0.1"
        other.sendto(b"after", listener.getsockname())
        listener.settimeout(10)
        assert drain(listener, most=1)[0][0] == b"after"
