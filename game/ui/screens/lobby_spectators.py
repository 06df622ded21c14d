"""The lobby's spectators: whether they are allowed, who they are, and whose view they get."""

from functools import partial

from game.protocol.messages import MemberInfo, ShareView
from game.render import palette
from game.ui.canvas import Box
from game.ui.screens.lobby_state import LobbyState
from game.ui.screens.lobby_teams import kick_button
from game.ui.screens.room_chat import RoomPage

_ROW_PITCH = 24
_DELAYS_S = 30, 60, 180


def compose_spectator_choice(page: RoomPage, lobby: LobbyState, box: Box) -> None:
    """Under state sync, allowing them means choosing their delay."""
    text, room, editable = page.app.text, lobby.room, lobby.owns and not lobby.room.draft

    def choose(delay_s: int) -> None:
        lobby.configure(spectators=delay_s > 0, spectator_delay_s=delay_s or room.spectator_delay_s)

    if room.sync == "state":
        labels = {it: text("state_sync.delay", seconds=it) for it in _DELAYS_S}
        labels[0] = text("state_sync.nobody")
    else:
        labels = {room.spectator_delay_s: text("lobby.allowed"), 0: text("lobby.forbidden")}
    chosen = room.spectator_delay_s * room.spectators
    page.widgets.choice("watch", box, labels, chosen, choose, editable)


def compose_spectators(page: RoomPage, lobby: LobbyState, box: Box) -> None:
    left, top, width, height = box
    viewers, rows = [it for it in lobby.room.members if it.seat is None], int(height // _ROW_PITCH)
    shown = viewers if len(viewers) <= rows else viewers[: rows - 1]
    for row, member in enumerate(shown):
        _spectator(page, lobby, member, (left, top + row * _ROW_PITCH, width, 22))
    if len(shown) < len(viewers):
        more = page.app.text("lobby.more", count=len(viewers) - len(shown))
        page.canvas.text(
            more, (left + 28, top + len(shown) * _ROW_PITCH + 11), 13, palette.TEXT_DIM
        )


def _spectator(page: RoomPage, lobby: LobbyState, member: MemberInfo, box: Box) -> None:
    canvas, (left, top, width, height) = page.canvas, box
    under_state = lobby.room.sync == "state"
    canvas.icon("eye", (left + 10, top + 11), 18)
    canvas.text(member.name, (left + 28, top + 11), 14, width=90 if under_state else 180)
    if under_state and member.view is not None:
        words = page.app.text(f"state_sync.sees_{member.view}")
        canvas.text(words, (left + 124, top + 11), 12, palette.TEAM_LIGHT[member.view], width=92)
    elif under_state and lobby.me.seat is not None:
        share, at = partial(page.client.send, ShareView(member.id)), (left + 122, top, 94, height)
        page.button(f"share.{member.id}", at, "state_sync.share", share, "small")
    if lobby.owns:
        kick_button(page, member, (left + width - 50, top, 50, height))
