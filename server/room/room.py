"""A room: members join and leave, and play one match after another.

lobby --all ready, and the draft is over--> playing --a majority reports the end--> ended
  ^------------------ remake ------------------'                                      |
  '------------------------------- rematch, or a newcomer ----------------------------'
"""

import logging
from collections.abc import Callable

from msgspec import Struct, field

from game.protocol import messages as m
from game.protocol.codec import encode
from game.protocol.discovery import RoomListing
from game.protocol.handshake import Join, Refusal, Refused
from game.protocol.limits import Name, SyncScheme
from game.protocol.messages import Notice, NoticeKind, RoomPhase
from game.version import TICK_RATE
from server.log.journal import Journal, JournalQueue
from server.match.match import Match
from server.match.view_access import view_of
from server.referee.client import RefereeClient, RefereeSession
from server.room import chat
from server.room.lobby import Lobby
from server.room.room_mod import RoomMod
from server.room.seating import MATCH_IS_OVER, Seating, bot_seats, is_ejected, share_view, take_seat
from server.room.tally import Tally
from server.session.peer import NO_MATCH, Peer
from server.session.roster import Member, Roster
from server.simulation.pool import WorkerPool
from server.sync.match_host import MatchHost
from server.sync.optimistic import OptimisticHost
from server.sync.state import StateHost
from server.sync.turn_based import TurnBasedHost

PEER_TIMEOUT_S = 30.0  # a client that comes back later repeats the handshake by itself
BROADCAST_S = 0.15  # between two room states, however fast somebody clicks
ABANDON_S = 600  # a match with everyone gone waits this long
KEEP_ALIVE_TICKS = 10 * TICK_RATE
MAX_LOBBY_RECORDS = 256  # in a journal, before a new one replaces it
REMATCH_WAIT_TICKS = 10 * TICK_RATE  # for a player who has yet to see the match end
EJECTED_TEXT = "your game kept going out of step with the others, so a bot has your hero"
_FOR_THE_MATCH = m.StateReport | m.Pause

log = logging.getLogger(__name__)


class RelayDeps(Struct, frozen=True):
    """What every room of a relay shares."""

    random_bytes: Callable[[int], bytes]
    referee: RefereeClient = field(default_factory=RefereeClient)
    sync: SyncScheme = "optimistic"  # unless whoever opens the room chooses
    workers: WorkerPool = field(default_factory=WorkerPool)


class Room(Struct, dict=True, eq=False):
    """Moves between lobby and match, and routes each member's messages to the part they are for.

    Its fields are all that a restarted relay has of it: see `server.room.persistence`.
    """

    name: Name
    verifier: bytes  # of its password, or empty
    rules_digest: bytes
    lobby: Lobby
    opened_by: str = ""  # an IP address
    roster: Roster = field(default_factory=Roster)
    seating: Seating = field(default_factory=Seating)
    match: Match | None = None
    matches: int = 0  # that have begun
    rematch_ticks: int | None = None  # for which a rematch waits for those yet to see the end
    mod: RoomMod = field(default_factory=RoomMod)
    tally: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        self.closed = self.journal_failing = False
        self._ticks = self._empty_s = 0
        self._broadcast_at = -BROADCAST_S

    def attach(self, deps: RelayDeps, journals: JournalQueue, journal: Journal) -> None:
        """Called once, before anything else."""
        self._deps, self._journals, self.journal = deps, journals, journal
        if self.match:
            self._attach_match(self.match)
        if self.roster.members and self.lobby.sync == "state":
            deps.workers.rooms.add(self)  # a resumed room, even past the limit

    def save(self) -> None:
        """Journal the room if it has changed. That is written before anyone is told."""
        if not self.closed:
            self.journal.save_room(encode(self))

    def on_journal_status(self, error: OSError | None) -> None:
        self.journal_failing = error is not None
        if error:
            log.error("room %r goes on without its journal: %s", self.name, error.strerror)
        else:
            log.info("room %r: its journal has caught up", self.name)
        if self.match:
            kind = NoticeKind.JOURNAL_FAILED if error else NoticeKind.JOURNAL_RECOVERED
            self.roster.broadcast(Notice(kind))

    @property
    def phase(self) -> RoomPhase:
        if self.match is None:
            return RoomPhase.LOBBY
        return RoomPhase.ENDED if self.match.over else RoomPhase.PLAYING

    @property
    def abandoned(self) -> bool:
        """Every player has left the match on purpose."""
        return self.match is not None and all(p.left_on_purpose for p in self.roster.players)

    def listing(self) -> RoomListing:
        owner = self.roster.owner
        players, locked = len(self.roster.players), bool(self.verifier)
        name = owner.name if owner else ""
        rest = locked, self.seating.spectators, self.mod.info.name if self.mod.info else ""
        return RoomListing(self.name, name, players, self.phase, *rest, len(self.roster.open_seats))

    # Joining and leaving

    def admit(self, join: Join, player_key: bytes, peer: Peer, now: float) -> Member | Refused:
        opening = not (self.roster.players or self.match or join.spectate)
        if refused := self._reserve_worker((opening and join.sync) or self.lobby.sync):
            return refused
        member = self.roster.find(player_key, join.seat_id) or self._add_newcomer(join, player_key)
        if isinstance(member, Refused):
            return member
        if is_ejected(member, self.match):
            return Refused(Refusal.EJECTED, EJECTED_TEXT)
        between_matches = self.match is None or self.rematch_ticks is not None
        if between_matches and join.returning and not (join.reconnecting or join.spectate):
            return MATCH_IS_OVER
        # A late JOIN from a process that has since crashed opens a connection that stays silent.
        in_use = member.peer is not None and member.peer.codec.received > 0
        if join.reconnecting and in_use and member.process != join.process:
            return Refused(Refusal.REPLACED, "your seat is now played from another window")
        backlog = list(member.backlog)
        self._disconnect(member)
        if member.process != join.process:
            member.process, member.last_line = join.process, 0
        member.peer, member.connected, member.left_on_purpose = peer, True, False
        member.rules_digest = join.rules_digest
        member.send(self._state())
        if self.match and (join.reconnecting or self.rematch_ticks is None):
            self._subscribe(member, peer, now)
        for message in backlog:
            member.send(message)
        self._start_if_ready(now)
        self.save()
        return member

    def _add_newcomer(self, join: Join, player_key: bytes) -> Member | Refused:
        member = self.seating.add_newcomer(self.roster, join, player_key, self.match)
        if isinstance(member, Refused):
            return member
        if member.seat is not None:
            self._want_rematch()
            if self.roster.players == [member]:
                options = join.sync or self.lobby.sync, join.bot_level, join.lag_compensation_ms
                self.lobby = Lobby(*options, join.seed, self.lobby.revision)
                self.lobby.set_options(self.roster, join.options)
        member.ready_with = join.players
        log.info("room %r: %r joined", self.name, member.name)
        asks = member.wants_seat and not join.choose_seat
        kind = NoticeKind.WANTS_SEAT if asks else NoticeKind.JOINED
        self.roster.broadcast(Notice(kind, member.name))
        return member

    def _reserve_worker(self, sync: SyncScheme) -> Refused | None:
        if sync == "state":
            return self._deps.workers.reserve(self, None if self.mod.info else self.rules_digest)
        self._deps.workers.rooms.discard(self)
        return None

    def remove(self, member: Member, now: float, on_purpose: bool) -> None:
        """A seat in a match is kept for its player. Anyone else is forgotten."""
        self._disconnect(member)
        member.left_on_purpose = on_purpose
        if self.match and member.seat is not None:
            self.match.present_until[member.seat] = 0.0
        if not self.match or member.seat is None or (self.match.over and on_purpose):
            self.roster.members.remove(member)
        log.info("room %r: %r %s", self.name, member.name, "left" if on_purpose else "timed out")
        if on_purpose or not self.match:
            self.roster.broadcast(Notice(NoticeKind.LEFT, member.name))
        self._start_if_ready(now)
        self.save()

    def _disconnect(self, member: Member) -> None:
        self.roster.changed, member.connected = True, False
        member.backlog.clear()
        if member.peer:
            if self.match and member.peer in self.match.subscribers:
                self.match.subscribers.remove(member.peer)
            member.peer.close()
            member.peer = None

    def close(self) -> None:
        for member in self.roster:
            self._disconnect(member)
        if self.match:
            self.host.close()
        self._deps.workers.rooms.discard(self)
        self.journal.discard()
        self.closed = True
        log.info("room %r closed", self.name)

    # Timers

    def tick(self, now: float) -> bool:
        """Called every 1/15 s. True to have `repeat` called before the next tick."""
        if match := self.match:
            self.host.tick(now)
            if match.result:
                self.tally.count(self.matches, match.names, match.result.winner)
            if self.rematch_ticks is not None:
                self.rematch_ticks -= 1
                if self.rematch_ticks <= 0 or match.seen_by_all():
                    self._back_to_lobby(now)
        elif self.lobby.draft:
            self.lobby.draft.tick(self.roster)
            self._start_if_ready(now)
        if not self.mod.complete:
            self.mod.request_from(self.roster.owner)
        self._ticks += 1
        if self._ticks % TICK_RATE == 0:
            self._each_second(now)
        if self.roster.changed:
            self.save()
            if now - self._broadcast_at >= BROADCAST_S:
                self._broadcast_state(now)
        return self.match is not None and self.host.send(now, 0)

    def repeat(self, now: float, number: int) -> bool:
        return self.match is not None and self.host.send(now, number)

    def _each_second(self, now: float) -> None:
        if self._reserve_worker(self.lobby.sync):  # the workers have turned out to have other rules
            for member in [member for member in self.roster if member.peer]:
                self.remove(member, now, on_purpose=False)  # it asks to return, and is told why not
        for member in list(self.roster):
            peer = member.peer
            # A member who is connected and has no peer was last heard before the relay restarted.
            silent_s = now - peer.heard_at if peer else self._ticks / TICK_RATE
            if member.connected and (silent_s > PEER_TIMEOUT_S or (peer and peer.broken)):
                self.remove(member, now, on_purpose=False)
            elif peer and is_ejected(member, self.match):
                log.warning("room %r: %r keeps desyncing, and is ejected", self.name, member.name)
                self.roster.broadcast(Notice(NoticeKind.EJECTED, member.name))
                self.remove(member, now, on_purpose=True)  # it asks to return, and is told why not
            elif member.update_link_status(now):
                self.roster.changed = True
        outdated = (
            self.journal.mod != self.mod.packed or self.journal.room_records > MAX_LOBBY_RECORDS
        )
        if outdated and not self.match:
            self._replace_journal()
        self.save()
        if self._ticks % KEEP_ALIVE_TICKS == 0:
            self.journal.keep_alive()
        self._empty_s = 0 if self.roster.owner else self._empty_s + 1
        if self.phase is RoomPhase.PLAYING:
            if self._empty_s > ABANDON_S:
                self.close()
        elif not any(member.connected for member in self.roster):
            self.close()

    # Messages

    def on_message(self, member: Member, message: m.ToRelay, now: float) -> None:
        match message:
            case m.StateHash():
                if self.match and self.match.lockstep and member.seat is not None:
                    self.match.desyncs.on_hash(member.seat, message)
                return  # nearly every message is one, and what it changes is saved each second
            case _ if isinstance(message, _FOR_THE_MATCH):
                if self.match and member.seat is not None:
                    self.match.on_message(member, message, now)
            case m.Pick() if not self.match and member.seat is not None:
                self.lobby.pick(self.roster, member, message)
                self._start_if_ready(now)
            case m.Say() | m.MapPing() if member.chat_budget.take(now):
                chat.forward(self.roster, member, message, self.phase is RoomPhase.PLAYING)
            case m.HasRules() if message.rules_digest != member.rules_digest:
                self._on_has_rules(member, message.rules_digest, now)
            case m.ModWanted() | m.ModPiece():
                if self.mod.on_message(member, message):
                    self.roster.changed = True
                    self._start_if_ready(now)
            case m.LockIn() if self.lobby.draft:
                self.lobby.draft.lock_in(self.roster, member, message)
                self._start_if_ready(now)
            case _ if isinstance(message, m.OwnerRequest):
                if member is self.roster.owner:
                    self._on_owner_request(member, message, now)
            case m.TakeSeat() if member.wants_seat and member.chat_budget.take(now):
                self._take_seat(member, message.seat, now)
            case m.ShareView() if member.seat is not None and self.lobby.sync == "state":
                self._share_view(member, message.member, now)
            case m.Rematch() if member.seat is not None:
                self._want_rematch()
        self.save()

    def _on_owner_request(self, owner: Member, message: m.OwnerRequest, now: float) -> None:
        match message:
            case m.Configure():
                self._configure(message, now)
            case m.ChooseRules() if not self.match:
                if (message.rules_digest, message.mod) != (self.rules_digest, self.mod.info):
                    self._choose_rules(message)
            case m.Kick() if message.member != owner.id:
                self._kick(message.member, now)
            case m.Shuffle() if not self.match and owner.chat_budget.take(now):
                self.lobby.shuffle(self.roster, self._deps.random_bytes)
            case m.StartNow() if not self.match:
                self.lobby.start_now(self.roster, owner)
                self._start_if_ready(now)
            case m.Remake() if self.lobby.draft or self.phase is RoomPhase.PLAYING:
                log.info("room %r: %r remakes", self.name, owner.name)
                self.lobby.call_off(self.roster)
                if self.match:
                    self._back_to_lobby(now)
                self._broadcast_state(now)
                self.roster.broadcast(Notice(NoticeKind.REMADE, owner.name))

    def _choose_rules(self, wanted: m.ChooseRules) -> None:
        needs_workers_rules = self.lobby.sync == "state" and not wanted.mod
        if needs_workers_rules and self._deps.workers.reserve(self, wanted.rules_digest):
            self.roster.broadcast(Notice(NoticeKind.WORKER_RULES))
            return
        self.rules_digest, self.mod = wanted.rules_digest, RoomMod(wanted.mod)
        self.lobby.on_new_rules(self.roster, wanted.heroes)
        self.roster.changed = True

    def _on_has_rules(self, member: Member, rules_digest: bytes, now: float) -> None:
        member.rules_digest, peer = rules_digest, member.peer
        if self.match and peer and peer.match_number == NO_MATCH and self.rematch_ticks is None:
            self._subscribe(member, peer, now)
        self._start_if_ready(now)

    def _take_seat(self, latecomer: Member, seat: int, now: float) -> None:
        match, peer = self.match, latecomer.peer
        if match and peer and not match.over and take_seat(self.roster, latecomer, seat, match):
            if match.lockstep:  # one connection has one place in the log, so it connects again
                self._disconnect(latecomer)
            else:
                self._subscribe(latecomer, peer, now)

    def _configure(self, wanted: m.Configure, now: float) -> None:
        if not self.match:
            if refused := self._reserve_worker(wanted.sync or self.lobby.sync):
                self.roster.broadcast(Notice(NoticeKind(refused.why)))
            else:
                self.lobby.configure(self.roster, wanted)
        self.seating.spectators, self.roster.changed = wanted.spectators, True
        if not wanted.spectators:
            for spectator in [member for member in self.roster if member.seat is None]:
                self.remove(spectator, now, on_purpose=True)

    def _kick(self, member_id: int, now: float) -> None:
        """Nobody loses a seat in the middle of a match."""
        for member in list(self.roster):
            if member.id == member_id and (not self.match or member.seat is None):
                self.seating.kick(member)
                self.remove(member, now, on_purpose=True)

    def _share_view(self, player: Member, member_id: int, now: float) -> None:
        if self.phase is not RoomPhase.ENDED:
            guest = share_view(self.roster, player, member_id, self.match)
            if guest and guest.peer and self.match:
                self._subscribe(guest, guest.peer, now)

    def _state(self) -> m.RoomState:
        match, owner, lobby = self.match, self.roster.owner, self.lobby
        latecomers = any(member.wants_seat for member in self.roster)
        members = tuple(
            p.info(
                not match or p.seat is None or match.frames.present[p.seat], view_of(self.roster, p)
            )
            for p in self.roster
        )
        return m.RoomState(
            name=self.name,
            phase=self.phase,
            members=members,
            owner=owner.id if owner else 0,
            bot_level=lobby.bot_level,
            spectators=self.seating.spectators,
            locked=bool(self.verifier),
            sync=lobby.sync,
            revision=lobby.revision,
            pause=match.pauses.info(self.roster) if match else None,
            names=tuple(match.names) if match else (),
            log_full=match is not None and match.log_full,
            lag_compensation_ms=lobby.lag_compensation_ms,
            spectator_delay_s=lobby.spectator_delay_s,
            options=lobby.options,
            draft_options=lobby.draft_options,
            draft=lobby.draft.state() if lobby.draft else None,
            tally=() if self.phase is RoomPhase.PLAYING else tuple(self.tally.rows),
            rules_digest=self.rules_digest,
            mod=self.mod.info,
            mod_complete=self.mod.complete,
            bot_seats=bot_seats(self.roster, match) if match and latecomers else (),
        )

    def _broadcast_state(self, now: float) -> None:
        self.roster.broadcast(self._state())
        self.roster.changed, self._broadcast_at = False, now

    # Matches

    def _start_if_ready(self, now: float) -> None:
        if self.match or not self.mod.complete:
            return
        if not (self.lobby.draft or self.mod.is_shared(self.roster, self.rules_digest)):
            return
        if not self.lobby.advance(self.roster, first_team=self.matches % 2):
            return
        if self.journal.mod != self.mod.packed:
            self._replace_journal()
        header = self.lobby.make_header(self.roster, self.rules_digest, self._deps.random_bytes)
        self.matches, self.lobby.draft, players = self.matches + 1, None, self.roster.players
        self.match = Match(header, self.matches % 256, [seat.name for seat in header.seats])
        self._attach_match(self.match)
        self.save()
        log.info("room %r: a match of %d players begins, %s", self.name, len(players), header.sync)
        self._broadcast_state(now)
        for member in self.roster:
            if member.peer:
                self._subscribe(member, member.peer, now)

    def _attach_match(self, match: Match) -> None:
        referee = RefereeSession(self._deps.referee, self.name, match.header, self.mod.data)
        match.attach(self.roster, referee, self.journal)
        self.host = self._host_for(match)

    def _host_for(self, match: Match) -> MatchHost:
        if match.lockstep:
            return (OptimisticHost if match.header.sync == "optimistic" else TurnBasedHost)(match)
        return StateHost(match, self._deps.workers, self.lobby.spectator_delay_s, self.mod.data)

    def _subscribe(self, member: Member, peer: Peer, now: float) -> None:
        """One that is subscribed always gets its new seat and view, whatever it has said since."""
        if peer.match_number == NO_MATCH and member.rules_digest != self.rules_digest:
            return  # until it has received the mod
        self.host.subscribe(peer, member.seat, now)
        if self.journal_failing:
            member.send(Notice(NoticeKind.JOURNAL_FAILED))

    def _want_rematch(self) -> None:
        if self.phase is RoomPhase.ENDED and self.rematch_ticks is None:
            self.rematch_ticks = REMATCH_WAIT_TICKS
            self.roster.clear_ready_marks()

    def _back_to_lobby(self, now: float) -> None:
        self.host.close()
        del self.host
        self.match = self.rematch_ticks = self.lobby.seed = None
        self.roster.changed = True
        self.roster.remove_disconnected()
        for member in self.roster:
            if member.wants_seat:
                member.seat = self.roster.free_seat()
            member.latecomer, member.asked_seat = False, None
            if member.peer:
                member.peer.match_number = NO_MATCH
        self._replace_journal()
        self._start_if_ready(now)

    def _replace_journal(self) -> None:
        """A journal holds one match at most, whose replays are with the players once it is over."""
        self.journal.discard()
        self.journal, self.journal_failing = self._journals.new_journal(self.mod.packed), False
        self.save()
