"""One match on the relay: when a frame closes, who is present, and when it is over."""

import logging
from collections.abc import Callable

from game.protocol import wire
from game.protocol.log import MAX_LOG_BYTES, Header
from game.protocol.messages import (
    HASH_TICKS,
    Finished,
    Keyframe,
    MatchStart,
    Notice,
    NoticeKind,
    Pause,
    StateReport,
)
from game.version import SEATS, TICK_RATE
from server.desync.detector import DesyncDetector
from server.log.frame_log import FrameLog
from server.log.journal import Journal
from server.match.pauses import Pauses
from server.referee.client import RefereeClient
from server.session.peer import Peer
from server.session.roster import Member, Roster

ABSENT_AFTER_S = 5.0  # then a bot takes the hero
AFTERMATH_TICKS = 2 * TICK_RATE  # frames go on after the end, for the commands still in flight

log = logging.getLogger(__name__)


class Match:
    """Under the optimistic scheme. `TurnMatch` is the same match under the others."""

    _log_type = FrameLog

    def __init__(
        self, room: str, roster: Roster, header: Header, number: int, referee_client: RefereeClient
    ) -> None:
        self.room = room
        self.header = header
        self.frames = self._log_type(number, [bool(seat.name) for seat in header.seats])
        self.desyncs = DesyncDetector(room, header, roster, self.frames, referee_client)
        self.keyframes = self.desyncs.keyframes
        self.pauses = Pauses()
        self.journal: Journal | None = None
        self.resumed_sizes: tuple[int, ...] = ()
        self.over = False
        self.result: Finished | None = None  # stays None if the players never agree on one
        self.changed = False  # something that the room shows its members
        self.present_until = [0.0] * SEATS  # moved on whenever a seat is heard keeping up
        self.waiting = True  # for anyone at all; no frame closes meanwhile
        self.followers: list[Peer] = []
        self.forfeited: frozenset[int] = frozenset()  # seats caught cheating in a turn
        self._roster = roster
        self._last_tick: int | None = None

    def resume(self, saved_log: bytes, resumed_sizes: tuple[int, ...]) -> None:
        self.frames.reload(saved_log)
        self.resumed_sizes = (*resumed_sizes, len(self.frames.data))

    def follow(self, peer: Peer, seat: int | None, now: float) -> None:
        frames = self.frames
        peer.match_number, peer.seen, peer.live = frames.number, len(frames.data), False
        self.followers.append(peer)
        commands = 0 if seat is None else frames.rewind_seat(seat)
        where = frames.tick, len(frames.data), commands, self.resumed_sizes
        peer.tell(MatchStart(self.header, frames.number, seat, *where, self.keyframes.offer))

    def source(self, name: int) -> bytes | bytearray:
        return self.frames.data if name == wire.LOG_SOURCE else self.keyframes.packed(name)

    def beat(self, now: float) -> None:
        """Called every 1/15 s. It never waits for a client that is slow or silent."""
        if self.pauses.by:
            self._review_pause(now)
        if not self._halted and (not self.waiting or self._wake(now)):
            self._attend(now)
            self._close_frame()

    def hear_notes(self, peer: Peer, seat: int | None, body: bytes, now: float) -> None:
        """There are no turns here for them to be about."""

    def hear(self, player: Member, message: StateReport | Pause, now: float) -> None:
        assert player.seat is not None
        match message:
            case Keyframe():
                self.keyframes.upload(player.seat, message)
            case Finished():
                if message.tick <= self.frames.tick:
                    self.desyncs.ending.claims[player.seat] = message
                    self._end_if_agreed()
            case Pause():
                if not self.over and player.talk.take(now):
                    self._pause(player, message.paused, now)
            case _:
                self.desyncs.hear(player.seat, message)

    def write(self, action: Callable[[Journal], None]) -> None:
        """A disk that fails costs the match its journal, and nothing more."""
        if self.journal and not self.journal.closed:
            try:
                action(self.journal)
            except OSError as error:
                self.journal.close()  # its files stay ours to discard
                self.report_no_journal(error)

    def report_no_journal(self, error: OSError) -> None:
        log.error("room %r plays on without its journal: %s", self.room, error.strerror)
        self._roster.tell_all(Notice(NoticeKind.JOURNAL_FAILED))

    def seen_by_all(self) -> bool:
        """Every player who is connected and has followed the match has run it to its end."""
        claims = self.desyncs.ending.claims
        return all(p.seat in claims for p in self._roster.players if p.peer in self.followers)

    def close(self) -> None:
        self.desyncs.line.close()
        self._discard_journal()

    def _discard_journal(self) -> None:
        if self.journal:
            self.journal.discard()
            self.journal = None

    @property
    def _alone(self) -> bool:
        return len(self._roster.players) == 1

    @property
    def _halted(self) -> bool:
        return self.pauses.by is not None or self.frames.tick == self._last_tick

    def _wake(self, now: float) -> bool:
        """Stop waiting if anybody is playing."""
        if not any(p.peer and p.peer.live and self._heard(p, now) for p in self._roster.players):
            return False
        self.waiting = False
        for seat, present in enumerate(self.frames.present):
            if present:  # everyone gets the full time to come (back) after a start
                self.present_until[seat] = now + ABSENT_AFTER_S
        return True

    def _attend(self, now: float) -> None:
        """Note departures and returns in the open frame."""
        present = self.frames.present
        for seat, present_until in enumerate(self.present_until):
            if (now < present_until) != present[seat]:
                self._set_present(seat, not present[seat])
        self.waiting = not any(present)

    def _close_frame(self) -> None:
        frame = self.frames.close_frame()
        if self.journal:
            self.write(lambda journal: journal.append(frame))
        if self.frames.tick % HASH_TICKS == 0:
            self._each_second()

    def _heard(self, player: Member, now: float) -> bool:
        return player.seat is not None and now < self.present_until[player.seat]

    def _set_present(self, seat: int, present: bool) -> None:
        self.frames.set_present(seat, present)
        self.changed = True
        player = self._roster.in_seat(seat)
        if player and not self.over:
            log.info("room %r: %r is %s", self.room, player.name, "back" if present else "absent")
            self._roster.tell_all(
                Notice(NoticeKind.RETURNED if present else NoticeKind.ABSENT, player.name)
            )

    def _each_second(self) -> None:
        frames, desyncs = self.frames, self.desyncs
        desyncs.each_second()
        if not self.over:
            playing = [p for p in self._roster if p.seat is not None and frames.present[p.seat]]
            self.keyframes.review(desyncs.tally.rounds, frames.tick, frames.present)
            self.keyframes.after_frame(frames.tick, len(frames.data), playing)
            self._end_if_agreed()  # those who had yet to agree may have gone
        if not self.over and desyncs.ending.stalemate(frames.present, bool(desyncs.incidents)):
            self._roster.tell_all(Notice(NoticeKind.NO_RESULT))
            self._end(None)
        if len(frames.data) > MAX_LOG_BYTES - (64 << 10):
            log.warning("room %r: the match has outgrown its log and stops here", self.room)
            self._last_tick = frames.tick

    def _end_if_agreed(self) -> None:
        """While a live referee keeps up, only it can end the match."""
        ending, frames = self.desyncs.ending, self.frames
        outranked = self.desyncs.line.keeps_up(frames.tick)
        result = ending.ruled or (None if outranked else ending.agreed(frames.present))
        if result and not self.over:
            self._end(result)

    def _end(self, result: Finished | None) -> None:
        outcome = f"team {result.winner} won at tick {result.tick}" if result else "no result"
        log.info("room %r: %s", self.room, outcome)
        self.over, self.result, self.changed, self.pauses.by = True, result, True, None
        self._last_tick = self.frames.tick + AFTERMATH_TICKS
        self._discard_journal()
        self.desyncs.line.audit(self.frames, result)

    def _pause(self, player: Member, paused: bool, now: float) -> None:
        if self.pauses.by:
            if not paused and self.pauses.may_end(player, now):
                self._resume(player.name)
        elif paused and self.pauses.begin(player, now, self._alone):
            self.changed = True
            self._roster.tell_all(Notice(NoticeKind.PAUSED, player.name))
        elif paused:
            player.tell(Notice(NoticeKind.NO_PAUSES_LEFT, player.name))

    def _review_pause(self, now: float) -> None:
        if self.pauses.overdue(now, self._alone):
            self._resume("")

    def _resume(self, name: str) -> None:
        self.pauses.by, self.changed = None, True
        self._roster.tell_all(Notice(NoticeKind.RESUMED, name))
