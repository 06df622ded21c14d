"""The relay's dealings with its referee. Nothing here waits for an answer, or depends on one."""

import logging
from collections.abc import Callable
from enum import StrEnum

from game.protocol.log import Header
from game.protocol.messages import HASH_TICKS, Finished
from server.log.frame_log import FrameLog
from server.referee.messages import (
    AuditRequest,
    Declined,
    FollowRequest,
    ForgetRequest,
    FromReferee,
    Ready,
    RefereeAnswer,
    TickHash,
    ToReferee,
)

LAGGING_TICKS = 2 * HASH_TICKS  # a live referee this far behind leaves matters to the majority

log = logging.getLogger(__name__)


class RefereeMode(StrEnum):
    OFF = "off"
    ON = "on"  # disputes without a majority, reports, and each final result
    LIVE = "live"  # and every tick of every match


class RefereeClient:
    """One for the relay. Its shell sets `send`, and calls `hear` and `lost`."""

    def __init__(self, mode: RefereeMode = RefereeMode.OFF) -> None:
        self.mode = mode
        self.send: Callable[[ToReferee], None] = lambda _: None
        self.rules_digest: bytes | None = None  # of the referee, while there is one
        self.lines: dict[bytes, RefereeSession] = {}  # by match id

    def hear(self, answer: FromReferee) -> None:
        if isinstance(answer, Ready):
            self.rules_digest = answer.rules_digest
            log.info("the referee is ready, with rules %s", answer.rules_digest[:4].hex())
        elif line := self.lines.get(answer.match_id):
            line.hear(answer)

    def lost(self) -> None:
        """The referee is gone, and all that it knew."""
        self.rules_digest = None
        for line in list(self.lines.values()):
            line.lost()


class RefereeSession:
    """One match's line to the referee."""

    def __init__(
        self,
        referee_client: RefereeClient,
        room: str,
        header: Header,
        listener: Callable[[RefereeAnswer], None],
    ) -> None:
        self.case = room, header
        self.asked_tick: int | None = None  # of the one dispute that is with the referee
        self._referee_client = referee_client
        self._listener = listener
        self._sent_size = 0
        self._seen_tick: int | None = None
        self._audited = self._told_other_rules = False
        referee_client.lines[header.match_id] = self

    @property
    def open(self) -> bool:
        """Enough for a report, which needs no rules."""
        return self._referee_client.rules_digest is not None

    @property
    def judges(self) -> bool:
        return self._referee_client.rules_digest == self.case[1].rules_digest

    def keeps_up(self, tick: int) -> bool:
        return self._seen_tick is not None and tick - self._seen_tick < LAGGING_TICKS

    def send(self, paper: ToReferee) -> None:
        self._referee_client.send(paper)

    def each_second(self, frames: FrameLog) -> None:
        if self.judges:
            if self._referee_client.mode is RefereeMode.LIVE and not self._audited:
                self.send(FollowRequest(*self.case, bytes(frames.data[self._sent_size :])))
                self._sent_size = len(frames.data)
        elif self.open and not self._told_other_rules:
            self._told_other_rules = True
            log.warning(
                "room %r has other rules than the server, so the referee cannot judge it; "
                "start the server with --rules DIR",
                self.case[0],
            )

    def audit(self, frames: FrameLog, result: Finished | None) -> None:
        """The referee follows the match no further."""
        self._audited, self._seen_tick = True, None
        if self.judges:
            self.send(AuditRequest(*self.case, bytes(frames.data), result))
        elif self._referee_client.mode is not RefereeMode.OFF:
            log.warning("room %r: no referee could check the result", self.case[0])

    def hear(self, answer: RefereeAnswer) -> None:
        if type(answer) is TickHash:
            self._seen_tick = None if self._audited else answer.tick
        else:
            self.asked_tick = None
        self._listener(answer)

    def lost(self) -> None:
        self._sent_size, self._seen_tick = 0, None
        if self.asked_tick is not None:
            self.hear(Declined(self.case[1].match_id, self.asked_tick))

    def close(self) -> None:
        if self._referee_client.lines.pop(self.case[1].match_id, None) and self._sent_size:
            self.send(ForgetRequest(*self.case))
