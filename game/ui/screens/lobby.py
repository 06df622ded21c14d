"""Before a match: teams, heroes, ready marks, chat and the owner's choices."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from msgspec.structs import replace

from game.client.client import Client
from game.protocol.limits import BotLevel
from game.protocol.messages import Configure, Kick, MemberInfo, Pick, RoomState, ShareView
from game.render import palette
from game.ui.app import App
from game.ui.canvas import WIDTH, Box, MenuCanvas
from game.ui.clipboard import copy_text
from game.ui.keys import key_label
from game.ui.screens.hero_picker import HeroPicker, draw_portrait
from game.ui.screens.room_chat import RoomChat, RoomPage
from game.ui.screens.sync_picker import compose_sync_picker
from game.ui.widgets import Action, Style, Widgets
from game.version import TEAM_SIZE

_COLUMNS = (20, 962)  # each team's left edge
_COLUMN_WIDTH = 298
_SEAT_PITCH = 60
_LOWER_TOP, _LOWER_HEIGHT = 446, 258
_SPECTATOR_ROWS = 3
_SPECTATOR_DELAYS_S = 30, 60, 180
_UNCONFIRMED_S = 1.0  # how long a click is shown without the relay's confirmation


class LobbyScreen(RoomPage):
    def __init__(
        self, app: App, leave: Action, client: Client, chat: RoomChat | None, invite: Sequence[str]
    ) -> None:
        """`invite` holds the addresses to tell friends, and is empty in a match against bots."""
        super().__init__(app, leave, client, chat)
        self.back = self._on_escape
        self.invite = invite
        self._picker = HeroPicker(app, client.rules, lambda hero: self._pick(hero=hero))
        self._keys = {control.value: key_label(key) for control, key in app.settings.keys.items()}
        self._selection = Pick(0, "", ready=False)
        self._unconfirmed_until_s = self._copied_until_s = -1.0
        self._copy_label = ""  # the text that the Copy button shows until then
        self._showing_syncs = False  # in the place of the heroes

    def build_view(self) -> None:
        """Shows the relay's state of the own seat, unless a recent pick is still unconfirmed."""
        me = self.client.me
        if me and me.seat is not None and self.app.now_s > self._unconfirmed_until_s:
            self._selection = Pick(me.seat // TEAM_SIZE, me.hero, me.ready)

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        room, me = self.client.room, self.client.me
        if room is None or me is None:
            return
        self._heading(room)
        for team in (0, 1):
            self._team(room, me, team)
        if self._showing_syncs:
            configure = partial(self._configure, room) if me.id == room.owner else None
            compose_sync_picker(self, room, configure, self._toggle_syncs)
        else:
            self._picker.compose(canvas, widgets, self._selection.hero, self._selection.team)
        corner = (_COLUMNS[0], _LOWER_TOP, _COLUMN_WIDTH, _LOWER_HEIGHT)
        if self.chat is None:
            self._how_to_play(corner)
        else:
            self.chat.compose(self, corner)
        self._options(room, me)
        self._footer(room, me)

    def _heading(self, room: RoomState) -> None:
        canvas, text = self.canvas, self.app.text
        owner = next((member.name for member in room.members if member.id == room.owner), "")
        title = text("menu.play") if self.chat is None else text("common.game_of", name=owner)
        width = canvas.text(title, (24, 40), 26, palette.TRIM, bold=True, width=440)
        if room.locked:
            canvas.icon("lock", (24 + width + 20, 41), 22)
        if self.invite:
            address, *others = self.invite
            y = 32 if others else 40
            width = canvas.text(address, (1150, y), 22, bold=True, anchor="midright", width=440)
            at = (1138 - width, y + 1)
            lead_in = text("lobby.offline" if address.startswith("127.") else "lobby.invite")
            canvas.text(lead_in, at, 15, palette.TEXT_DIM, anchor="midright")
            if others:
                also = text("lobby.also", addresses="   ".join(others[:3]))
                canvas.text(also, (1150, 58), 13, palette.TEXT_DIM, anchor="midright", width=620)
            label = text(
                self._copy_label if self.app.now_s < self._copied_until_s else "lobby.copy"
            )
            self.widgets.button("copy", (1164, 23, 96, 34), label, partial(self._copy, address))

    def _team(self, room: RoomState, me: MemberInfo, team: int) -> None:
        canvas, text, left = self.canvas, self.app.text, _COLUMNS[team]
        canvas.panel((left, 76, _COLUMN_WIDTH, 358))
        name = text(f"common.team_{team}")
        canvas.text(name, (left + 14, 101), 19, palette.TEAM[team], bold=True)
        seated = {member.seat: member for member in room.members}
        seats = range(team * TEAM_SIZE, (team + 1) * TEAM_SIZE)
        if me.seat is not None and me.seat not in seats and not set(seats) <= seated.keys():
            move = partial(self._pick, team=team)
            self.widgets.button(f"team.{team}", (left + 158, 86, 130, 30), text("lobby.move"), move)
        for row, seat in enumerate(seats):
            box = (left + 10, 126 + row * _SEAT_PITCH, _COLUMN_WIDTH - 20, _SEAT_PITCH - 5)
            if seat in seated:
                self._player(room, me, seated[seat], team, box)
            else:
                canvas.plate(box, palette.BACKDROP, 130)
                canvas.icon("bot", (box[0] + 28, box[1] + 27), 26)
                bot = text("lobby.bot", level=text(f"lobby.{room.bot_level}"))
                canvas.text(bot, (box[0] + 62, box[1] + 27), 15, palette.TEXT_DIM)

    def _player(
        self, room: RoomState, me: MemberInfo, member: MemberInfo, team: int, box: Box
    ) -> None:
        canvas, rules = self.canvas, self.client.rules
        left, top, width, _ = box
        hero, ready = member.hero, member.ready
        if member.id == me.id:
            hero, ready = self._selection.hero, self._selection.ready
        tint = palette.mix(palette.PANEL, palette.TEAM_DARK[team], 0.45)
        canvas.plate(box, tint, border=palette.GOLD if member.id == me.id else None)
        draw_portrait(canvas, rules, hero, team, (left + 4, top + 4, 47, 47))
        taken = canvas.text(member.name, (left + 62, top + 17), 16, bold=True, width=140)
        if member.id == room.owner and self.chat:
            canvas.icon("crown", (left + 75 + taken, top + 17), 17)
        canvas.text(self._picker.name(hero), (left + 62, top + 39), 13, palette.TEAM_LIGHT[team])
        if self.chat and member.rtt_ms:  # which is 0 until it is measured
            colour = palette.WARNING if member.lagging else palette.TEXT_DIM
            at = (left + width - 62, top + 39)
            canvas.text(f"{member.rtt_ms} ms", at, 12, colour, anchor="midright")
        if me.id == room.owner != member.id:
            self._kick_button(member, (left + width - 56, top + 29, 50, 22))
            if ready:
                canvas.icon("check", (left + width - 31, top + 15), 22)
        elif ready:
            canvas.icon("check", (left + width - 31, top + 27), 28)

    def _how_to_play(self, box: Box) -> None:
        """With nobody to chat with, the corner says how to play."""
        canvas, text, (left, top, width, _) = self.canvas, self.app.text, box
        canvas.panel(box)
        canvas.text(text("lobby.primer"), (left + 14, top + 24), 16, palette.TRIM, bold=True)
        y = top + 54.0
        for topic in ("goal", self.app.settings.scheme, "grow"):
            words = text(f"lobby.primer_{topic}", **self._keys)
            y = 10 + canvas.paragraph(words, (left + 14, y), width - 28, 14, palette.TEXT)

    def _options(self, room: RoomState, me: MemberInfo) -> None:
        canvas, widgets, text = self.canvas, self.widgets, self.app.text
        left, width, owns = _COLUMNS[1] + 14, _COLUMN_WIDTH - 28, me.id == room.owner
        canvas.panel((_COLUMNS[1], _LOWER_TOP, _COLUMN_WIDTH, _LOWER_HEIGHT))
        configure = partial(self._configure, room)
        box = (left, _LOWER_TOP + 32, width, 30)
        self.caption("lobby.bot_level", box)
        levels = {level: text(f"lobby.{level}") for level in get_args(BotLevel)}
        widgets.choice("bots", box, levels, room.bot_level, partial(configure, "bot_level"), owns)
        box = (left, _LOWER_TOP + (214 if self.chat is None else 70), width, 30)
        label = text("sync.button", name=text(f"sync.{room.sync}"))
        if room.lag_compensation_ms:
            label = text(
                "sync.button_lag", name=text(f"sync.{room.sync}"), ms=room.lag_compensation_ms
            )
        widgets.button("syncs", box, label, self._toggle_syncs)
        if self.chat is None:
            about = text(f"lobby.about_{room.bot_level}")
            canvas.paragraph(about, (left, _LOWER_TOP + 86), width, 14)
            return
        box = (left, _LOWER_TOP + 128, width, 30)
        self.caption("state_sync.spectators" if room.sync == "state" else "lobby.spectators", box)
        self._spectator_choice(room, box, owns)
        viewers = [member for member in room.members if member.seat is None]
        for row, member in enumerate(viewers[:_SPECTATOR_ROWS]):
            self._spectator(room, me, member, (left, box[1] + 35 + row * 24, width, 22))
        if len(viewers) > _SPECTATOR_ROWS:
            more = text("lobby.more", count=len(viewers) - _SPECTATOR_ROWS)
            canvas.text(more, (left + 28, box[1] + 115), 13, palette.TEXT_DIM)

    def _spectator_choice(self, room: RoomState, box: Box, owns: bool) -> None:
        """Under state sync, allowing them means choosing their delay."""
        text = self.app.text
        if room.sync != "state":
            labels = {True: text("lobby.allowed"), False: text("lobby.forbidden")}
            allow = partial(self._configure, room, "spectators")
            self.widgets.choice("watch", box, labels, room.spectators, allow, owns)
            return

        def choose(delay_s: int) -> None:
            wanted = Configure(room.bot_level, bool(delay_s), spectator_delay_s=delay_s or None)
            self.client.send(wanted)

        delays = {it: text("state_sync.delay", seconds=it) for it in _SPECTATOR_DELAYS_S}
        delays[0], chosen = text("state_sync.nobody"), room.spectator_delay_s * room.spectators
        self.widgets.choice("delay", box, delays, chosen, choose, owns)

    def _spectator(self, room: RoomState, me: MemberInfo, member: MemberInfo, box: Box) -> None:
        canvas, (left, top, width, height) = self.canvas, box
        under_state = room.sync == "state"
        canvas.icon("eye", (left + 10, top + 11), 18)
        canvas.text(member.name, (left + 28, top + 11), 14, width=90 if under_state else 180)
        if under_state and member.view is not None:
            words = self.app.text(f"state_sync.sees_{member.view}")
            canvas.text(
                words, (left + 124, top + 11), 12, palette.TEAM_LIGHT[member.view], width=92
            )
        elif under_state and me.seat is not None:
            share, at = (
                partial(self.client.send, ShareView(member.id)),
                (left + 122, top, 94, height),
            )
            self.button(f"share.{member.id}", at, "state_sync.share", share, "small")
        if me.id == room.owner != member.id:
            self._kick_button(member, (left + width - 50, top, 50, height))

    def _footer(self, room: RoomState, me: MemberInfo) -> None:
        text, ready = self.app.text, self._selection.ready
        self.button("leave", (330, 646, 130, 50), "common.leave", self.leave, "large")
        players = [member for member in room.members if member.seat is not None]
        if me.seat is not None:
            label = "cancel_ready" if ready else "ready" if len(players) > 1 else "start"
            style: Style = "large" if ready else "primary"
            toggle = partial(self._pick, ready=not ready)
            self.button("ready", (730, 646, 220, 50), f"lobby.{label}", toggle, style)
        if self.client.reconnecting:
            status = text("lobby.reconnecting")
        elif len(players) > 1 or me.seat is None:
            count = sum(member.ready for member in players)
            status = text("lobby.ready_count", ready=count, players=len(players))
        else:
            status = "" if self.chat is None else text("lobby.alone")
        self.canvas.text(status, (WIDTH / 2 - 45, 671), 15, anchor="center", width=250)

    def _configure(self, room: RoomState, key: str, value: object) -> None:
        self.client.send(replace(Configure(room.bot_level, room.spectators), **{key: value}))

    def _on_escape(self) -> None:
        """Among friends it never leaves the room: that takes the button."""
        if self.widgets.focused_field:
            self.widgets.focus(None)
        elif self._showing_syncs:
            self._toggle_syncs()
        elif self.chat is None:
            self.leave()

    def _toggle_syncs(self) -> None:
        self._showing_syncs = not self._showing_syncs

    def _kick_button(self, member: MemberInfo, box: Box) -> None:
        kick = partial(self.client.send, Kick(member.id))
        self.button(f"kick.{member.id}", box, "lobby.kick", kick, "small")

    def _pick(self, **changes: object) -> None:
        """A spectator can browse the heroes too, but sends nothing."""
        self._selection = replace(self._selection, **changes)
        if changes.get("ready"):
            self.app.sounds.cue("ready")
        self._unconfirmed_until_s = self.app.now_s + _UNCONFIRMED_S
        if self.client.me and self.client.me.seat is not None:
            self.client.send(self._selection)

    def _copy(self, address: str) -> None:
        self._copy_label = "lobby.copied" if copy_text(address) else "lobby.not_copied"
        self._copied_until_s = self.app.now_s + 2
