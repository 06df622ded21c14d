"""Network addresses, as the socket module has them and as people type them."""

import ipaddress
import re
import unicodedata
from typing import Any, NamedTuple

from game.errors import LanestepError
from game.protocol.wire import DEFAULT_PORT

Address = tuple[Any, ...]  # as the socket module has it: two items for IPv4, four for IPv6
_EXPECTED = "expected a machine's name or an IP address such as 192.168.1.20"


class HostPort(NamedTuple):
    """An address before its name is looked up."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> HostPort:
    """HOST, HOST:PORT, an IPv6 address, or [IPv6]:PORT."""
    typed = _plain(text)
    host, colon, port = typed.rpartition(":")
    if not colon or typed.endswith("]") or (":" in host and not typed.startswith("[")):
        host, port = typed, str(DEFAULT_PORT)
    if not (host := _host(host)):
        raise LanestepError(f"{text!r} is not an address: {_EXPECTED}, and perhaps :PORT")
    return HostPort(host, _port(port, text))


def parse_listen_address(text: str, default_host: str) -> HostPort:
    """As `parse_address`, but a port may stand alone."""
    port = _plain(text).removeprefix(":")
    return HostPort(default_host, _port(port, text)) if port.isdigit() else parse_address(text)


def parse_host(text: str) -> str:
    if not (host := _host(_plain(text))):
        raise LanestepError(f"{text!r} is not a host: {_EXPECTED}, with no port")
    return host


def _plain(text: str) -> str:
    """Without an input method's full-width forms, or what a chat program adds to make a link."""
    typed = unicodedata.normalize("NFKC", text).replace("。", ".").strip().lower()
    return re.sub(r"^[a-z]+://", "", typed).removesuffix("/")


def _host(typed: str) -> str:
    """Empty if it is none.

    Numbers are read here, because a resolver takes 192.168.1.020 for 192.168.1.16, and 192.168.1
    for 192.168.0.1. Many number pads have a comma where the full stop would be.
    """
    host = typed.strip("[] ")
    try:
        if re.fullmatch(r"[0-9.,]+", host):
            numbers = re.split(r"[.,]", host.removesuffix("."))
            return str(ipaddress.IPv4Address(".".join(str(int(it)) for it in numbers)))
        if ":" in host:
            ipaddress.IPv6Address(host)
    except ValueError:
        return ""
    return host if all(c.isalnum() or c in ".-_:%" for c in host) else ""


def _port(typed: str, text: str) -> int:
    if not (re.fullmatch(r"\s*[0-9]{1,5}", typed) and 0 < int(typed) <= 65535):
        raise LanestepError(f"{text!r} has a bad port: expected a number from 1 to 65535")
    return int(typed)
