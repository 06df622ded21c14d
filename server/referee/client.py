"""The relay's client for the referee process. Requests never block, and may go unanswered."""

import logging
from collections.abc import Callable
from enum import StrEnum

from game.protocol.log import Header
from game.protocol.messages import HASH_TICKS, Finished, KeyframeOffer
from server.ipc import Ready
from server.log.frame_log import FrameLog
from server.referee import messages as r

LAGGING_TICKS = 2 * HASH_TICKS  # while a live referee is this far behind, the majority decides

log = logging.getLogger(__name__)


class RefereeMode(StrEnum):
    """How much the referee checks."""

    OFF = "off"
    ON = "on"  # disputes without a majority, reports, and each final result
    LIVE = "live"  # and every tick of every match


class RefereeClient:
    """Routes the referee's answers to their matches. Whoever runs the referee sets `send`."""

    def __init__(self, mode: RefereeMode = RefereeMode.OFF) -> None:
        self.mode = mode
        self.send: Callable[[r.ToReferee], None] = lambda _: None
        self.rules_digest: bytes | None = None  # of the referee, while there is one
        self.sessions: dict[bytes, RefereeSession] = {}  # by match id

    def on_message(self, answer: r.FromReferee) -> None:
        if isinstance(answer, Ready):
            self.rules_digest = answer.rules_digest
            log.info("the referee is ready, with rules %s", answer.rules_digest[:4].hex())
        elif session := self.sessions.get(answer.match_id):
            session.on_message(answer)

    def on_exit(self) -> None:
        self.rules_digest = None
        for session in list(self.sessions.values()):
            session.on_exit()


class RefereeSession:
    """One match's requests to the referee."""

    def __init__(self, client: RefereeClient, room: str, header: Header, mod: bytes = b"") -> None:
        self.room = room
        self.disputed_tick: int | None = None  # of the one dispute that awaits a ruling
        self.on_answer: Callable[[r.RefereeAnswer], None] = lambda _: None
        self._client, self._header, self._mod = client, header, mod
        self._sent_size = 0  # of the log, to a live referee
        self._checked_tick: int | None = None  # by a live referee
        self._audited = self._warned_of_rules = False
        client.sessions[header.match_id] = self

    @property
    def running(self) -> bool:
        """Enough for a report, which needs no rules."""
        return self._client.rules_digest is not None

    @property
    def can_simulate(self) -> bool:
        has_rules = bool(self._mod) or self._client.rules_digest == self._header.rules_digest
        return self.running and has_rules

    def keeps_up(self, tick: int) -> bool:
        return self._checked_tick is not None and tick - self._checked_tick < LAGGING_TICKS

    def request(self, kind: Callable[..., r.ToReferee], *details: object) -> None:
        self._client.send(kind(self.room, self._header, *details))

    def dispute(
        self, tick: int, since: int, past: bytes, keyframe: KeyframeOffer | None, packed: bytes
    ) -> None:
        self.disputed_tick = tick
        self.request(r.DisputeRequest, tick, since, past, keyframe, packed, self._mod)

    def each_second(self, frames: FrameLog) -> None:
        if self.can_simulate:
            if self._client.mode is RefereeMode.LIVE and not self._audited:
                mod = b"" if self._sent_size else self._mod
                self.request(r.FollowRequest, bytes(frames.data[self._sent_size :]), mod)
                self._sent_size = len(frames.data)
        elif self.running and not self._warned_of_rules:
            self._warned_of_rules = True
            log.warning(
                "room %r has other rules than the server, so the referee cannot judge it; "
                "start the server with --rules DIR",
                self.room,
            )

    def audit(self, frames: FrameLog, result: Finished | None) -> None:
        """Have the result checked. The referee follows the match no further."""
        self._audited, self._checked_tick = True, None
        if self.can_simulate:
            self.request(r.AuditRequest, bytes(frames.data), result, self._mod)
        elif self._client.mode is not RefereeMode.OFF:
            log.warning("room %r: no referee could check the result", self.room)

    def on_message(self, answer: r.RefereeAnswer) -> None:
        if type(answer) is r.TickHash:
            self._checked_tick = None if self._audited else answer.tick
        else:
            self.disputed_tick = None
        self.on_answer(answer)

    def on_exit(self) -> None:
        self._sent_size, self._checked_tick = 0, None
        if self.disputed_tick is not None:
            self.on_message(r.Declined(self._header.match_id, self.disputed_tick))

    def close(self) -> None:
        if self._client.sessions.pop(self._header.match_id, None) and self._sent_size:
            self.request(r.ForgetRequest)
