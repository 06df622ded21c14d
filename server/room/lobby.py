"""The lobby: the players' picks and the room's options, from which a match's header is made."""

from collections.abc import Callable

from game.protocol.limits import BotLevel, SyncScheme
from game.protocol.log import Header, SeatHeader
from game.protocol.messages import Pick
from game.version import LOGIC_VERSION, SEATS
from server.session.roster import Member, Roster


class Lobby:
    """The next match's settings. They outlast a match, so that a rematch starts from them."""

    def __init__(self, roster: Roster, sync: SyncScheme) -> None:
        self.bot_level: BotLevel = "normal"
        self.sync = sync
        self.seed: int | None = None  # None draws one
        self._roster = roster

    def configure(self, bot_level: BotLevel, sync: SyncScheme | None) -> None:
        self.bot_level, self.sync = bot_level, sync or self.sync

    def pick(self, player: Member, pick: Pick) -> None:
        if pick.team != player.team and (seat := self._roster.free_seat(pick.team)) is not None:
            player.seat = seat
        player.hero, player.ready, self._roster.changed = pick.hero, pick.ready, True

    def ready(self) -> bool:
        """All players are, or as many are seated as the first of them was waiting for."""
        players = self._roster.players
        enough = [0 < player.ready_with <= len(players) for player in players]
        return bool(players) and (
            enough[0] or all(p.ready or e for p, e in zip(players, enough, strict=True))
        )

    def make_header(self, rules_digest: bytes, random_bytes: Callable[[int], bytes]) -> Header:
        seed = int.from_bytes(random_bytes(4)) if self.seed is None else self.seed
        seated = (self._roster.in_seat(seat) for seat in range(SEATS))
        seats = tuple(SeatHeader(p.name, p.hero) if p else SeatHeader("", "") for p in seated)
        versions = LOGIC_VERSION, rules_digest
        return Header(random_bytes(8), seed, seats, self.bot_level, *versions, self.sync)
