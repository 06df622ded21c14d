"""The lobby: the players' picks and the room's options, from which a match's header is made."""

from collections.abc import Callable
from copy import copy

from msgspec import Struct

from game.protocol.limits import (
    DEFAULT_SPECTATOR_DELAY_S,
    BotLevel,
    LagCompensationMs,
    SpectatorDelayS,
    SyncScheme,
)
from game.protocol.log import Header, SeatHeader
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.protocol.messages import Configure, Notice, NoticeKind, Pick
from game.version import LOGIC_VERSION, SEATS
from server.session.roster import Member, Roster

SECRET_SEED_BITS = 53  # the most that every reader of JSON keeps exactly


class Lobby(Struct):
    """The next match's options. They outlast a match, so that a rematch starts from them."""

    sync: SyncScheme
    bot_level: BotLevel = "normal"
    lag_compensation_ms: LagCompensationMs = 0
    seed: int | None = None  # None draws one
    revision: int = 0  # of the options
    spectator_delay_s: SpectatorDelayS = DEFAULT_SPECTATOR_DELAY_S
    options: MatchOptions = DEFAULT_OPTIONS

    def configure(self, roster: Roster, wanted: Configure) -> None:
        """A guest was ready for the options that they saw, so a change takes that back."""
        before = copy(self)
        self.bot_level, self.sync = wanted.bot_level, wanted.sync or self.sync
        if wanted.lag_compensation_ms is not None:
            self.lag_compensation_ms = wanted.lag_compensation_ms
        self.spectator_delay_s = wanted.spectator_delay_s or self.spectator_delay_s
        self.set_options(roster, wanted.options or self.options)
        if self != before:
            self.revision += 1
            for player in roster.players:
                if player.ready and player is not roster.owner:
                    player.ready = False
                    player.send(Notice(NoticeKind.OPTIONS_CHANGED))

    def set_options(self, roster: Roster, options: MatchOptions) -> None:
        """Options with fewer open seats than there are players are ignored."""
        if len(options.open_seats()) >= len(roster.players):
            self.options = options
            roster.set_open_seats(options.open_seats())

    def pick(self, roster: Roster, player: Member, pick: Pick) -> None:
        if pick.team != player.team and (seat := roster.free_seat(pick.team)) is not None:
            player.seat = seat
        informed = pick.revision == self.revision or player is roster.owner
        player.hero, player.ready, roster.changed = pick.hero, pick.ready and informed, True
        if pick.ready and not informed:
            player.send(Notice(NoticeKind.OPTIONS_CHANGED))

    def make_header(
        self, roster: Roster, rules_digest: bytes, random_bytes: Callable[[int], bytes]
    ) -> Header:
        seed = self._seed_for(roster, random_bytes)
        seated = (roster.in_seat(seat) for seat in range(SEATS))
        seats = tuple(SeatHeader(p.name, p.hero) if p else SeatHeader("", "") for p in seated)
        rest = LOGIC_VERSION, rules_digest, self.sync, self.lag_compensation_ms, self.options
        return Header(random_bytes(8), seed, seats, self.bot_level, *rest)

    def _seed_for(self, roster: Roster, random_bytes: Callable[[int], bytes]) -> int:
        """Under state sync it is a secret: too long to search for, and chosen by no opponent."""
        secret = self.sync == "state"
        opposed = len({player.team for player in roster.players}) > 1
        if self.seed is not None and not (secret and opposed):
            return self.seed
        if secret:
            return int.from_bytes(random_bytes(7)) % (1 << SECRET_SEED_BITS)
        return int.from_bytes(random_bytes(4))


def all_ready(players: list[Member]) -> bool:
    """All players are, or as many are seated as the first of them was waiting for."""
    enough = [0 < player.ready_with <= len(players) for player in players]
    return bool(players) and (
        enough[0] or all(p.ready or e for p, e in zip(players, enough, strict=True))
    )
