from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from hypothesis import given, settings
from hypothesis import strategies as st

from game.protocol.datagram import DatagramCodec, kind_and_token, pack_plain, plain_body

TOKEN, UP, DOWN = b"12345678", bytes(32), bytes(range(32))


def sealed(number, body=b""):
    client = DatagramCodec(TOKEN, UP, DOWN)
    client.sent = number - 1
    return client.seal(16, body)


def relay_end():
    return DatagramCodec(TOKEN, DOWN, UP)


def test_the_headers_have_their_documented_layout():
    header, data = b"\x1012345678\x01\0\0\0", sealed(1, b"body")
    assert data == header + AESGCM(UP).encrypt(header[1:], b"body", header)
    assert len(data) == len(header) + len(b"body") + 16
    plain = pack_plain(2, TOKEN, b"body")
    assert plain == b"\x0212345678body"
    assert (kind_and_token(plain), plain_body(plain)) == ((2, TOKEN), b"body")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 50)))
def test_each_datagram_is_opened_once_in_any_order(numbers):
    codec = relay_end()
    bodies = [codec.open(sealed(number, bytes([number]))) for number in numbers]
    assert [body[0] for body in bodies if body] == list(dict.fromkeys(numbers))
    assert codec.received == len(set(numbers))


def test_a_datagram_from_long_ago_is_a_replay():
    codec = relay_end()
    assert codec.open(sealed(2**32 - 1)) == b""
    assert codec.open(sealed(5)) is None


def test_a_datagram_that_is_cut_reflected_or_changed_in_any_bit_leaves_the_window_alone():
    codec, data = relay_end(), sealed(7, b"body")
    number = int.from_bytes(data)
    flipped = [(number ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]
    for false in [*flipped, *(data[:end] for end in range(len(data))), codec.seal(16, b"own")]:
        assert codec.open(false) is None
    assert (codec.newest, codec.open(sealed(1, b"first"))) == (0, b"first")
