"""Shows a notification from the relay as a chat line, a map ping and a sound."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.client.client import Notification
from game.presentation.mirror import Perspective
from game.protocol.limits import plain_text
from game.protocol.messages import MapPinged, NoticeKind, Said
from game.render import palette
from game.ui.app import App
from game.ui.match.hud.minimap import PING_COLOURS
from game.ui.match.input.pings import Pings
from game.ui.match.panels.chat import Chat
from game.ui.view_queries import team_of

_SEVERE = (
    *(NoticeKind.DESYNC, NoticeKind.EJECTED, NoticeKind.UNSETTLED, NoticeKind.NO_RESULT),
    *(NoticeKind.FALSE_REVEAL, NoticeKind.WITHHELD_REVEAL),
    *(NoticeKind.JOURNAL_FAILED, NoticeKind.RELAY_STOPPING),
)


def seen_from(perspective: Perspective, message: Notification) -> Notification:
    """With the seat and the place that they have in this viewer's picture."""
    if isinstance(message, MapPinged):
        x, y = perspective.point((message.ping.x, message.ping.y))
        message = replace(message, ping=replace(message.ping, x=x, y=y))
    if isinstance(message, Said | MapPinged) and message.seat is not None:
        return replace(message, seat=perspective.seat(message.seat))
    return message


def show_notification(
    message: Notification, app: App, chat: Chat, pings: Pings, names: Sequence[str]
) -> None:
    if isinstance(message, Said):
        audience = app.text("hud_chat.team" if message.team_only else "hud_chat.all")
        speaker = f"[{audience}] {plain_text(message.name)}:"
        seat = message.seat
        colour = palette.TEXT_DIM if seat is None else palette.TEAM_LIGHT[team_of(seat)]
        chat.add(message.text, colour, app.now_s, speaker)
        app.sounds.cue("chat")
    elif isinstance(message, MapPinged):
        meaning = message.ping.meaning
        pings.add(message.ping, app.now_s)
        app.sounds.cue(f"ping_{meaning}")
        if meaning != "look":
            words = app.text(f"hud_ping.{meaning}_said", name=names[message.seat])
            chat.add(words, PING_COLOURS[meaning], app.now_s)
    else:
        colour = palette.DANGER if message.kind in _SEVERE else palette.WARNING
        chat.add(app.text(f"hud_notice.{message.kind}", name=message.name), colour, app.now_s)
