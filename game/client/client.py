"""A whole client without its socket or window. Both, and the virtual network, drive it like this:

client.advance(now)
client.receive(datagram)      for each that came
client.run_frame()            until it returns False or the time for logic is spent
client.poll()                 and send what it returns
"""

from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from game.client.connection import Connection
from game.client.join_request import JoinRequest
from game.client.link_stats import LinkStats
from game.client.lockstep.simulation import LockstepSimulation
from game.errors import LanestepError
from game.logic.bots.autopilot import Autopilot
from game.logic.model.commands import Command, CommandKind, encode
from game.logic.rules import Rules
from game.protocol.handshake import Join, Refusal, room_key
from game.protocol.limits import MAX_CHAT, plain_text
from game.protocol.log import CorruptLog
from game.protocol.messages import (
    MapPinged,
    MemberInfo,
    Notice,
    NoticeKind,
    RoomState,
    Said,
    Say,
    StateRequest,
    ToRelay,
)
from game.version import LOGIC_VERSION

Notification = Said | MapPinged | Notice
QUIET_S = 1.6  # longer than between two pings
_DESYNCS = NoticeKind.DESYNC, NoticeKind.UNSETTLED
_ORDERS = (
    CommandKind.MOVE,
    CommandKind.ATTACK,
    CommandKind.ATTACK_MOVE,
    CommandKind.STOP,
)  # each replaces the one before


class Phase(Enum):
    CONNECTING = auto()
    LOBBY = auto()
    CATCHING_UP = auto()
    LIVE = auto()
    ENDED = auto()
    FAILED = auto()


def check_hero(hero: str, rules: Rules) -> None:
    if hero and hero not in rules.heroes:
        raise LanestepError(f"there is no hero {hero!r}: choose from {', '.join(rules.heroes)}")


def join_message(request: JoinRequest, rules: Rules, secret: bytes, process: bytes) -> Join:
    check_hero(request.hero, rules)
    return Join(
        logic_version=LOGIC_VERSION,
        rules_digest=rules.digest,
        room=request.room,
        name=request.name,
        secret=secret,
        process=process,
        room_key=room_key(request.room, request.password),
        hero=request.hero,
        spectate=request.spectate,
        returning=request.returning,
        reconnecting=False,
        players=request.players,
        seed=request.seed,
        bot_level=request.bot_level,
        sync=request.sync,
    )


class Client:
    def __init__(self, link: Connection, rules: Rules) -> None:
        self.connection = link
        self.rules = rules
        self.match: LockstepSimulation | None = (
            None  # the latest, which stays for the result screen
        )
        self.autoplay = False
        self.last_tick: int | None = None  # no frame after this one is run
        self.desyncs = 0
        self.after_tick: list[Callable[[LockstepSimulation], None]] = []
        self._news: deque[Notification] = deque(maxlen=256)
        self._autopilot: Autopilot | None = None
        self._was_open = False

    # What the screens read

    @property
    def phase(self) -> Phase:
        match = self.match
        if self.connection.failure:
            return Phase.FAILED
        if match is None or match.feed is not self.connection.feed:
            return Phase.LOBBY if self.connection.saw_lobby else Phase.CONNECTING
        if match.final_hash:
            return Phase.ENDED
        return Phase.LIVE if match.feed.live else Phase.CATCHING_UP

    @property
    def failure(self) -> str:
        return plain_text(self.connection.failure)

    @property
    def refusal(self) -> Refusal | None:
        return self.connection.refusal

    @property
    def room(self) -> RoomState | None:
        return self.connection.room

    @property
    def me(self) -> MemberInfo | None:
        members = self.room.members if self.room else ()
        return next((member for member in members if member.id == self.connection.member), None)

    @property
    def stats(self) -> LinkStats:
        return self.connection.meter

    @property
    def progress(self) -> float:
        return self.match.progress if self.match else 0.0

    @property
    def too_slow(self) -> bool:
        return self.match is not None and self.match.too_slow

    @property
    def paused(self) -> bool:
        return self.room is not None and bool(self.room.paused_by)

    @property
    def reconnecting(self) -> bool:
        now = self.connection.clock.now
        if (
            self.phase is Phase.LIVE
            and not self.paused
            and self.match
            and self.match.seat is not None
        ):
            return self.match.feed.stalled(now)
        return self.room is not None and now - self.connection.heard_at > QUIET_S

    @property
    def waiting_for(self) -> tuple[int, ...]:
        """The seats that hold a turn-based match up, which may include our own."""
        waiting = self.phase is Phase.LIVE and not self.reconnecting
        return self.match.feed.waiting_for if self.match and waiting else ()

    @property
    def forfeited(self) -> tuple[int, ...]:
        """The seats that bots have for good, after a false or withheld reveal."""
        return self.match.feed.forfeited if self.match else ()

    def take_notifications(self) -> list[Notification]:
        news = list(self._news)
        self._news.clear()
        return news

    # What the player does

    def send(self, message: ToRelay) -> None:
        if isinstance(message, Say):
            message = Say(plain_text(message.text)[:MAX_CHAT], message.team_only)
        self.connection.send(message)

    def issue(self, command: Command) -> bool:
        """False if it is discarded: given blind while catching up, in a pause, after a forfeit."""
        match = self.match
        if match is None or match.seat is None or self.phase is not Phase.LIVE or self.paused:
            return False
        if match.seat in match.feed.forfeited:
            return False
        data = encode(command, match.world.tick)
        match.feed.issue(data, command.kind in _ORDERS, self.connection.clock.now)
        return True

    # What the shell does

    def advance(self, now: float) -> None:
        self.connection.clock.advance(now)

    def receive(self, data: bytes) -> bool:
        link = self.connection
        if not link.receive(data):
            return False
        if link.feed and (self.match is None or self.match.feed is not link.feed):
            self.match, self._autopilot = LockstepSimulation(link, link.feed, self.rules), None
        if link.open and not self._was_open and self.match and link.feed:
            self.match.report_result()  # the last connection may have taken it to its grave
        self._was_open = link.open
        while link.inbox:
            message = link.inbox.popleft()
            if isinstance(message, StateRequest) and self.match:
                self.match.hear(message)
            elif isinstance(message, Notification):
                self.desyncs += isinstance(message, Notice) and message.topic in _DESYNCS
                self._news.append(message)
        return True

    def run_frame(self) -> bool:
        match = self.match
        if match is None or self.connection.failure or self.finished:
            return False
        if (
            self.last_tick is not None
            and match.feed.keyframe
            and match.feed.reader.tick >= self.last_tick
        ):
            match.feed.abandon_keyframe()
        try:
            if not match.run_frame():
                return False
        except CorruptLog as error:
            self.connection.failure = f"the server sent a broken match: {error}"
            return False
        for observer in self.after_tick:
            observer(match)
        if self.autoplay and match.seat is not None and match.feed.live and not self.finished:
            self._autopilot = self._autopilot or Autopilot(match.seat, match.header.seed)
            for command in self._autopilot.commands(match.world):
                self.issue(command)
        return True

    @property
    def finished(self) -> bool:
        """The match has a winner, or has been run as far as `last_tick`."""
        match = self.match
        if match is None:
            return False
        reached = self.last_tick is not None and match.world.tick >= self.last_tick
        return reached or bool(match.final_hash)

    def poll(self) -> list[bytes]:
        return self.connection.poll()

    @property
    def due(self) -> float:
        return self.connection.due
