"""The Noise handshake and the PAKE, against published vectors and as this project uses them."""

from base64 import b64decode

import cpace
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from game.protocol import key_exchange
from game.protocol.key_exchange import KeyExchange, public_key
from game.protocol.password import PasswordProof, hash_password, verifier_for

# Noise_XX_25519_AESGCM_SHA256 with no prologue and empty payloads, from vectors.txt of flynn/noise.
STATIC = bytes(range(0x00, 0x20)), bytes(range(0x01, 0x21))
EPHEMERAL = bytes(range(0x20, 0x40)), bytes(range(0x41, 0x61))
NOISE_MESSAGES = (
    "358072d6365880d1aeea329adf9121383851ed21a28e3b75e965d0d2cd166254",
    "64b101b1d0be5a8704bd078f9895001fc03e8e9f9522f188dd128d9846d484665393019dbd6f438795da206db088"
    "6610b26108e424142c2e9b5fd1f7ea70cde8767ce62d7e3c0e9bcefe4ab872c0505b9e824df091b74ffe10a2b328"
    "09cab21f",
    "e610eadc4b00c17708bf223f29a66f02342fbedf6c0044736544b9271821ae40e70144cecd9d265dffdc5bb8e051"
    "c3f83db32a425e04d8f510c58a43325fbc56",
)
FIRST_TRANSPORT = b"yellowsubmarine", "9ea1da1ec3bfecfffab213e537ed17"  # without its tag

# CPACE-X25519-SHA512, from testvectors.json of the CFRG's draft-irtf-cfrg-cpace.
CPACE = {
    name: b64decode(value)
    for name, value in {
        "PRS": "UGFzc3dvcmQ=",
        "CI": "b2MLQl9yZXNwb25kZXILQV9pbml0aWF0b3I=",
        "sid": "fktHkdao7wGbk2x5+38sVw==",
        "ya": "IbT0vZ5k7TVcPrZ2oo6+2vbY8XvcNlmVsxkJcVMEQIA=",
        "Ya": "GwLa1tvSmge20oyeBMsvGE8HNDUOMrt+Yv+dvP22PRU=",
        "yb": "hIsHef9BXwr06hTfndHTwprEHYNseAiJbE66GcUaxAo=",
        "Yb": "IM2llV+CxJMVRby/QHWM4QENfbTbKpBwE9eceo/PlX8=",
        "ISK": "oFHuXuJJnRbaP2n0MCGLjqlKGKRbZ/noZJWzgsM9FKXD"
        "jOzAzINPlg454NG/fXa5711U7sxeDzhsl60S2ow9Xw==",
    }.items()
}
LOW_ORDER = [
    b64decode(point)
    for point in (
        "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=",
        "AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=",
        "7P///////////////////////////////////////38=",
        "4Ot6fDtBuK4WVuP68Z/EatoJjeucMrH9hmIFFl9JuAA=",
        "X5yVvKNQjCSx0LFVnIPvWwREXMRYHI6G2CJO3dCfEVc=",
    )
]


@pytest.mark.parametrize("with_forgeries", [False, True])
def test_the_handshake_gives_the_published_messages_and_keys(with_forgeries, monkeypatch):
    monkeypatch.setattr(key_exchange, "DatagramCodec", lambda token, *keys: keys)
    sides = [KeyExchange(n == 0, STATIC[n], EPHEMERAL[n], b"") for n in (0, 1)]
    for number, expected in enumerate(NOISE_MESSAGES):
        message, reader = sides[number % 2].write(b""), sides[1 - number % 2]
        if with_forgeries and number:
            for false in (b"", message[:-1], bytes(len(message)), message[:-1] + b"?"):
                assert reader.read(false) is None
        assert (message.hex(), reader.read(message)) == (expected, b"")
    (up, down), (payload, ciphertext) = sides[0].codec(b""), FIRST_TRANSPORT
    assert sides[1].codec(b"") == (down, up) != (up, down)
    assert AESGCM(up).encrypt(bytes(12), payload, None)[:-16].hex() == ciphertext
    assert [side.remote_key for side in sides] == [public_key(STATIC[1]), public_key(STATIC[0])]
    assert sides[0].handshake_hash == sides[1].handshake_hash


def test_cpace_gives_the_published_shares_and_key(monkeypatch):
    scalars = iter((CPACE["ya"], CPACE["yb"]))
    monkeypatch.setattr(cpace.secrets, "token_bytes", lambda _: next(scalars))
    given = {"prs": CPACE["PRS"], "sid": CPACE["sid"], "ci": CPACE["CI"]}
    a = cpace.CPace.start(role=cpace.CPaceRole.INITIATOR, ad=b"ADa", **given)
    b = cpace.CPace.start(role=cpace.CPaceRole.RESPONDER, ad=b"ADb", **given)
    a.derive(b.public_share, b"ADb")
    b.derive(a.public_share, b"ADa")
    assert (a.public_share, b.public_share) == (CPACE["Ya"], CPACE["Yb"])
    assert a.isk == b.isk == CPACE["ISK"]


@pytest.mark.parametrize("point", LOW_ORDER)
def test_a_point_of_low_order_is_refused_by_both(point):
    relay = KeyExchange(False, STATIC[1], EPHEMERAL[1], b"")
    relay.read(point)
    with pytest.raises(ValueError, match="shared key"):
        relay.write(b"")
    proof = PasswordProof(True, b"verifier", b"hash")
    proof.receive_share(point)
    assert not proof.accepts(proof.tag)


@pytest.mark.parametrize(
    ("verifier", "handshake_hash", "proven"),
    [(b"right", b"ours", True), (b"wrong", b"ours", False), (b"right", b"the middle's", False)],
)
def test_a_proof_holds_for_one_password_in_one_handshake(verifier, handshake_hash, proven):
    relay = PasswordProof(True, b"right", b"ours")
    client = PasswordProof(False, verifier, handshake_hash)
    client.receive_share(relay.share)
    relay.receive_share(client.share)
    assert relay.accepts(client.tag) == client.accepts(relay.tag) == proven
    assert not client.accepts(client.tag)


def test_a_verifier_depends_on_password_room_and_relay_but_not_on_the_rooms_letter_case():
    hashed = hash_password("Main", "secret")
    assert hashed == hash_password(" main", "secret")
    assert hashed not in (hash_password("other", "secret"), hash_password("main", "Secret"))
    assert verifier_for(b"one relay", hashed) != verifier_for(b"another", hashed)
