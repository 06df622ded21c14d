"""The relay as a sans-I/O state machine. Datagrams and the time go in; datagrams come out."""

import logging
from dataclasses import dataclass

from game.errors import LanestepError
from game.protocol import discovery, wire
from game.protocol.address import Address
from game.protocol.clock import AwakeClock
from game.protocol.codec import Decoder
from game.protocol.datagram import HEADER_SIZE, kind_and_token, pack_plain
from game.protocol.handshake import Answer, Refused, Welcome
from game.protocol.limits import name_key
from game.protocol.messages import Notice, NoticeKind, ToRelay
from game.protocol.reliable_channel import CHANNEL_ROUND_S
from game.protocol.replay_fork import ReplayFork
from game.protocol.wire import (
    FAST_RESENDS,
    FIRST_IN_CONNECTION,
    INPUT,
    LIVE,
    MAX_DATAGRAM,
    PROMPT_ACKS,
)
from server.admission import Admission, Limits
from server.log.journal import JournalQueue, JournalWrite, SavedRoom
from server.rejoin.catch_up import CatchUpServer
from server.room import member_requests, persistence
from server.room.room import RelayDeps, Room
from server.scheduler import TickScheduler
from server.session.cookies import Cookies
from server.session.handshakes import Applicant, Handshakes
from server.session.peer import DATAGRAM_COST, Outbox, Peer
from server.session.roster import Member

IDLE_S = 0.25  # the longest that a relay with nothing to do sleeps
_INPUT_SIZE, _unpack_input = wire.INPUT_BODY.size, wire.INPUT_BODY.unpack_from
_FLAGS = [(n & LIVE > 0, n & PROMPT_ACKS > 0, n & FAST_RESENDS > 0) for n in range(256)]

# The caller must finish the writes first: a frame is in the journal before anyone is sent it.
Output = tuple[list[JournalWrite], list[tuple[bytes, Address]]]

log = logging.getLogger(__name__)
_decode_message: Decoder[ToRelay] = Decoder(ToRelay)


@dataclass(slots=True)
class Session:
    """An open connection, and whom it belongs to."""

    peer: Peer
    member: Member
    room: Room
    ip: str  # the address that it joined from


class Relay:
    """Admits clients, routes each datagram to its room, and runs the rooms' timers."""

    def __init__(self, now: float, deps: RelayDeps, limits: Limits, private_key: bytes) -> None:
        self.sessions: dict[bytes, Session] = {}  # by token
        self.rooms: dict[str, Room] = {}  # by name_key
        self.scheduler = TickScheduler()
        self._admission = Admission(self.rooms, limits, deps.sync)
        self._deps = deps
        self._clock = AwakeClock(now)
        self._outbox = Outbox()
        key = deps.random_bytes(32)
        self.id = deps.random_bytes(discovery.RELAY_ID_SIZE)
        self._cookies, self._journals = Cookies(key), JournalQueue(key)
        self._handshakes = Handshakes(
            private_key, deps.random_bytes, self._cookies, self, self._outbox
        )
        self._catch_up = CatchUpServer()
        self._channels_at = self._cleanup_at = 0.0

    def resume(self, saved: SavedRoom, idle_s: float) -> None:
        room = persistence.read_room(saved, idle_s)
        if name_key(room.name) in self.rooms:
            raise LanestepError("a newer match has its room")
        persistence.resume(room, saved, self._deps, self._journals, self.id)
        if not room.closed:
            self._add_room(room)
            log.info("room %r: the %s is resumed", room.name, "match" if room.match else "lobby")

    def fork(self, fork: ReplayFork) -> None:
        self._add_room(persistence.fork_room(fork, self._deps, self._journals))

    def advance(self, now: float) -> None:
        """Set the time for every `receive` and `poll` until the next call."""
        self._clock.advance(now)

    def receive(self, data: bytes, address: Address) -> None:
        """Anything that is malformed, forged or repeated is dropped in silence."""
        if not HEADER_SIZE <= len(data) <= MAX_DATAGRAM:
            return
        kind, token = kind_and_token(data)
        if kind < FIRST_IN_CONNECTION or (session := self.sessions.get(token)) is None:
            self._on_unconnected(kind, token, data, address)
            return
        peer = session.peer
        codec = peer.codec
        newest_before = codec.newest
        if (body := codec.open(data)) is None:
            return
        if newest := codec.newest > newest_before:
            peer.heard_at = self._clock.now
        if address != peer.address and (newest or kind == wire.PATH_RESPONSE):
            self._on_new_address(peer, kind, body, address)
        if kind != INPUT:
            self._on_control(session, kind, body)
        else:
            self._on_input(peer, body, newest)

    def poll(self) -> Output:
        """Do what is due, and hand out everything to write and to send."""
        now, outbox = self._clock.now, self._outbox
        for room in self.scheduler.run(now):
            self._forget_room(room)
        if self._handshakes.queue:
            self._handshakes.run_one(now)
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
        due = self._clock.now + (0 if self._handshakes.queue else IDLE_S)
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

    def drop(self, room: Room) -> None:
        """After `poll` has raised `RoomFailed`. Its players keep their replays."""
        self._forget_room(room)
        room.close()

    def stop(self) -> Output:
        """Tell everyone. Each room stays in its journal, to be resumed."""
        for room in self.rooms.values():
            room.roster.broadcast(Notice(NoticeKind.RELAY_STOPPING))
        self._flush_channels()
        return self._take_output()

    # Open connections

    def _on_input(self, peer: Peer, body: bytes, newest: bool) -> None:
        """Acknowledgements are the same under every scheme. Commands are up to the match's host."""
        if (size := len(body)) < _INPUT_SIZE:
            return
        number, acked, sends, flags, _ = _unpack_input(body)
        if number != peer.match_number:
            return
        if newest:
            peer.acked, peer.sends_per_frame = acked, sends
            peer.live, peer.prompt_acks, peer.fast_resends = _FLAGS[flags]
            if peer.live:
                peer.live_at = peer.heard_at
        if size > _INPUT_SIZE and peer.host:
            peer.host.on_input(peer, INPUT, body, self._clock.now)

    def _on_control(self, session: Session, kind: int, body: bytes) -> None:
        peer, member, room, now = session.peer, session.member, session.room, self._clock.now
        if member.peer is not peer or not peer.budget.take(now, len(body) + DATAGRAM_COST):
            return
        if kind == wire.SEGMENT:
            for packed in peer.channel.receive(body):
                if (message := _decode_message(packed)) is not None:
                    member_requests.on_message(room, member, message, now)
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
        elif room.match and room.match.latency and kind == wire.ECHO:
            room.match.latency.on_echo(peer, body, now)
        elif peer.host:
            peer.host.on_input(peer, kind, body, now)
        if self._outbox.closed:
            self._forget_closed()

    def _on_new_address(self, peer: Peer, kind: int, body: bytes, address: Address) -> None:
        """Connection migration: traffic moves to a new address once that has returned a cookie.

        A stranger can race a copy of a datagram here, and pass the challenge on. So an empty one
        goes to the old address first, and a client that gets it does not answer the other.
        """
        now, token = self._clock.now, peer.codec.token
        if kind == wire.PATH_RESPONSE and self._cookies.valid(body, token, address, now):
            peer.address = address
        elif len(body) >= wire.COOKIE_SIZE:  # so that the challenge is no larger
            peer.send_datagram(wire.PATH_CHALLENGE, b"")
            challenge = peer.codec.seal(
                wire.PATH_CHALLENGE, self._cookies.make(token, address, now)
            )
            self._outbox.datagrams.append((challenge, address))

    # Outside a connection

    def _on_unconnected(self, kind: int, token: bytes, data: bytes, address: Address) -> None:
        if kind >= FIRST_IN_CONNECTION:
            self._outbox.datagrams.append((pack_plain(wire.RESET, token), address))
        elif kind != wire.QUERY:
            self._handshakes.receive(kind, token, data, address, self._clock.now)
        elif discovery.is_query(data):
            rooms = (room.listing() for room in self.rooms.values() if not room.abandoned)
            self._outbox.datagrams.append((discovery.pack_reply(token, self.id, rooms), address))

    def allow_handshake(self, ip: str) -> bool:
        return self._admission.allow_handshake(ip, self._clock.now)

    def verifier_of(self, room: str) -> bytes:
        return self._admission.verifier_of(room)

    def admit(self, applicant: Applicant) -> Answer | None:
        """None for a client whose connection is still open, as after a forged RESET."""
        now, join, token = self._clock.now, applicant.join, applicant.codec.token
        if join.replaces in self.sessions or token in self.sessions:
            return None
        room = self._admission.room_for(applicant, now)
        if isinstance(room, Refused):
            return room
        if self.rooms.get(name_key(room.name)) is not room:
            room.attach(self._deps, self._journals, self._journals.new_journal())
            self._add_room(room)
        peer = Peer(applicant.codec, applicant.address, self._outbox, now)
        member = room.admit(join, applicant.player_key, peer, now)
        if isinstance(member, Refused):
            return member
        ip = applicant.address[0]
        self.sessions[token] = Session(peer, member, room, ip)
        self._admission.connections[ip] += 1
        return Welcome(member.id)

    # Housekeeping

    def _add_room(self, room: Room) -> None:
        self.rooms[name_key(room.name)] = room
        self.scheduler.add(room, self._clock.now)

    def _forget_room(self, room: Room) -> None:
        if self.rooms.get(name_key(room.name)) is room:
            del self.rooms[name_key(room.name)]

    def _take_output(self) -> Output:
        output = self._journals.writes, self._outbox.datagrams
        self._journals.writes, self._outbox.datagrams = [], []
        return output

    def _forget_closed(self) -> None:
        connections = self._admission.connections
        while self._outbox.closed:
            peer = self._outbox.closed.pop()
            if session := self.sessions.pop(peer.codec.token, None):  # none if admitting it failed
                connections[session.ip] -= 1
                if not connections[session.ip]:
                    del connections[session.ip]
            self._outbox.busy.pop(peer, None)
            self._catch_up.forget(peer)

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
        self._handshakes.forget_old(now)
