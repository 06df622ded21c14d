from hypothesis import given, settings
from hypothesis import strategies as st

from game.protocol.datagram import DatagramCodec, kind_and_token, pack_plain, plain_body
from tests.network import sealed

TOKEN = b"12345678"


def test_the_headers_have_their_documented_layout():
    assert DatagramCodec(TOKEN).seal(16, b"body") == b"\x1012345678\x01\0\0\0body"
    plain = pack_plain(2, TOKEN, b"body")
    assert plain == b"\x0212345678body"
    assert (kind_and_token(plain), plain_body(plain)) == ((2, TOKEN), b"body")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 50)))
def test_each_datagram_is_opened_once_in_any_order(numbers):
    codec = DatagramCodec(TOKEN)
    bodies = [codec.open(sealed(16, TOKEN, number, bytes([number]))) for number in numbers]
    assert [body[0] for body in bodies if body] == list(dict.fromkeys(numbers))
    assert codec.received == len(set(numbers))


def test_a_datagram_from_long_ago_is_a_replay():
    codec = DatagramCodec(TOKEN)
    assert codec.open(sealed(16, TOKEN, 2**32 - 1, b"")) == b""
    assert codec.open(sealed(16, TOKEN, 5, b"")) is None
