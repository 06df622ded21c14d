"""Network addresses, as the socket module has them and as people type them."""

from typing import Any, NamedTuple

from game.errors import LanestepError
from game.protocol.wire import DEFAULT_PORT

Address = tuple[Any, ...]  # as the socket module has it: two items for IPv4, four for IPv6


class HostPort(NamedTuple):
    """An address before its name is looked up."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> HostPort:
    """HOST, HOST:PORT, an IPv6 address, or [IPv6]:PORT."""
    typed = text.strip().lower().replace("：", ":").replace("。", ".")
    host, colon, port = typed.rpartition(":")
    if not colon or typed.endswith("]") or (":" in host and not typed.startswith("[")):
        host, port = typed, str(DEFAULT_PORT)
    host, port = host.strip("[] "), port.strip()
    if not host or not all(c.isalnum() or c in ".-_:%" for c in host):
        raise LanestepError(f"{text!r} is not an address: expected HOST or HOST:PORT")
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) <= 65535):
        raise LanestepError(f"{text!r} has a bad port: expected a number from 1 to 65535")
    return HostPort(host, int(port))
