"""Hands what the relay says to the chat feed, the pings and the loudspeaker."""

from collections.abc import Sequence

from game.client.client import Notification
from game.protocol.limits import plain_text
from game.protocol.messages import MapPinged, NoticeKind, Said
from game.render import palette
from game.ui.app import App
from game.ui.match.hud.minimap import PING_COLOURS
from game.ui.match.input.pings import Pings
from game.ui.match.panels.chat import Chat, ChatLine
from game.ui.match.toolkit.view_queries import team_of

_ALARMS = (
    *(NoticeKind.DESYNC, NoticeKind.EJECTED, NoticeKind.UNSETTLED, NoticeKind.NO_RESULT),
    *(NoticeKind.FALSE_REVEAL, NoticeKind.WITHHELD_REVEAL),
    *(NoticeKind.JOURNAL_FAILED, NoticeKind.RELAY_STOPPING),
)


def deliver(news: Notification, app: App, chat: Chat, pings: Pings, names: Sequence[str]) -> None:
    now_s = app.now_s
    if isinstance(news, Said):
        audience = app.text("hud_chat.team" if news.team_only else "hud_chat.all")
        speaker = f"[{audience}] {plain_text(news.name)}:"
        colour = palette.TEXT_DIM if news.seat is None else palette.TEAM_LIGHT[team_of(news.seat)]
        chat.lines.append(ChatLine(speaker, news.text, colour, now_s))
        app.sounds.cue("chat")
    elif isinstance(news, MapPinged):
        meaning = news.mark.meaning
        pings.hear(news.mark, now_s)
        app.sounds.cue(f"ping_{meaning}")
        if meaning != "look":
            words = app.text(f"hud_ping.{meaning}_said", name=names[news.seat])
            chat.lines.append(ChatLine("", words, PING_COLOURS[meaning], now_s))
    else:
        words = app.text(f"hud_notice.{news.topic}", name=news.name)
        colour = palette.DANGER if news.topic in _ALARMS else palette.WARNING
        chat.lines.append(ChatLine("", words, colour, now_s))
