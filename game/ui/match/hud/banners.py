"""Banners: the state of the connection, a refused command, and the result."""

import math

from game.client.client import Client
from game.match_time import clock_text
from game.presentation.view import View
from game.protocol.messages import PauseInfo
from game.render import palette
from game.render.palette import Colour
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.hit_regions import UiAction, UiActionKind
from game.ui.view_queries import result_headline, surrendered_team, team_name
from game.version import TICK_RATE

REFUSAL_S = 1.6
MOST_NAMED = 3  # of the players that are waited for


def draw_refusal(canvas: HudCanvas, reason: str, age_s: float) -> None:
    if age_s < REFUSAL_S:
        top = canvas.height - (366 if reason == "dead" else 286)  # clear of the death recap
        box = (canvas.width / 2 - 240, top - 10 * min(age_s * 8, 1), 480, 36)
        words, alpha = canvas.tr(f"hud_refusal.{reason}"), (REFUSAL_S - age_s) * 3
        colour = palette.TEAM_LIGHT[0] if reason == "mana" else palette.WARNING
        canvas.card(box, _paint_strip, words, colour, 18, 18, alpha=alpha)


def draw_link_status(canvas: HudCanvas, client: Client, seated: bool) -> None:
    """Says why the match stands still, if it does."""
    box = (canvas.width / 2 - 400, 176, 800, 130)
    if client.reconnecting:
        canvas.card(box, _paint_status, "reconnecting", palette.DANGER)
    elif client.room and (pause := client.room.pause):
        wait_s = 0 if client.me and client.me.name == pause.by else pause.protected_s
        canvas.card(box, _paint_pause, pause, wait_s if seated else None)
    elif client.match and client.match.catch_up.too_slow:
        canvas.card(box, _paint_status, "too_slow", palette.WARNING)
    else:
        _draw_stalls(canvas, client)


def _draw_stalls(canvas: HudCanvas, client: Client) -> None:
    """Small, since on a slow link a turn-based match waits all the time and is still played."""
    waited, lines = client.waiting_for, []
    if client.match and (forfeited := client.match.sync.forfeited):
        words = canvas.tr("hud_link.forfeited", names=_names(client, forfeited))
        lines.append((words, palette.DANGER))
    if len(waited) > MOST_NAMED:
        lines.append((canvas.tr("hud_link.waiting_many", count=len(waited)), palette.WARNING))
    elif client.me and waited == (client.me.seat,):
        lines.append((canvas.tr("hud_link.waiting_own"), palette.WARNING))
    elif waited:
        words = canvas.tr("hud_link.waiting", names=_names(client, waited))
        lines.append((words, palette.WARNING))
    for row, line in enumerate(lines):
        canvas.card((canvas.width / 2 - 300, 84 + 32 * row, 600, 30), _paint_strip, *line, 15, 16)


def _names(client: Client, seats: tuple[int, ...]) -> str:
    members = client.room.members if client.room else ()
    return ", ".join(member.name for member in members if member.seat in seats)


def _paint_strip(card: HudCanvas, words: str, colour: Colour, y: float, size: float) -> None:
    card.band(card.whole, skin.NIGHT, 200)
    card.label(words, card.width / 2, y, size, colour, width=540)


def _paint_status(card: HudCanvas, what: str, colour: Colour) -> None:
    _paint_ribbon(card, card.tr(f"hud_link.{what}"), card.tr(f"hud_link.{what}_detail"), colour)


def _paint_pause(card: HudCanvas, pause: PauseInfo, wait_s: int | None) -> None:
    """`wait_s` is how long until this player may resume, and None for a spectator."""
    if pause.countdown_s:
        title = card.tr("hud_link.resuming", seconds=pause.countdown_s)
        _paint_ribbon(card, title, card.tr("hud_link.resuming_detail"), palette.GOOD)
        return
    detail = card.tr("hud_link.paused_detail", name=pause.by)
    if pause.left_s is not None:
        detail += " " + card.tr("hud_link.pause_left", time=clock_text(pause.left_s * TICK_RATE))
    _paint_ribbon(card, card.tr("hud_link.paused"), detail, palette.TRIM)
    if wait_s is not None:
        label = card.tr("hud_link.resume_in" if wait_s else "hud_menu.resume", seconds=wait_s)
        card.button((280, 88, 240, 40), label, UiAction(UiActionKind.PAUSE), 18, lit=not wait_s)


def _paint_ribbon(card: HudCanvas, title: str, detail: str, colour: Colour) -> None:
    card.ribbon((0, 0, card.width, 80), colour, 230)
    card.label(title, 400, 28, 26, colour)
    card.text(detail, 400, 59, 15, align=CENTRE)


def draw_outcome(canvas: HudCanvas, view: View, winner: int, shown_s: float) -> None:
    words, colour = result_headline(canvas.tr, view.seat, winner)
    cause = ""
    if (loser := surrendered_team(view)) is not None:
        cause = canvas.tr("hud.surrendered", team=team_name(canvas.tr, view, loser))
    rise = 40 * math.exp(-6 * shown_s)
    box = (canvas.width / 2 - 600, canvas.height / 2 - 270 + rise, 1200, 330)
    canvas.card(box, _paint_outcome, words, cause, colour, alpha=shown_s * 2.5)


def _paint_outcome(card: HudCanvas, words: str, cause: str, colour: Colour) -> None:
    card.ribbon((0, 70, card.width, 170), colour, 232)
    card.disc(600, 62, 108, colour)
    card.disc(600, 62, 100, skin.NIGHT)
    card.glyph("skull" if colour == palette.DANGER else "crown", 600, 62, 64)
    card.label(words, 600, 158 if cause else 168, 84, colour, outline=True)
    card.text(cause, 600, 219, 18, align=CENTRE)
    label = card.tr("hud.continue")
    card.button((480, 266, 240, 52), label, UiAction(UiActionKind.RESULT), 22, lit=True)
