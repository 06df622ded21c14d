"""The client's side of one handshake. `server.session.handshakes` is the relay's.

    HELLO --cookie--> INITIATION --response--> JOIN --answer--> done
                                                 '--challenge--> PAKE_RESPONSE --answer--> done

Each request is repeated until its reply comes. Nothing that a stranger could have sent ends the
handshake: at most it becomes the `hint` that explains a timeout.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from game.protocol import wire
from game.protocol.codec import Decoder, encode
from game.protocol.datagram import DatagramCodec, pack_plain, plain_body
from game.protocol.handshake import PROLOGUE, Answer, Join, Refusal, Refused, Welcome
from game.protocol.key_exchange import KEY_SIZE, KeyExchange, token_for
from game.protocol.password import PasswordProof, verifier_for
from game.version import PROTOCOL_VERSION

# A dozen tries fit before giving up, and the players of a restarted relay do not swamp it.
FIRST_RETRY_S, RETRY_GROWTH, LONGEST_RETRY_S = 0.08, 1.15, 0.5
OTHER_RELAY = Refused(
    Refusal.OTHER_RELAY,
    "the server there is not the one that has your match; to join it anyway, use another name",
)
UNPROVEN = Refused(Refusal.UNPROVEN, "the server could not prove that it knows the room's password")

_decode_answer: Decoder[Answer] = Decoder(Answer)


class Credentials(NamedTuple):
    """What the client proves, and what it requires of the relay. None of it is sent as it is."""

    private_key: bytes  # the player's
    password_hash: bytes = b""
    may_create: bool = False  # the relay may be given the password's verifier, to open the room
    relay_key: bytes = b""  # pinned; without one, any relay will do


class ClientHandshake:
    """Runs until `answer` is set. After a `Welcome`, `codec` is the connection's."""

    def __init__(
        self, join: Join, credentials: Credentials, random_bytes: Callable[[int], bytes], now: float
    ) -> None:
        self._join, self._credentials = join, credentials
        ephemeral = random_bytes(KEY_SIZE)
        self._exchange = KeyExchange(True, credentials.private_key, ephemeral, PROLOGUE)
        self._initiation = self._exchange.write(bytes(wire.INITIATION_PADDING))
        self.token = token_for(self._initiation)
        self.codec: DatagramCodec | None = None
        self.relay_key = b""
        self.answer: Answer | None = None
        self.hint: Refused | None = None
        self._cookie_at = math.inf  # when the first came
        self.joining_at = math.inf  # when JOIN first left
        self._proof: PasswordProof | None = None
        hello = wire.HELLO_BODY.pack(wire.MAGIC, PROTOCOL_VERSION)
        self._request = pack_plain(wire.HELLO, self.token, hello)
        self.due, self._retry_s = now, FIRST_RETRY_S

    @property
    def may_restart(self) -> bool:
        """Not once the password is in play, or a false relay could stall to get more guesses."""
        return self._proof is None

    @property
    def round_trip_s(self) -> float:
        """Of INITIATION and RESPONSE. Loss or a busy relay can only have made it longer."""
        return self.joining_at - self._cookie_at

    def poll(self, now: float) -> list[bytes]:
        if now < self.due:
            return []
        self.due = now + self._retry_s
        self._retry_s = min(self._retry_s * RETRY_GROWTH, LONGEST_RETRY_S)
        return [self._request]

    def receive(self, kind: int, data: bytes, now: float) -> None:
        if self.codec is None:
            self._on_plain(kind, plain_body(data), now)
        elif kind in (wire.PAKE_CHALLENGE, wire.ANSWER) and (body := self.codec.open(data)):
            if kind == wire.ANSWER:
                self._on_answer(_decode_answer(body))
            elif self._expects_proof and not self._proof:
                self._on_challenge(self.codec, body, now)

    def _ask(self, request: bytes, now: float) -> None:
        self._request, self.due, self._retry_s = request, now, FIRST_RETRY_S

    def _on_plain(self, kind: int, body: bytes, now: float) -> None:
        if kind == wire.COOKIE and len(body) == wire.COOKIE_SIZE:
            request = pack_plain(wire.INITIATION, self.token, body + self._initiation)
            if request != self._request:  # the relay answers a stale or false cookie with a new one
                self._ask(request, now)
            self._cookie_at = min(self._cookie_at, now)
        elif kind == wire.WRONG_PROTOCOL and len(body) == wire.WRONG_PROTOCOL_BODY.size:
            (theirs,) = wire.WRONG_PROTOCOL_BODY.unpack(body)
            versions = f"yours is {PROTOCOL_VERSION}, the server's is {theirs}"
            self.hint = Refused(Refusal.VERSION, f"the protocol versions differ: {versions}")
        elif (
            kind == wire.RESPONSE
            and self._cookie_at <= now
            and self._exchange.read(body) is not None
        ):
            if self._credentials.relay_key in (b"", self._exchange.remote_key):
                self._send_join(now)
            else:
                self._exchange.undo_read()  # the true relay may yet answer
                self.hint = OTHER_RELAY

    @property
    def _expects_proof(self) -> bool:
        return bool(self._credentials.password_hash) and not self._credentials.may_create

    @property
    def _verifier(self) -> bytes:
        return verifier_for(self.relay_key, self._credentials.password_hash)

    def _send_join(self, now: float) -> None:
        self.relay_key, self.hint, self.joining_at = self._exchange.remote_key, None, now
        has_password = bool(self._credentials.password_hash)
        verifier = self._verifier if has_password and not self._expects_proof else b""
        join = replace(self._join, has_password=has_password, verifier=verifier)
        self._ask(pack_plain(wire.JOIN, self.token, self._exchange.write(encode(join))), now)
        self.codec = self._exchange.codec(self.token)

    def _on_challenge(self, codec: DatagramCodec, share: bytes, now: float) -> None:
        self._proof = proof = PasswordProof(False, self._verifier, self._exchange.handshake_hash)
        proof.receive_share(share)
        self._ask(codec.seal(wire.PAKE_RESPONSE, proof.share + proof.tag), now)

    def _on_answer(self, answer: Answer | None) -> None:
        if isinstance(answer, Welcome) and self._expects_proof:
            proven = self._proof is not None and self._proof.accepts(answer.pake_tag)
            answer = answer if proven else UNPROVEN
        self.answer = answer
