"""Shows a notification from the relay as a chat line and a sound."""

from msgspec.structs import replace

from game.client.client import Notification
from game.presentation.mirror import Perspective
from game.protocol.limits import plain_text
from game.protocol.messages import NoticeKind, Said
from game.render import palette
from game.ui.app import App
from game.ui.match.panels.chat import Chat
from game.ui.view_queries import team_of

_SEVERE = (
    *(NoticeKind.DESYNC, NoticeKind.EJECTED, NoticeKind.UNSETTLED, NoticeKind.NO_RESULT),
    *(NoticeKind.FALSE_REVEAL, NoticeKind.WITHHELD_REVEAL),
    *(NoticeKind.JOURNAL_FAILED, NoticeKind.RELAY_STOPPING),
)


def seen_from(perspective: Perspective, message: Notification) -> Notification:
    """With the seat that its speaker has in this viewer's picture."""
    if isinstance(message, Said) and message.seat is not None:
        return replace(message, seat=perspective.seat(message.seat))
    return message


def show_notification(message: Notification, app: App, chat: Chat) -> None:
    if isinstance(message, Said):
        audience = app.text("hud_chat.team" if message.team_only else "hud_chat.all")
        speaker = f"[{audience}] {plain_text(message.name)}:"
        seat = message.seat
        colour = palette.TEXT_DIM if seat is None else palette.TEAM_LIGHT[team_of(seat)]
        chat.add(message.text, colour, app.now_s, speaker)
        app.sounds.cue("chat")
    else:
        colour = palette.DANGER if message.kind in _SEVERE else palette.WARNING
        chat.add(app.text(f"hud_notice.{message.kind}", name=message.name), colour, app.now_s)
