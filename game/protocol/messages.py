"""The messages of the reliable channel. None of them enters the log."""

import itertools
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from game.protocol.draft import NO_DRAFT, DraftOptions, DraftState
from game.protocol.limits import (
    DEFAULT_SPECTATOR_DELAY_S,
    MAX_CHAT,
    MAX_HISTORY,
    MAX_PACKED_SNAPSHOT,
    BotLevel,
    Count,
    Digest,
    Key,
    LagCompensationMs,
    Name,
    Seat,
    SpectatorDelayS,
    SyncScheme,
    Team,
)
from game.protocol.log import MAX_LOG_BYTES, Header
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.protocol.mods import PIECE_BYTES, ModInfo
from game.version import TICK_RATE

LogOffset = Annotated[int, Meta(ge=0, le=MAX_LOG_BYTES)]
Hash = Annotated[bytes, Meta(min_length=1, max_length=32)]
PackedSnapshot = Annotated[bytes, Meta(min_length=1, max_length=MAX_PACKED_SNAPSHOT)]
HASH_TICKS = TICK_RATE  # clients report their state's hash on every multiple of this


class Message(Struct, frozen=True, tag=True, array_like=True):
    """On the wire: a MessagePack array of the class's name and then its fields."""


# From a client


class Pick(Message, frozen=True):
    """A player's choices in the lobby."""

    team: Team
    hero: Key
    ready: bool
    revision: Count = 0  # of the options that the player saw; a ready mark holds only for those
    spell: Key = ""


class Configure(Message, frozen=True):
    """The room's options. Only its owner may change them."""

    bot_level: BotLevel
    spectators: bool
    sync: SyncScheme | None = None  # None leaves it as it is
    lag_compensation_ms: LagCompensationMs | None = None  # the same
    spectator_delay_s: SpectatorDelayS | None = None
    options: MatchOptions | None = None
    draft: DraftOptions | None = None


class Shuffle(Message, frozen=True):
    """The owner has the players dealt into two new teams."""


class StartNow(Message, frozen=True):
    """The owner starts without the guests who are not ready."""


class LockIn(Message, frozen=True):
    """A player's ban or pick in a draft."""

    turn: Count  # how many came before it
    hero: Key


class TakeSeat(Message, frozen=True):
    """A latecomer chooses a bot's seat."""

    seat: Seat


class Remake(Message, frozen=True):
    """The owner calls off the draft or the match, and everyone is back in the lobby."""


class ShareView(Message, frozen=True):
    """Under state sync, a player gives a spectator the team's live view, or a latecomer a seat."""

    member: Count


class Kick(Message, frozen=True):
    """The owner removes a member."""

    member: Count


class Say(Message, frozen=True):
    """A line of chat."""

    text: Annotated[str, Meta(min_length=1, max_length=MAX_CHAT)]
    team_only: bool
    number: Count = 0  # counts this process's lines, so that one that is sent again shows once


class Pause(Message, frozen=True):
    """Asks to pause the match, or to resume it."""

    paused: bool


class Rematch(Message, frozen=True):
    """After a match, takes the room back to its lobby."""


class ChooseRules(Message, frozen=True):
    """The owner changes the room's mod. The relay then asks for its pieces."""

    rules_digest: Digest
    mod: ModInfo | None
    heroes: Count = 0  # how many those rules have, which a draft must know


class HasRules(Message, frozen=True):
    """The client has changed to these rules, as the room's state asked."""

    rules_digest: Digest


class StateHash(Message, frozen=True):
    """The client's vote on the state after that tick, for desync detection."""

    tick: Count
    hash: Hash
    compare: bool = False  # asks for a `HashComparison`


class Finished(Message, frozen=True):
    """The client's vote on the result. The relay runs no logic, so it cannot see a match end."""

    tick: Count
    hash: Hash
    winner: Team


class Keyframe(Message, frozen=True):
    """A compressed snapshot, which the relay keeps for joiners and never opens."""

    tick: Count
    packed: PackedSnapshot


class Snapshot(Message, frozen=True):
    """A compressed snapshot, to resync another client with."""

    tick: Count
    packed: PackedSnapshot


class SnapshotHistory(Message, frozen=True):
    """A snapshot of each recent tick, compressed together, for a desync report."""

    tick: Count  # the last
    packed: Annotated[bytes, Meta(max_length=MAX_HISTORY)]


class ResyncDone(Message, frozen=True):
    """The client has loaded that tick's state, so what it reports from here on counts."""

    tick: Count


# From either side


class ModWanted(Message, frozen=True):
    """Asks for a `ModPiece`."""

    mod: ModInfo
    offset: Count


class ModPiece(Message, frozen=True):
    """A mod's bytes from that offset on."""

    mod: ModInfo
    offset: Count
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


# From the relay


class RoomPhase(StrEnum):
    """Where a room is between one match and the next."""

    LOBBY = "lobby"
    PLAYING = "playing"
    ENDED = "ended"


class MemberInfo(Struct, frozen=True, array_like=True):
    """A player or spectator, as everyone in the room sees them."""

    id: Count
    name: Name
    seat: Seat | None  # None for a spectator
    hero: Key
    ready: bool
    present: bool  # False while a bot stands in
    rtt_ms: Count
    lagging: bool
    view: Team | None = None  # whose live view it gets under state sync
    wants_seat: bool = False  # a latecomer who has yet to choose a seat, or to be let in
    asked_seat: Seat | None = None  # which one of that seat's team must agree to
    spell: Key = ""
    lacks_mod: bool = False  # and cannot play until it has agreed to it and received it


class TallyRow(Struct, frozen=True, array_like=True):
    """One person's results in this room."""

    name: Name
    wins: Count = 0
    losses: Count = 0


class PauseInfo(Struct, frozen=True, array_like=True):
    """A pause and its timers, in whole seconds. The room's state is sent again as they change."""

    by: Name
    left_s: Count | None  # until it ends by itself; None for someone alone with bots
    protected_s: Count  # until anyone else may resume
    countdown_s: Count  # until play goes on, once someone has resumed; otherwise 0


class RoomState(Message, frozen=True):
    """The whole room, sent whenever it changes."""

    name: Name
    phase: RoomPhase
    members: tuple[MemberInfo, ...]
    owner: Count  # a member's id
    bot_level: BotLevel
    spectators: bool
    locked: bool  # it has a password
    sync: SyncScheme
    revision: Count  # raised whenever the owner changes how the next match is played
    pause: PauseInfo | None = None
    names: tuple[str, ...] = ()  # by seat: who last played it in this match, or "" for a bot
    log_full: bool = False  # the match was stopped for that reason
    lag_compensation_ms: LagCompensationMs = 0
    spectator_delay_s: SpectatorDelayS = DEFAULT_SPECTATOR_DELAY_S
    options: MatchOptions = DEFAULT_OPTIONS
    draft_options: DraftOptions = NO_DRAFT
    draft: DraftState | None = None
    tally: tuple[TallyRow, ...] = ()  # left out while a match runs
    bot_seats: tuple[Seat, ...] = ()  # that a latecomer may choose
    rules_digest: Digest = b""
    mod: ModInfo | None = None
    mod_complete: bool = True  # the relay has all of it, so it can be asked for


class Said(Message, frozen=True):
    """A line of chat, passed on to its audience."""

    name: Name
    seat: Seat | None
    text: str
    team_only: bool


class NoticeKind(StrEnum):
    """What a notice reports. The values are part of the protocol."""

    JOINED = "joined"
    LEFT = "left"
    ABSENT = "absent"  # a bot took the hero
    RETURNED = "returned"
    TOOK_OVER = "took_over"  # a latecomer has a bot's hero
    OPTIONS_CHANGED = "options_changed"  # so the guests are no longer ready
    SHUFFLED = "shuffled"  # the same
    STARTED_WITHOUT = "started_without"  # a guest who was not ready
    REMADE = "remade"
    PAUSED = "paused"
    RESUMED = "resumed"
    TOO_SOON_TO_RESUME = "too_soon_to_resume"
    NO_PAUSES_LEFT = "no_pauses_left"
    DESYNC = "desync"
    RESYNCED = "resynced"
    EJECTED = "ejected"  # a bot has the hero for good, after too many desyncs
    UNSETTLED = "unsettled"  # a desync with neither a majority nor a referee
    NO_RESULT = "no_result"  # the same, about how the match ended
    FALSE_REVEAL = "false_reveal"  # it did not match its hash, so a bot has the hero for good
    WITHHELD_REVEAL = "withheld_reveal"  # a hash was never followed by its input
    JOURNAL_FAILED = "journal_failed"
    JOURNAL_RECOVERED = "journal_recovered"
    RELAY_STOPPING = "relay_stopping"
    WANTS_SEAT = "wants_seat"  # under state sync, until a player lets the latecomer in
    VIEW_SHARED = "view_shared"  # to the team, whose live view a spectator now gets
    NO_WORKER = "no_worker"  # so the room cannot change to state sync
    WORKER_RULES = "worker_rules"  # the same, because the server has other rules
    SIMULATION_FAILED = "simulation_failed"  # so the match is over


class Notice(Message, frozen=True):
    """Something that happened in the room, for the chat feed."""

    kind: NoticeKind
    name: str = ""  # whom it concerns


class KeyframeOffer(Struct, frozen=True, array_like=True):
    """A snapshot that a joiner may download and start from, instead of from tick 0."""

    tick: Annotated[int, Meta(ge=1, lt=2**32)]
    offset: LogOffset  # of the frame after it
    size: Annotated[int, Meta(ge=1, le=MAX_PACKED_SNAPSHOT)]
    agreed_hash: Digest


class Restart(Struct, frozen=True, array_like=True):
    """A start of the relay that resumed a match."""

    id: Digest  # random: a count would repeat after a restart that never reached the journal
    log_size: LogOffset  # how much of the log it found


class MatchStart(Message, frozen=True):
    """Subscribes one connection to a match, at its start or at any time after."""

    header: Header
    number: Annotated[int, Meta(ge=0, le=255)]  # tells this match's datagrams from the last one's
    seat: Seat | None
    tick: Count
    log_size: LogOffset
    commands: Count  # how many of this seat's are in the log so far
    restarts: tuple[Restart, ...]
    keyframe: KeyframeOffer | None
    team: Team | None = None  # under state sync, whose view is sent; None for everything

    @property
    def last_restart(self) -> bytes:
        return self.restarts[-1].id if self.restarts else b""

    def intact_size(self, last_restart: bytes) -> int:
        """How much still holds of a log that was received after that restart."""
        later = itertools.takewhile(lambda it: it.id != last_restart, reversed(self.restarts))
        return min([self.log_size, *(restart.log_size for restart in later)])


class MatchRecord(Message, frozen=True):
    """What state sync withheld, once the match is over. The log can then be fetched."""

    start: MatchStart  # as a spectator of a lockstep match would get it
    result: Finished
    packed_snapshot: PackedSnapshot  # of the last tick


class KeyframeWanted(Message, frozen=True):
    """Asks a player to upload a `Keyframe`."""

    tick: Count  # still to come, and a multiple of HASH_TICKS


class SnapshotWanted(Message, frozen=True):
    """Asks a player for a `Snapshot`."""

    tick: Count  # a recent one


class HistoryWanted(Message, frozen=True):
    """Asks a player for a `SnapshotHistory` of the ticks from `since` to `tick`."""

    tick: Count
    since: Count


class HashComparison(Message, frozen=True):
    """Which other seats reported the same hash for that tick as the receiver, and which did not."""

    tick: Count
    same: tuple[Seat, ...]
    different: tuple[Seat, ...]


class Resync(Message, frozen=True):
    """The client's state at `tick` was wrong. It loads this one and runs the later frames again."""

    tick: Count
    offset: LogOffset  # of the frame after it
    agreed_hash: Digest
    packed: PackedSnapshot


StateReport = StateHash | Finished | Keyframe | Snapshot | SnapshotHistory | ResyncDone
StateRequest = KeyframeWanted | SnapshotWanted | HistoryWanted | HashComparison | Resync
ModTransfer = ModWanted | ModPiece
OwnerRequest = Configure | ChooseRules | Kick | Shuffle | StartNow | Remake
MemberRequest = Pick | LockIn | TakeSeat | ShareView | Say | Pause | Rematch
ToRelay = OwnerRequest | MemberRequest | StateReport | HasRules | ModTransfer
ToClient = RoomState | Said | Notice | MatchStart | MatchRecord | StateRequest | ModTransfer
