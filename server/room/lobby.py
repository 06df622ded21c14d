"""The lobby: the players' picks and the room's options, from which a match's header is made."""

from collections.abc import Callable
from copy import copy
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from game.protocol.draft import NO_DRAFT, DraftOptions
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
from server.room.draft import Draft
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
    draft_options: DraftOptions = NO_DRAFT
    draft: Draft | None = None  # from when all are ready until the match begins
    shuffled_revision: int = 0  # a pick from before it names a team that is out of date

    def configure(self, roster: Roster, wanted: Configure) -> None:
        """A guest was ready for the options that they saw, so a change takes that back."""
        before = copy(self)
        self.bot_level, self.sync = wanted.bot_level, wanted.sync or self.sync
        if wanted.lag_compensation_ms is not None:
            self.lag_compensation_ms = wanted.lag_compensation_ms
        self.spectator_delay_s = wanted.spectator_delay_s or self.spectator_delay_s
        self.set_options(roster, wanted.options or self.options)
        self.draft_options = wanted.draft or self.draft_options
        if self != before:
            self.revise(roster, NoticeKind.OPTIONS_CHANGED)

    def shuffle(self, roster: Roster, random_bytes: Callable[[int], bytes]) -> None:
        roster.shuffle(Random(random_bytes(8)))
        self.revise(roster, None)
        self.shuffled_revision = self.revision
        roster.broadcast(Notice(NoticeKind.SHUFFLED))

    def on_new_rules(self, roster: Roster, heroes: int) -> None:
        if self.draft_options.turn_s:
            self.draft_options = replace(self.draft_options, heroes=heroes)
        self.revise(roster, NoticeKind.OPTIONS_CHANGED)

    def revise(self, roster: Roster, why: NoticeKind | None) -> None:
        self.revision += 1
        drafting, self.draft = self.draft, None
        for player in roster.players:
            if why and player.ready and player is not roster.owner:
                player.send(Notice(why))
            player.ready &= player is roster.owner
            player.skipped = False
        if drafting:
            roster.clear_ready_marks()

    def set_options(self, roster: Roster, options: MatchOptions) -> None:
        """Options with fewer open seats than there are players are ignored."""
        if len(options.open_seats()) >= len(roster.players):
            self.options = options
            roster.set_open_seats(options.open_seats())

    def pick(self, roster: Roster, player: Member, pick: Pick) -> None:
        """In a draft it only sets the spell, and the hero that the player means to lock in."""
        player.spell, roster.changed = pick.spell, True
        if self.draft:
            if not self.draft.has_picked(player):
                player.hero, player.skipped = pick.hero, False
                player.hero = self.draft.allowed_hero(player)
            return
        moves = pick.team != player.team and pick.revision >= self.shuffled_revision
        if moves and (seat := roster.free_seat(pick.team)) is not None:
            player.seat = seat
        informed = pick.revision == self.revision or player is roster.owner
        player.hero, player.ready = pick.hero, pick.ready and informed
        if pick.ready and not informed:
            player.send(Notice(NoticeKind.OPTIONS_CHANGED))

    def start_now(self, roster: Roster, owner: Member) -> None:
        """Those who are not ready keep their seats, and bots stand in until they act."""
        if self.draft:
            return
        owner.ready = roster.changed = True
        players = roster.players
        for player in players:
            if not _is_ready(player, len(players)):
                player.skipped = True
                roster.broadcast(Notice(NoticeKind.STARTED_WITHOUT, player.name))

    def advance(self, roster: Roster, first_team: int) -> bool:
        """Begins the draft once all are ready, if there is one. True if the match can begin."""
        if not self.draft:
            if not all_ready(roster.players):
                return False
            if not self.draft_options.turn_s or self.options.random_heroes:
                return True
            self.draft, roster.changed = Draft.begin(self.draft_options, roster, first_team), True
        self.draft.follow_roster(roster)
        if all(player.skipped for player in roster.players):
            self.call_off(roster)
        return self.draft is not None and not self.draft.ahead

    def call_off(self, roster: Roster) -> None:
        self.draft = None
        roster.clear_ready_marks()

    def make_header(
        self, roster: Roster, rules_digest: bytes, random_bytes: Callable[[int], bytes]
    ) -> Header:
        seed = self._seed_for(roster, random_bytes)
        seated = (roster.in_seat(seat) for seat in range(SEATS))
        seats = tuple(
            SeatHeader(p.name, p.hero, p.skipped, p.spell) if p else SeatHeader("", "")
            for p in seated
        )
        options = replace(self.options, banned=self.draft.banned if self.draft else ())
        rest = LOGIC_VERSION, rules_digest, self.sync, self.lag_compensation_ms, options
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
    count = len(players)
    return bool(players) and (
        0 < players[0].ready_with <= count or all(_is_ready(player, count) for player in players)
    )


def _is_ready(player: Member, seated: int) -> bool:
    return player.ready or player.skipped or 0 < player.ready_with <= seated
