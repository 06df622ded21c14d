"""The room as the lobby shows it: the relay's state, with our own unconfirmed clicks on top."""

from msgspec.structs import replace

from game.client.client import Client
from game.protocol.draft import DraftTurn
from game.protocol.messages import Configure, LockIn, MemberInfo, Pick, RoomState
from game.ui.app import App
from game.version import TEAM_SIZE

_UNCONFIRMED_S = 1.0  # how long a click is shown without the relay's confirmation
_IN_CONFIGURE = {"draft_options": "draft"}  # the fields that it names otherwise than `RoomState`


class LobbyState:
    """Changes build on the unconfirmed ones, so that a quick second click undoes no first."""

    def __init__(self, app: App, client: Client) -> None:
        self.app, self.client = app, client
        self.selection = Pick(0, "", ready=False)
        self.ban = ""  # the hero that is chosen for the own ban, until that is locked in
        self._changes: dict[str, object] = {}  # to the room's options
        self._picked_until_s = self._changed_until_s = -1.0
        self._revision = self._turn = -1

    @property
    def room(self) -> RoomState:
        assert self.client.room
        return replace(self.client.room, **self._changes)

    @property
    def me(self) -> MemberInfo:
        assert self.client.me
        return self.client.me

    @property
    def owns(self) -> bool:
        return self.me.id == self.room.owner

    @property
    def players(self) -> list[MemberInfo]:
        """With the own hero, spell and ready mark as they were last clicked."""
        picked = self.selection
        own = replace(self.me, hero=picked.hero, ready=picked.ready, spell=picked.spell)
        return [own if it.id == own.id else it for it in self.room.members if it.seat is not None]

    @property
    def own_turn(self) -> DraftTurn | None:
        draft = self.room.draft
        return draft.ahead[0] if draft and draft.ahead[0].member == self.me.id else None

    def has_picked(self, member: MemberInfo) -> bool:
        done = self.room.draft.done if self.room.draft else ()
        return any(turn.member == member.id and not turn.ban for turn in done)

    def same_hero(self, player: MemberInfo, hero: str) -> list[MemberInfo]:
        """The player's team-mates who have chosen that hero."""
        if player.seat is None or not hero or self.room.options.random_heroes:
            return []
        team = player.seat // TEAM_SIZE
        mates = (it for it in self.players if (it.seat or 0) // TEAM_SIZE == team)
        return [mate for mate in mates if mate.hero == hero and mate.id != player.id]

    def update(self) -> None:
        room, me, now_s = self.client.room, self.client.me, self.app.now_s
        if room is None or me is None:
            return
        turn = len(room.draft.done) if room.draft else -1
        if turn != self._turn:
            self.ban = ""
            if self.own_turn:
                self.app.sounds.cue("ready")
        outdated = (room.revision, turn) != (self._revision, self._turn)
        self._revision, self._turn = room.revision, turn
        if me.seat is not None and (outdated or now_s > self._picked_until_s):
            self.selection = Pick(me.seat // TEAM_SIZE, me.hero, me.ready, spell=me.spell)
        if now_s > self._changed_until_s:
            self._changes = {}

    def pick(self, **changes: object) -> None:
        """A spectator can browse the heroes too, but sends nothing."""
        self.selection = replace(self.selection, **changes)
        if changes.get("ready"):
            self.app.sounds.cue("ready")
        self._picked_until_s = self.app.now_s + _UNCONFIRMED_S
        if self.client.me and self.client.me.seat is not None:
            self.client.send(self.selection)

    def choose_hero(self, hero: str) -> None:
        if (turn := self.own_turn) and turn.ban:
            self.ban = hero
        elif not self.has_picked(self.me):
            self.pick(hero=hero)

    def choose_spell(self, spell: str) -> None:
        self.pick(spell=spell)

    def lock_in(self) -> None:
        if turn := self.own_turn:
            self.client.send(LockIn(self._turn, self.ban if turn.ban else self.selection.hero))

    def configure(self, **changes: object) -> None:
        """By the names of `RoomState`'s fields."""
        self._changes |= changes
        self._changed_until_s = self.app.now_s + _UNCONFIRMED_S
        room, fields = self.room, {_IN_CONFIGURE.get(k, k): v for k, v in changes.items()}
        self.client.send(replace(Configure(room.bot_level, room.spectators), **fields))

    def set_options(self, **changes: object) -> None:
        """By the names of `MatchOptions`' fields."""
        self.configure(options=replace(self.room.options, **changes))
