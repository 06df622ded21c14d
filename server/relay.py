"""The relay as a sans-I/O state machine. Datagrams and the time go in; datagrams come out."""

import itertools
import logging
from collections import OrderedDict
from dataclasses import dataclass

from game.errors import LanestepError
from game.protocol import datagram, discovery, wire
from game.protocol.address import Address
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder, encode
from game.protocol.datagram import HEADER_SIZE, DatagramCodec, kind_and_token
from game.protocol.handshake import Join, Refused, Welcome
from game.protocol.limits import name_key
from game.protocol.messages import Notice, NoticeKind, ToRelay
from game.protocol.reliable_channel import CHANNEL_ROUND_S
from game.protocol.replay_fork import ReplayFork
from game.version import PROTOCOL_VERSION
from server.admission import Admission, Limits
from server.log.journal import JournalQueue, JournalWrite, SavedRoom
from server.match.match import ABSENT_AFTER_S
from server.rejoin.catch_up import CatchUpServer
from server.room import persistence
from server.room.room import RelayDeps, Room
from server.scheduler import TickScheduler
from server.session.cookies import LIFETIME_S, Cookies
from server.session.peer import DATAGRAM_COST, Outbox, Peer
from server.session.roster import Member

IDLE_S = 0.25  # the longest that a relay with nothing to do sleeps
MAX_RETIRED_TOKENS = 50_000
_INPUT_SIZE, _unpack_input = wire.INPUT_BODY.size, wire.INPUT_BODY.unpack_from

# The caller must finish the writes first: a frame is in the journal before anyone is sent it.
Output = tuple[list[JournalWrite], list[tuple[bytes, Address]]]

log = logging.getLogger(__name__)
_decode_join: Decoder[Join] = Decoder(Join)
_decode_message: Decoder[ToRelay] = Decoder(ToRelay)


@dataclass(slots=True)
class Session:
    """An open connection, and whom it belongs to."""

    peer: Peer
    member: Member
    room: Room
    ip: str  # the address that it joined from


class Relay:
    """Answers handshakes, routes each datagram to its room, and runs the rooms' timers."""

    def __init__(self, now: float, deps: RelayDeps, limits: Limits, relay_id: bytes = b"") -> None:
        self.sessions: dict[bytes, Session] = {}  # by token
        self.rooms: dict[str, Room] = {}  # by name_key
        self.scheduler = TickScheduler()
        self._admission = Admission(self.rooms, limits, deps.sync)
        self._deps = deps
        self._clock = AwakeClock(now)
        self._outbox = Outbox()
        key = deps.random_bytes(32)
        self.id = relay_id or deps.random_bytes(wire.RELAY_ID_SIZE)
        self._cookies, self._journals = Cookies(key), JournalQueue(self.id, key)
        self._catch_up = CatchUpServer()
        # Tokens that were refused or closed, for as long as their JOIN could be replayed:
        self._retired: OrderedDict[bytes, tuple[float, bytes]] = OrderedDict()
        self._channels_at = self._cleanup_at = 0.0

    def resume(self, saved: SavedRoom, idle_s: float) -> None:
        room = persistence.read_room(saved, idle_s)
        if name_key(room.name) in self.rooms:
            raise LanestepError("a newer match has its room")
        persistence.resume(room, saved, self._deps, self._journals)
        if not room.closed:
            self._add_room(room)
            log.info("room %r: the %s is resumed", room.name, "match" if room.match else "lobby")

    def fork(self, fork: ReplayFork) -> None:
        self._add_room(persistence.fork_room(fork, self.id, self._deps, self._journals))

    def advance(self, now: float) -> None:
        """Set the time for every `receive` and `poll` until the next call."""
        self._clock.advance(now)

    def receive(self, data: bytes, address: Address) -> None:
        """Anything that is malformed, unproven or repeated is dropped in silence."""
        if not HEADER_SIZE <= len(data) <= wire.MAX_DATAGRAM:
            return
        kind, token = kind_and_token(data)
        if kind < wire.FIRST_SEALED:
            self._on_handshake(kind, token, data, address)
            return
        session = self.sessions.get(token)
        if session is None:
            self._reply(wire.RESET, token, b"", address)
            return
        peer = session.peer
        newest_before = peer.codec.newest
        if (body := peer.codec.open(data)) is None:
            return
        if newest := peer.codec.newest > newest_before:
            peer.heard_at = self._clock.now
            if address != peer.address:
                self._on_new_address(peer, kind, body, address)
        if kind == wire.INPUT:
            self._on_input(session, body, newest)
        else:
            self._on_control(session, kind, body)

    def poll(self) -> Output:
        """Do what is due, and hand out everything to write and to send."""
        now, outbox = self._clock.now, self._outbox
        for room in self.scheduler.run(now):
            if self.rooms.get(name_key(room.name)) is room:
                del self.rooms[name_key(room.name)]
        if outbox.closed:
            self._forget_closed()
        if outbox.busy and now >= self._channels_at:
            self._flush_channels()
        self._catch_up.serve(now)
        if now >= self._cleanup_at:
            self._clean_up()
        return self._take_output()

    @property
    def due(self) -> float:
        """When `poll` next has work, on the caller's clock."""
        due = self._clock.now + IDLE_S
        channels_at = self._channels_at if self._outbox.busy else None
        for moment in (self.scheduler.due, self._catch_up.due, channels_at):
            if moment is not None and moment < due:
                due = moment
        return self._clock.to_caller_time(due)

    def on_journal_status(self, journal_id: bytes, error: OSError | None) -> None:
        """That journal's writes have begun to fail, or have caught up again."""
        for room in self.rooms.values():
            if room.journal.id == journal_id:
                room.on_journal_status(error)

    def stop(self) -> Output:
        """Tell everyone. Each room stays in its journal, to be resumed."""
        for room in self.rooms.values():
            room.roster.broadcast(Notice(NoticeKind.RELAY_STOPPING))
        self._flush_channels()
        return self._take_output()

    # Open connections

    def _on_input(self, session: Session, body: bytes, newest: bool) -> None:
        """Acknowledgements are the same under every scheme. Commands are up to the match's host."""
        peer, match, size = session.peer, session.room.match, len(body)
        if match is None or size < _INPUT_SIZE:
            return
        number, acked, sends, live, _ = _unpack_input(body)
        if number != peer.match_number:
            return
        seat = session.member.seat
        if newest:
            peer.acked, peer.sends_per_frame, peer.live = acked, sends, live
            if live and seat is not None:
                match.present_until[seat] = self._clock.now + ABSENT_AFTER_S
        if size > _INPUT_SIZE:
            session.room.host.on_input(peer, seat, wire.INPUT, body, self._clock.now)

    def _on_control(self, session: Session, kind: int, body: bytes) -> None:
        peer, member, room, now = session.peer, session.member, session.room, self._clock.now
        if member.peer is not peer or not peer.budget.take(now, len(body) + DATAGRAM_COST):
            return
        if kind == wire.SEGMENT:
            for packed in peer.channel.receive(body):
                if (message := _decode_message(packed)) is not None:
                    room.on_message(member, message, now)
            peer.flush_channel(now)
        elif kind == wire.PING and len(body) == wire.PING_BODY.size:
            ping, peer.rtt_ms, queue, peer.loss_percent, rate = wire.PING_BODY.unpack(body)
            peer.queue_ms = peer.rtt_ms * queue // 100
            peer.send_rate = min(max(rate, wire.MIN_SEND_RATE), wire.MAX_SEND_RATE)
            peer.send_datagram(wire.PONG, wire.PONG_BODY.pack(ping, peer.codec.received & 0xFFFF))
        elif kind == wire.BYE:
            room.remove(member, now, on_purpose=True)
        elif room.match and kind == wire.FETCH:
            self._catch_up.on_fetch(peer, room.match.download, body)
        elif room.match:
            room.host.on_input(peer, member.seat, kind, body, now)
        if self._outbox.closed:
            self._forget_closed()

    def _on_new_address(self, peer: Peer, kind: int, body: bytes, address: Address) -> None:
        """Connection migration: traffic moves to a new address once that has answered a cookie."""
        now, token = self._clock.now, peer.codec.token
        if kind == wire.PROOF and self._cookies.valid(body, token, address, now):
            peer.address = address
        elif HEADER_SIZE + len(body) >= datagram.PLAIN_HEADER_SIZE + wire.COOKIE_SIZE:
            self._reply(wire.PROVE, token, self._cookies.make(token, address, now), address)

    # The handshake

    def _on_handshake(self, kind: int, token: bytes, data: bytes, address: Address) -> None:
        """Until a cookie comes back, no answer is larger than its request and nothing is kept."""
        now, body = self._clock.now, datagram.plain_body(data)
        if kind == wire.HELLO and len(body) == wire.HELLO_BODY.size:
            magic, version = wire.HELLO_BODY.unpack(body)
            if magic == wire.MAGIC and version == PROTOCOL_VERSION:
                cookie = self._cookies.make(token, address, now)
                self._reply(wire.COOKIE, token, cookie + self.id, address)
            elif magic == wire.MAGIC:
                ours = wire.WRONG_PROTOCOL_BODY.pack(PROTOCOL_VERSION)
                self._reply(wire.WRONG_PROTOCOL, token, ours, address)
        elif kind == wire.JOIN:
            proven = self._cookies.valid(body[: wire.COOKIE_SIZE], token, address, now)
            if proven and (answer := self._answer_join(token, body[wire.COOKIE_SIZE :], address)):
                self._reply(wire.ANSWER, token, answer, address)
        elif kind == wire.QUERY and discovery.is_query(data):
            rooms = (room.listing() for room in self.rooms.values() if not room.abandoned)
            self._outbox.datagrams.append((discovery.pack_reply(token, self.id, rooms), address))

    def _reply(self, kind: int, token: bytes, body: bytes, address: Address) -> None:
        self._outbox.datagrams.append((datagram.pack_plain(kind, token, body), address))

    def _answer_join(self, token: bytes, packed: bytes, address: Address) -> bytes:
        """A JOIN that is sent again gets its first answer again."""
        now, ip = self._clock.now, address[0]
        if session := self.sessions.get(token):
            return encode(Welcome(session.member.id))
        if token in self._retired:
            return self._retired[token][1]
        join = _decode_join(packed) if self._admission.allow_join(ip, now) else None
        if join is None:
            return b""
        peer = Peer(DatagramCodec(token), address, self._outbox, now)
        room = self._admission.room_for(join, ip, now)
        if isinstance(room, Room) and self.rooms.get(name_key(room.name)) is not room:
            room.attach(self._deps, self._journals, self._journals.new_journal())
            self._add_room(room)
        member = room if isinstance(room, Refused) else room.admit(join, peer, now)
        self._forget_closed()
        if isinstance(member, Refused):
            self._retire_token(token, encode(member))
            return encode(member)
        assert isinstance(room, Room)
        self.sessions[token] = Session(peer, member, room, ip)
        self._admission.connections[ip] += 1
        return encode(Welcome(member.id))

    # Housekeeping

    def _add_room(self, room: Room) -> None:
        self.rooms[name_key(room.name)] = room
        self.scheduler.add(room, self._clock.now)

    def _take_output(self) -> Output:
        output = self._journals.writes, self._outbox.datagrams
        self._journals.writes, self._outbox.datagrams = [], []
        return output

    def _retire_token(self, token: bytes, answer: bytes) -> None:
        self._retired[token] = self._clock.now + LIFETIME_S, answer
        if len(self._retired) > MAX_RETIRED_TOKENS:
            self._retired.popitem(last=False)

    def _forget_closed(self) -> None:
        connections = self._admission.connections
        while self._outbox.closed:
            peer = self._outbox.closed.pop()
            ip = self.sessions.pop(peer.codec.token).ip
            connections[ip] -= 1
            if not connections[ip]:
                del connections[ip]
            self._outbox.busy.pop(peer, None)
            self._catch_up.forget(peer)
            self._retire_token(peer.codec.token, b"")

    def _flush_channels(self) -> None:
        now, busy = self._clock.now, self._outbox.busy
        self._channels_at = now + CHANNEL_ROUND_S
        for peer in list(busy):
            peer.flush_channel(now)
            if peer.channel.idle:
                del busy[peer]

    def _clean_up(self) -> None:
        now = self._clock.now
        self._cleanup_at = now + 1
        self._admission.forget_idle(now)
        stale = itertools.takewhile(lambda token: self._retired[token][0] < now, self._retired)
        for token in list(stale):
            del self._retired[token]
