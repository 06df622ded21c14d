"""This machine's network adapters, and which of their addresses other machines can reach."""

import contextlib
import socket
from ipaddress import IPv4Interface

import ifaddr

from game.io.udp import udp_socket
from game.protocol.address import Address

# Reserved for documentation, so that on no network does anything but the default route lead there.
_ANYWHERE_V4, _ANYWHERE_V6 = ("203.0.113.1", 9), ("2001:db8::1", 9, 0, 0)


def ipv4_interfaces() -> list[IPv4Interface]:
    """Windows gives 255 for a prefix length that it does not know. That becomes 0, for which
    the broadcast address is 255.255.255.255."""
    return [
        IPv4Interface((it.ip, it.network_prefix if it.network_prefix <= 32 else 0))
        for it in _addresses()
        if isinstance(it.ip, str)
    ]


def ipv4_hosts() -> list[str]:
    """Every own address, first the one that a friend is likeliest to reach."""
    default = source_address(_ANYWHERE_V4)

    def rank(own: IPv4Interface) -> tuple[bool, ...]:
        host = str(own.ip)
        unplugged = source_address((str(own.network.broadcast_address), 9)) != host
        virtual = host.endswith(".1")  # as VirtualBox, VMware, WSL and Docker number their host
        return own.is_loopback, host != default, unplugged, virtual, own.is_link_local

    return [str(own.ip) for own in sorted(ipv4_interfaces(), key=rank)]


def ipv6_hosts() -> list[str]:
    """Likewise, but for link-local addresses, which a friend could not type."""
    default = source_address(_ANYWHERE_V6)
    hosts = [it.ip[0] for it in _addresses() if isinstance(it.ip, tuple)]
    typable = [host for host in hosts if not host.startswith("fe80")]
    return sorted(typable, key=lambda host: (host == "::1", host != default))


def source_address(destination: Address) -> str | None:
    """The own address that the routing table chooses, or None if it has no route.

    Connecting a UDP socket only looks the route up, and sends nothing.
    """
    with contextlib.suppress(OSError), udp_socket(destination) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
        probe.connect(destination)
        return str(probe.getsockname()[0])
    return None


def _addresses() -> list[ifaddr.IP]:
    try:
        return [address for adapter in ifaddr.get_adapters() for address in adapter.ips]
    except (OSError, ValueError, AssertionError):
        # One adapter with an odd name or netmask fails ifaddr's whole list.
        hosts = filter(None, (source_address(_ANYWHERE_V4), "127.0.0.1"))
        return [ifaddr.IP(host, 0, "") for host in hosts]
