import socket

import pytest

from game.errors import LanestepError
from game.io.udp import drain, listen, resolve
from game.protocol.address import parse_address


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("10.0.0.5", "10.0.0.5", 15151),
        (" Friends-PC : 9000\r\n", "friends-pc", 9000),
        ("192。168。1。5：7", "192.168.1.5", 7),
        ("::1", "::1", 15151),
        ("[::1]", "::1", 15151),
        ("[FE80::1]:80", "fe80::1", 80),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, host, port):
    assert parse_address(typed) == (host, port)


@pytest.mark.parametrize(
    "typed", ["", ":80", "a b", "host:", "host:0", "host:65536", "h:８", "a/b"]
)
def test_a_mistyped_address_is_quoted_in_the_error(typed):
    with pytest.raises(LanestepError, match="expected") as error:
        parse_address(typed)
    assert repr(typed) in str(error.value)


def test_an_unknown_name_is_named(monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(LanestepError, match="no machine named 'nobody'"):
        resolve(parse_address("nobody"))


def test_a_port_in_use_is_named():
    with listen(("127.0.0.1", 0)) as first:
        address = first.getsockname()
        with pytest.raises(LanestepError, match=f"cannot listen on UDP 127.0.0.1:{address[1]}"):
            listen(address)


def test_the_reset_that_windows_reports_for_a_departed_client_loses_nobody_else_a_datagram():
    class WindowsSocket:
        results = iter([(b"a", 1), ConnectionResetError(), OSError(10040), (b"b", 2)])

        def recvfrom(self, _):
            result = next(self.results, BlockingIOError())
            if isinstance(result, OSError):
                raise result
            return result

    assert list(drain(WindowsSocket())) == [(b"a", 1), (b"b", 2)]
