"""Before a match: teams, heroes, ready marks, the draft, chat and the owner's choices."""

from collections.abc import Sequence
from functools import partial

from game.client.client import Client
from game.protocol.draft import DraftState, unavailable
from game.protocol.messages import Remake, StartNow
from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, Box, MenuCanvas
from game.ui.clipboard import copy_text
from game.ui.keys import key_label
from game.ui.screens.hero_picker import HeroPicker, TileNote, hero_name
from game.ui.screens.lobby_options import compose_main_options, compose_other_options
from game.ui.screens.lobby_spectators import compose_spectators
from game.ui.screens.lobby_state import LobbyState
from game.ui.screens.lobby_teams import COLUMN_WIDTH, COLUMNS, compose_team
from game.ui.screens.mod_picker import ModPicker
from game.ui.screens.room_chat import RoomChat, RoomPage
from game.ui.screens.spell_picker import compose_spells
from game.ui.screens.sync_picker import compose_sync_picker
from game.ui.widgets import Action, Style, Widgets

_LOWER_TOP, _LOWER_HEIGHT = 446, 258
_MAIN_BUTTON = (730, 646, 220, 50)
_STATUS_X = WIDTH / 2 - 45
_OWNERS_BUTTON = (472, 668, 246, 28)  # under the status
_HURRY_S = 5


class LobbyScreen(RoomPage):
    def __init__(
        self, app: App, leave: Action, client: Client, chat: RoomChat | None, invite: Sequence[str]
    ) -> None:
        """`invite` holds the addresses to tell friends, and is empty in a match against bots."""
        super().__init__(app, leave, client, chat)
        self.back = self._on_escape
        self.invite = invite
        self.lobby = LobbyState(app, client)
        self._picker = HeroPicker(app, client.rules, self.lobby.choose_hero)
        self._mods = ModPicker(app, client)
        self._keys = {control.value: key_label(key) for control, key in app.settings.keys.items()}
        self._copied_until_s = -1.0
        self._copy_label = ""  # the text that the Copy button shows until then
        self._middle = "heroes"  # or a page of options in their place

    def build_view(self) -> None:
        self.lobby.update()
        if self.client.me and self.lobby.own_turn:
            self._middle = "heroes"

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        if self.client.me is None:
            return
        lobby = self.lobby
        self._heading()
        for team in (0, 1):
            compose_team(self, lobby, team)
        if self._middle == "syncs":
            configure = self._configure if lobby.owns and not lobby.room.draft else None
            compose_sync_picker(self, lobby.room, configure, partial(self._open, "heroes"))
        elif self._middle == "mods":
            owns = lobby.owns and not lobby.room.draft
            self._mods.compose(self, lobby.room, owns, partial(self._open, "heroes"))
        elif self._middle == "options":
            compose_other_options(self, lobby, self._open)
        else:
            self._heroes()
        self._corners()
        self._footer()

    def _heading(self) -> None:
        canvas, text, room = self.canvas, self.app.text, self.lobby.room
        owner = next((member.name for member in room.members if member.id == room.owner), "")
        title = text("menu.play") if self.chat is None else text("common.game_of", name=owner)
        longest = 270 if room.draft else 440
        width = canvas.text(title, (24, 40), 26, palette.TRIM, bold=True, width=longest)
        if room.locked:
            canvas.icon("lock", (24 + width + 20, 41), 22)
        if room.draft:
            self._turn_and_timer(room.draft)
        elif self.invite:
            self._invitation()

    def _invitation(self) -> None:
        canvas, text, (address, *others) = self.canvas, self.app.text, self.invite
        y = 32 if others else 40
        width = canvas.text(address, (1150, y), 22, bold=True, anchor="midright", width=440)
        lead_in = text("lobby.offline" if address.startswith("127.") else "lobby.invite")
        canvas.text(lead_in, (1138 - width, y + 1), 15, palette.TEXT_DIM, anchor="midright")
        if others:
            also = text("lobby.also", addresses="   ".join(others[:3]))
            canvas.text(also, (1150, 58), 13, palette.TEXT_DIM, anchor="midright", width=620)
        label = "lobby.copy" if self.app.now_s >= self._copied_until_s else self._copy_label
        self.button("copy", (1164, 23, 96, 34), label, partial(self._copy, address), "plain")

    def _turn_and_timer(self, draft: DraftState) -> None:
        canvas, turn, own = self.canvas, draft.ahead[0], self.lobby.own_turn is not None
        name = next((it.name for it in self.lobby.players if it.id == turn.member), "")
        key = f"draft.{'own' if own else 'others'}_{'ban' if turn.ban else 'pick'}"
        colour = palette.GOLD if own else palette.TEAM_LIGHT[turn.team]
        canvas.plate((330, 14, 620, 52), palette.PANEL, 240, colour)
        canvas.text(self.app.text(key, name=name), (350, 38), 22, colour, bold=True, width=520)
        colour = palette.DANGER if draft.left_s <= _HURRY_S else colour
        canvas.text(str(draft.left_s), (930, 38), 28, colour, bold=True, anchor="midright")
        share = draft.left_s / max(self.lobby.room.draft_options.turn_s, 1)
        canvas.surface.fill(colour, canvas.rect((338, 59, 604 * share, 3)))

    def _heroes(self) -> None:
        lobby, text, room = self.lobby, self.app.text, self.lobby.room
        team, chosen, notes = lobby.selection.team, lobby.selection.hero, {}
        for hero in self.client.rules.heroes:
            if mates := lobby.same_hero(lobby.me, hero):
                notes[hero] = TileNote(mates[0].name)
        if room.draft:
            banned = {turn.hero for turn in room.draft.done if turn.ban}
            for hero in unavailable(room.draft_options, room.draft.done, team):
                word = text("draft.banned" if hero in banned else "draft.taken")
                notes[hero] = TileNote(word, blocks=True)
            if lobby.has_picked(lobby.me):
                notes.pop(chosen, None)
        if lobby.own_turn and lobby.own_turn.ban:
            chosen, advice = lobby.ban, "draft.ban_advice"
        else:
            advice = "lobby.dealt" if room.options.random_heroes else "lobby.random_advice"
        if room.options.random_heroes:
            chosen = ""
        self._picker.compose(self, chosen, team, notes, text(advice))
        if lobby.me.seat is not None:
            compose_spells(self, self.client.rules, lobby.selection.spell, lobby.choose_spell)

    def _corners(self) -> None:
        corner = (COLUMNS[0], _LOWER_TOP, COLUMN_WIDTH, _LOWER_HEIGHT)
        if self.chat is None:
            self._how_to_play(corner)
        else:
            self.chat.compose(self, corner)
        self.canvas.panel((COLUMNS[1], _LOWER_TOP, COLUMN_WIDTH, _LOWER_HEIGHT))
        left, width = COLUMNS[1] + 14, COLUMN_WIDTH - 28
        more = partial(self._open, "options" if self._middle == "heroes" else "heroes")
        compose_main_options(self, self.lobby, (left, _LOWER_TOP, width, 180), more)
        if self.chat is None:
            about = self.app.text(f"lobby.about_{self.lobby.room.bot_level}")
            self.canvas.paragraph(about, (left, _LOWER_TOP + 190), width, 14)
        else:
            compose_spectators(self, self.lobby, (left, _LOWER_TOP + 179, width, 72))

    def _how_to_play(self, box: Box) -> None:
        """With nobody to chat with, the corner says how to play."""
        canvas, text, (left, top, width, _) = self.canvas, self.app.text, box
        canvas.panel(box)
        canvas.text(text("lobby.primer"), (left + 14, top + 24), 16, palette.TRIM, bold=True)
        y, mode = top + 54.0, self.client.rules.modes.get(self.lobby.room.options.mode)
        grow = "grow" if mode is None or mode.recall else "buy"
        for topic in ("goal", self.app.settings.scheme, grow):
            words = text(f"lobby.primer_{topic}", **self._keys)
            y = 10 + canvas.paragraph(words, (left + 14, y), width - 28, 14, palette.TEXT)

    def _footer(self) -> None:
        self.button("leave", (330, 646, 130, 50), "common.leave", self.leave, "large")
        lobby = self.lobby
        status = self._draft_buttons() if lobby.room.draft else self._ready_buttons()
        colour, hero = palette.TEXT, lobby.selection.hero
        if self.client.reconnecting:
            status = self.app.text("lobby.reconnecting")
        elif mates := lobby.same_hero(lobby.me, hero):
            name, colour = hero_name(self.app, self.client.rules, hero), palette.WARNING
            status = self.app.text("lobby.same_hero", name=mates[0].name, hero=name)
        y = 652 if lobby.owns and (lobby.room.draft or self._waits_for_guests) else 671
        self.canvas.text(status, (_STATUS_X, y), 15, colour, anchor="center", width=256)

    @property
    def _waits_for_guests(self) -> bool:
        return self.lobby.selection.ready and not all(it.ready for it in self.lobby.players)

    def _ready_buttons(self) -> str:
        """Returns the status."""
        lobby, text = self.lobby, self.app.text
        players, ready = lobby.players, lobby.selection.ready
        if lobby.me.seat is not None:
            label = "cancel_ready" if ready else "ready" if len(players) > 1 else "start"
            style: Style = "large" if ready else "primary"
            toggle = partial(lobby.pick, ready=not ready)
            self.button("ready", _MAIN_BUTTON, f"lobby.{label}", toggle, style)
        if lobby.owns and self._waits_for_guests:
            start = partial(self.client.send, StartNow())
            self.button("start_now", _OWNERS_BUTTON, "lobby.start_now", start, "plain")
        if len(players) > 1 or lobby.me.seat is None:
            count = sum(player.ready for player in players)
            return text("lobby.ready_count", ready=count, players=len(players))
        return "" if self.chat is None else text("lobby.alone")

    def _draft_buttons(self) -> str:
        """Returns the status."""
        lobby, draft, turn = self.lobby, self.lobby.room.draft, self.lobby.own_turn
        assert draft
        if lobby.me.seat is not None:
            label = ("ban" if lobby.ban else "no_ban") if turn and turn.ban else "lock_in"
            style: Style = "primary" if turn and label != "no_ban" else "large"
            self.button("lock_in", _MAIN_BUTTON, f"draft.{label}", lobby.lock_in, style, bool(turn))
        if lobby.owns:
            call_off = partial(self.client.send, Remake())
            self.button("call_off", _OWNERS_BUTTON, "draft.call_off", call_off, "plain")
        turns = len(draft.done) + len(draft.ahead)
        return self.app.text("draft.turn", turn=len(draft.done) + 1, turns=turns)

    def _configure(self, key: str, value: object) -> None:
        self.lobby.configure(**{key: value})

    def _open(self, middle: str) -> None:
        self._middle = middle

    def _on_escape(self) -> None:
        """Among friends it never leaves the room: that takes the button."""
        if self.typed.get("search") and self._middle == "heroes":
            self.typed["search"] = ""
            self.widgets.focus(None)
        elif self.widgets.focused_field:
            self.widgets.focus(None)
        elif self._middle != "heroes":
            self._middle = "heroes"
        elif self.chat is None:
            self.leave()

    def _copy(self, address: str) -> None:
        self._copy_label = "lobby.copied" if copy_text(address) else "lobby.not_copied"
        self._copied_until_s = self.app.now_s + 2
