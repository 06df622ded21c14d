import socket

import pytest

from game.errors import LanestepError
from game.io.udp import drain, listen, resolve
from game.protocol.address import parse_address, parse_host, parse_listen_address


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("10.0.0.5", "10.0.0.5", 15151),
        (" Friends-PC : 9000\r\n", "friends-pc", 9000),
        ("192。168。1。5：7", "192.168.1.5", 7),
        ("１９２．１６８．１．５：８", "192.168.1.5", 8),
        ("192.168.001.020", "192.168.1.20", 15151),
        ("192,168,1,20:9", "192.168.1.20", 9),
        ("192.168.1.20.", "192.168.1.20", 15151),
        ("HTTP://192.168.1.20:15152/", "192.168.1.20", 15152),
        ("4pc.local", "4pc.local", 15151),
        ("fe80::1%eth0", "fe80::1%eth0", 15151),
        ("::1", "::1", 15151),
        ("[::1]", "::1", 15151),
        ("[FE80::1]:80", "fe80::1", 80),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, host, port):
    assert parse_address(typed) == (host, port)


@pytest.mark.parametrize(
    "typed",
    [
        *("", ":80", "a b", "host:", "host:0", "host:65536", "h:٨", "a/b"),
        *("15151", "192.168.1", "192.168.1.256", "192.168..20", "10.0.0.5.15151", "10.0.0.5:1:2"),
    ],
)
def test_a_mistyped_address_is_quoted_in_the_error(typed):
    with pytest.raises(LanestepError, match="expected") as error:
        parse_address(typed)
    assert repr(typed) in str(error.value)


@pytest.mark.parametrize(
    ("typed", "host"), [("9100", "127.0.0.1"), (" :9100", "127.0.0.1"), ("[::]:9100", "::")]
)
def test_a_port_to_listen_on_may_stand_alone(typed, host):
    assert parse_listen_address(typed, "127.0.0.1") == (host, 9100)


def test_a_host_to_bind_takes_no_port():
    assert parse_host(" [::1] ") == "::1"
    with pytest.raises(LanestepError, match="with no port"):
        parse_host("127.0.0.1:15160")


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
