"""The relay's side of every handshake. `game.client.handshake` is the client's.

Nothing is kept for an address until it has returned a cookie, and no reply is larger than its
request. The steps that need public-key arithmetic wait in a queue, of which the relay runs one
between two looks at its timers. So a flood of handshakes uses only the time that matches leave.
"""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from game.protocol import wire
from game.protocol.address import Address
from game.protocol.codec import Decoder, encode
from game.protocol.datagram import DatagramCodec, kind_and_token, pack_plain, plain_body
from game.protocol.handshake import PROLOGUE, Answer, Join, Welcome
from game.protocol.key_exchange import KEY_SIZE, KeyExchange, token_for
from game.protocol.password import SHARE_SIZE, PasswordProof
from game.version import PROTOCOL_VERSION
from server.session.cookies import Cookies
from server.session.peer import Outbox

MAX_QUEUED = 2048  # new handshakes: under a second of work
MAX_KEPT, KEPT_S = 8192, 20.0  # begun or answered; a client has given up by then

_decode_join: Decoder[Join] = Decoder(Join)


class HandshakeFailed(Exception):
    """A queued step has raised, and is off the queue. The argument is its sender's address."""


class Applicant(NamedTuple):
    """A client that has finished the handshake, and what it proved."""

    join: Join
    player_key: bytes
    verifier: bytes  # the one that it gave or proved; empty for no password, or a wrong one
    address: Address
    codec: DatagramCodec


class Gate(Protocol):
    """What the handshakes ask of the relay."""

    def allow_handshake(self, ip: str) -> bool: ...

    def verifier_of(self, room: str) -> bytes:
        """Empty unless that room exists and is locked."""

    def admit(self, applicant: Applicant) -> Answer | None:
        """None leaves it unanswered."""


@dataclass(slots=True)
class _Handshake:
    began_at: float
    expected: int | None  # the kind of its next request
    reply: bytes  # to the last, which gets it again if it is repeated
    # Until JOIN. Thousands of whole `KeyExchange`s would make garbage collections outlast a tick.
    ephemeral: bytes
    initiation: bytes
    request: bytes = b""
    tried: bool = False  # a request for this step has been queued, so another is not for free
    challenge: tuple[Applicant, PasswordProof] | None = None


class Handshakes:
    """Takes every datagram that belongs to no open connection."""

    def __init__(
        self,
        private_key: bytes,
        random_bytes: Callable[[int], bytes],
        cookies: Cookies,
        gate: Gate,
        outbox: Outbox,
    ) -> None:
        self.queue: OrderedDict[tuple[bytes, Address], None] = OrderedDict()
        self._private_key, self._random_bytes = private_key, random_bytes
        self._cookies, self._gate, self._outbox = cookies, gate, outbox
        self._kept: OrderedDict[tuple[bytes, Address], _Handshake] = OrderedDict()  # by token

    def receive(self, kind: int, token: bytes, data: bytes, address: Address, now: float) -> None:
        """Only cheap work is done here."""
        if kind == wire.HELLO:
            self._on_hello(token, plain_body(data), address, now)
        elif kind == wire.INITIATION:
            self._on_initiation(token, data, address, now)
        elif (handshake := self._kept.get((token, address))) is None:
            return
        elif data == handshake.request:
            self._outbox.datagrams.append((handshake.reply, address))
        elif kind == handshake.expected and (data, address) not in self.queue:
            free, handshake.tried = not handshake.tried, True
            if free or self._gate.allow_handshake(address[0]):
                self.queue[data, address] = None

    def run_one(self, now: float) -> None:
        (data, address), _ = self.queue.popitem(last=False)
        try:
            self._run(data, address, now)
        except Exception as error:
            raise HandshakeFailed(address[0]) from error

    def _run(self, data: bytes, address: Address, now: float) -> None:
        kind, token = kind_and_token(data)
        handshake = self._kept.get((token, address))
        if handshake is None:
            if kind == wire.INITIATION:
                self._respond(token, plain_body(data)[wire.COOKIE_SIZE :], address, now)
        elif kind == handshake.expected:
            if kind == wire.JOIN:
                reply = self._on_join(handshake, data, address)
            else:
                reply = self._on_pake_response(handshake, data)
            if reply:
                handshake.request, handshake.reply, handshake.tried = data, reply, False
                self._outbox.datagrams.append((reply, address))

    def forget_old(self, now: float) -> None:
        while self._kept and now - next(iter(self._kept.values())).began_at > KEPT_S:
            self._kept.popitem(last=False)

    def _on_hello(self, token: bytes, body: bytes, address: Address, now: float) -> None:
        if len(body) != wire.HELLO_BODY.size:
            return
        magic, version = wire.HELLO_BODY.unpack(body)
        if magic == wire.MAGIC and version == PROTOCOL_VERSION:
            self._send_cookie(token, address, now)
        elif magic == wire.MAGIC:
            ours = wire.WRONG_PROTOCOL_BODY.pack(PROTOCOL_VERSION)
            self._outbox.datagrams.append((pack_plain(wire.WRONG_PROTOCOL, token, ours), address))

    def _send_cookie(self, token: bytes, address: Address, now: float) -> None:
        cookie = self._cookies.make(token, address, now)
        self._outbox.datagrams.append((pack_plain(wire.COOKIE, token, cookie), address))

    def _on_initiation(self, token: bytes, data: bytes, address: Address, now: float) -> None:
        body = plain_body(data)
        cookie, initiation = body[: wire.COOKIE_SIZE], body[wire.COOKIE_SIZE :]
        if len(initiation) != KEY_SIZE + wire.INITIATION_PADDING or (data, address) in self.queue:
            return
        if handshake := self._kept.get((token, address)):
            if handshake.expected == wire.JOIN:
                self._outbox.datagrams.append((handshake.reply, address))
        elif not self._cookies.valid(cookie, token, address, now):
            self._send_cookie(token, address, now)
        elif (
            len(self.queue) < MAX_QUEUED
            and token == token_for(initiation)
            and self._gate.allow_handshake(address[0])
        ):
            self.queue[data, address] = None

    def _respond(self, token: bytes, initiation: bytes, address: Address, now: float) -> None:
        ephemeral = self._random_bytes(KEY_SIZE)
        try:
            reply = pack_plain(wire.RESPONSE, token, self._exchange(ephemeral, initiation)[1])
        except ValueError:
            return
        self._kept[token, address] = _Handshake(now, wire.JOIN, reply, ephemeral, initiation)
        if len(self._kept) > MAX_KEPT:
            self._kept.popitem(last=False)
        self._outbox.datagrams.append((reply, address))

    def _exchange(self, ephemeral: bytes, initiation: bytes) -> tuple[KeyExchange, bytes]:
        """As far as its response, which is the same each time."""
        exchange = KeyExchange(False, self._private_key, ephemeral, PROLOGUE)
        exchange.read(initiation)  # any bytes of this length are one
        return exchange, exchange.write(b"")

    def _on_join(self, handshake: _Handshake, data: bytes, address: Address) -> bytes:
        exchange, _ = self._exchange(handshake.ephemeral, handshake.initiation)
        if (payload := exchange.read(plain_body(data))) is None:
            return b""
        handshake.ephemeral, handshake.expected = b"", None
        if (join := _decode_join(payload)) is None:
            return b""
        codec = exchange.codec(kind_and_token(data)[1])
        applicant = Applicant(join, exchange.remote_key, join.verifier, address, codec)
        if (
            join.has_password
            and not join.verifier
            and (wanted := self._gate.verifier_of(join.room))
        ):
            proof = PasswordProof(True, wanted, exchange.handshake_hash)
            handshake.challenge = applicant._replace(verifier=wanted), proof
            handshake.expected = wire.PAKE_RESPONSE
            return codec.seal(wire.PAKE_CHALLENGE, proof.share)
        return self._answer(applicant, b"")

    def _on_pake_response(self, handshake: _Handshake, data: bytes) -> bytes:
        assert handshake.challenge
        applicant, proof = handshake.challenge
        if (body := applicant.codec.open(data)) is None:
            return b""
        handshake.challenge = handshake.expected = None
        applicant.codec.received = 0  # the connection has yet to be used
        proof.receive_share(body[:SHARE_SIZE])
        if proof.accepts(body[SHARE_SIZE:]):
            return self._answer(applicant, proof.tag)
        return self._answer(applicant._replace(verifier=b""), b"")

    def _answer(self, applicant: Applicant, pake_tag: bytes) -> bytes:
        answer = self._gate.admit(applicant)
        if isinstance(answer, Welcome):
            answer = Welcome(answer.member, pake_tag)
        return applicant.codec.seal(wire.ANSWER, encode(answer)) if answer else b""
