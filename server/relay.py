"""The relay as a state machine: datagrams and the time go in, datagrams come out."""

import itertools
import logging
from collections import OrderedDict
from typing import NamedTuple

from game.protocol import discovery, wire
from game.protocol.address import Address
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder, encode
from game.protocol.handshake import Join, Refused, Welcome
from game.protocol.limits import name_key
from game.protocol.messages import Notice, NoticeKind, ToRelay
from game.version import PROTOCOL_VERSION
from server.admission import Admission, Limits
from server.log.journal import SavedMatch
from server.match.match import ABSENT_AFTER_S
from server.rejoin.catch_up import CatchUpServer
from server.room.room import RelayDeps, Room
from server.scheduler import TickScheduler
from server.session.cookies import LIFETIME_S, Cookies
from server.session.peer import DATAGRAM_COST, Outbox, Peer
from server.session.roster import Member

CHANNEL_ROUND_S = 0.01
IDLE_S = 0.25  # the longest that a relay with nothing to do sleeps
MAX_SPENT_TOKENS = 50_000

log = logging.getLogger(__name__)
_decode_join: Decoder[Join] = Decoder(Join)
_decode_message: Decoder[ToRelay] = Decoder(ToRelay)


class Session(NamedTuple):
    peer: Peer
    person: Member
    room: Room
    host: str  # the IP address that it joined from


class Relay:
    def __init__(self, now: float, deps: RelayDeps, limits: Limits) -> None:
        self.guests: dict[bytes, Session] = {}  # by token
        self.admission = Admission(limits, deps)
        self.scheduler = TickScheduler()
        self._deps = deps
        self._clock = AwakeClock(now)
        self._post = Outbox()
        self._cookies = Cookies(deps.random_bytes(32))
        self.id = deps.store.relay_id if deps.store else deps.random_bytes(wire.RELAY_ID_SIZE)
        self._history = CatchUpServer()
        # Tokens that were refused or closed, for as long as their JOIN could be replayed:
        self._spent: OrderedDict[bytes, tuple[float, bytes]] = OrderedDict()
        self._channels_at = self._tidy_at = 0.0
        for saved in deps.store.recover() if deps.store else ():
            if name_key(saved.seating.room) in self.admission.rooms:
                assert saved.journal
                saved.journal.close()
                log.warning("%s is kept, but a newer match has its room", saved.journal.path)
            else:
                self.resume(saved)

    def resume(self, saved: SavedMatch) -> None:
        self._open(Room.resume(saved, self._deps))
        log.info("room %r: the match is resumed", saved.seating.room)

    def advance(self, now: float) -> None:
        """Tell the time. It holds for every `receive` and `poll` until the next call."""
        self._clock.advance(now)

    def receive(self, data: bytes, address: Address) -> None:
        """Anything that is malformed, unproven or repeated is dropped without a word."""
        size = len(data)
        if not wire.NUMBERED.size <= size <= wire.MAX_DATAGRAM:
            return
        kind, token, number = wire.NUMBERED.unpack_from(data)
        if kind < wire.FIRST_NUMBERED:
            self._meet(kind, token, data, address)
            return
        guest = self.guests.get(token)
        if guest is None:
            self._post.outbox.append((wire.OPENING.pack(wire.RESET, token), address))
            return
        peer = guest.peer
        newest = number > peer.arrivals.newest
        if not peer.arrivals.admit(number):
            return
        if newest:
            peer.heard_at = self._clock.now
            if address != peer.address:
                self._moved(peer, kind, data, address)
        if kind == wire.INPUT:
            if size >= wire.INPUT_HEAD.size:
                self._input(guest, data, newest)
        else:
            self._other(guest, kind, data[wire.NUMBERED.size :])

    def poll(self) -> list[tuple[bytes, Address]]:
        """Do what is due, and hand over every datagram to send."""
        now, post = self._clock.now, self._post
        for room in self.scheduler.run(now):
            if self.admission.rooms.get(name_key(room.name)) is room:
                del self.admission.rooms[name_key(room.name)]
        if post.closed:
            self._forget_closed()
        if post.talking and now >= self._channels_at:
            self._serve_channels()
        self._history.serve(now)
        if now >= self._tidy_at:
            self._tidy()
        outbox, post.outbox = post.outbox, []
        return outbox

    @property
    def due(self) -> float:
        """When `poll` next has work, on the caller's clock."""
        due = self._clock.now + IDLE_S
        channels_at = self._channels_at if self._post.talking else None
        for moment in (self.scheduler.due, self._history.due, channels_at):
            if moment is not None and moment < due:
                due = moment
        return self._clock.to_outside(due)

    def stop(self) -> list[tuple[bytes, Address]]:
        """The farewells to send. Every match stays in its journal, to be resumed."""
        for room in self.admission.rooms.values():
            room.roster.tell_all(Notice(NoticeKind.RELAY_STOPPING))
            if room.match and room.match.journal:
                room.match.journal.close()
        self._serve_channels()
        return self._post.outbox

    # Open connections

    def _input(self, guest: Session, data: bytes, newest: bool) -> None:
        peer, person, room, _ = guest
        _, _, _, number, seen, sends, live, first = wire.INPUT_HEAD.unpack_from(data)
        match = room.match
        if match is None or number != peer.match_number:
            return
        if newest:
            peer.seen, peer.sends_per_frame, peer.live = seen, sends, live
        seat = person.seat
        if seat is not None:
            if newest and live:
                match.present_until[seat] = self._clock.now + ABSENT_AFTER_S
            if len(data) > wire.INPUT_HEAD.size:
                match.frames.take(seat, first, wire.unpack_commands(data, wire.INPUT_HEAD.size))

    def _other(self, guest: Session, kind: int, body: bytes) -> None:
        peer, person, room, _ = guest
        now = self._clock.now
        if person.peer is not peer or not peer.allowance.take(now, len(body) + DATAGRAM_COST):
            return
        if kind == wire.SEGMENT:
            for packed in peer.channel.receive(body):
                if (message := _decode_message(packed)) is not None:
                    room.hear(person, message, now)
            peer.serve_channel(now)
        elif kind == wire.PING and len(body) == wire.PING_BODY.size:
            stamp, peer.rtt_ms, peer.loss_percent = wire.PING_BODY.unpack(body)
            peer.send(wire.PONG, wire.PONG_BODY.pack(stamp, peer.arrivals.count & 0xFFFF))
        elif kind == wire.FETCH and room.match:
            self._history.ask(peer, room.match, body)
        elif kind == wire.TURN_MESSAGES and room.match:
            room.match.hear_notes(peer, person.seat, body, now)
        elif kind == wire.BYE:
            room.part(person, now, on_purpose=True)
        if self._post.closed:
            self._forget_closed()

    def _moved(self, peer: Peer, kind: int, data: bytes, address: Address) -> None:
        """The stream follows a client to a new address only once that has answered a cookie."""
        now, echoed = self._clock.now, data[wire.NUMBERED.size :]
        if kind == wire.PROOF and self._cookies.valid(echoed, peer.token, address, now):
            peer.address = address
        elif len(data) >= wire.COOKIE_LAYOUT.size:
            self._send_cookie(wire.PROVE, peer.token, address)

    # Strangers

    def _meet(self, kind: int, token: bytes, data: bytes, address: Address) -> None:
        """Until a cookie comes back, no answer is larger than its question and nothing is kept."""
        outbox = self._post.outbox
        if kind == wire.HELLO and len(data) == wire.HELLO_LAYOUT.size:
            _, _, magic, version = wire.HELLO_LAYOUT.unpack(data)
            if magic == wire.MAGIC and version == PROTOCOL_VERSION:
                self._send_cookie(wire.COOKIE, token, address, self.id)
            elif magic == wire.MAGIC:
                ours = wire.WRONG_PROTOCOL, token, PROTOCOL_VERSION
                outbox.append((wire.WRONG_PROTOCOL_LAYOUT.pack(*ours), address))
        elif kind == wire.JOIN:
            cookie = data[wire.OPENING.size : wire.COOKIE_LAYOUT.size]
            if self._cookies.valid(cookie, token, address, self._clock.now):
                answer = self._answer(token, data[wire.COOKIE_LAYOUT.size :], address)
                if answer:
                    outbox.append((wire.OPENING.pack(wire.ANSWER, token) + answer, address))
        elif kind == wire.QUERY and discovery.is_query(data):
            rooms = (room.listing() for room in self.admission.rooms.values() if not room.given_up)
            outbox.append((discovery.pack_reply(token, self.id, rooms), address))

    def _send_cookie(self, kind: int, token: bytes, address: Address, tail: bytes = b"") -> None:
        cookie = self._cookies.make(token, address, self._clock.now)
        self._post.outbox.append((wire.COOKIE_LAYOUT.pack(kind, token, cookie) + tail, address))

    def _answer(self, token: bytes, packed: bytes, address: Address) -> bytes:
        """A JOIN that is sent again gets its first answer again."""
        now, host = self._clock.now, address[0]
        if guest := self.guests.get(token):
            return encode(Welcome(guest.person.id))
        if token in self._spent:
            return self._spent[token][1]
        join = _decode_join(packed) if self.admission.heeds(host, now) else None
        if join is None:
            return b""
        peer = Peer(token, address, self._post, now)
        room = self.admission.room_for(join, host, now)
        person = room if isinstance(room, Refused) else room.admit(join, peer, now)
        self._forget_closed()
        if isinstance(person, Refused):
            self._spend(token, encode(person))
            return encode(person)
        assert isinstance(room, Room)
        if self.admission.rooms.get(name_key(room.name)) is not room:
            self._open(room)
        self.guests[token] = Session(peer, person, room, host)
        self.admission.connections[host] += 1
        return encode(Welcome(person.id))

    # Housekeeping

    def _open(self, room: Room) -> None:
        self.admission.rooms[name_key(room.name)] = room
        self.scheduler.add(room, self._clock.now)

    def _spend(self, token: bytes, answer: bytes) -> None:
        self._spent[token] = self._clock.now + LIFETIME_S, answer
        if len(self._spent) > MAX_SPENT_TOKENS:
            self._spent.popitem(last=False)

    def _forget_closed(self) -> None:
        while self._post.closed:
            peer = self._post.closed.pop()
            host = self.guests.pop(peer.token).host
            self.admission.connections[host] -= 1
            if not self.admission.connections[host]:
                del self.admission.connections[host]
            self._post.talking.pop(peer, None)
            self._history.forget(peer)
            self._spend(peer.token, b"")

    def _serve_channels(self) -> None:
        now, talking = self._clock.now, self._post.talking
        self._channels_at = now + CHANNEL_ROUND_S
        for peer in list(talking):
            peer.serve_channel(now)
            if peer.channel.idle:
                del talking[peer]

    def _tidy(self) -> None:
        now = self._clock.now
        self._tidy_at = now + 1
        self.admission.tidy(now)
        stale = itertools.takewhile(lambda token: self._spent[token][0] < now, self._spent)
        for token in list(stale):
            del self._spent[token]
