"""A strip of ticks by players: whose commands each frame held, and who was waited for."""

import math
from typing import NamedTuple

from game.client.match_trace import TickRecord
from game.render import palette
from game.render.palette import Colour, mix
from game.ui.match.panels.inspector.plot import plot
from game.ui.match.toolkit.canvas import CENTRE, RIGHT, HudCanvas
from game.version import TICK_RATE

SHOWN_TICKS = 3 * TICK_RATE
_NAMES, _AXIS, _LEGEND = 74, 18, 22
_EMPTY = mix(palette.PANEL, palette.PANEL_LIGHT, 0.4)
_COMMAND = palette.TEAM[0]  # for enemies too, whose own colour is too near to red
_BOT: Colour = (84, 92, 112)


class StripRow(NamedTuple):
    team: int  # as this viewer is shown it
    seat: int
    name: str


def strip_height(players: int) -> float:
    return _AXIS + players * _row_height(players) + _LEGEND


def paint_tick_strip(
    card: HudCanvas, ticks: tuple[TickRecord, ...], players: tuple[StripRow, ...], own: int | None
) -> None:
    """The newest tick is at the right. Bots give no commands over the network, and have no row."""
    row, gap = _row_height(len(players)), card.line_px / card.scale
    pitch = math.ceil(card.px(card.width - _NAMES) / SHOWN_TICKS) / card.scale  # in whole pixels
    for index, (team, seat, name) in enumerate(players):
        ink = palette.GOLD if seat == own else palette.TEAM_LIGHT[team]
        card.text(name, _NAMES - 6, _AXIS + (index + 0.5) * row, 13, ink, RIGHT, width=_NAMES - 8)
    card.text(card.tr("inspector.tick"), _NAMES - 6, 8, 13, palette.TEXT_DIM, RIGHT)
    with plot(card, (_NAMES, _AXIS, card.width - _NAMES, row * len(players))) as area:
        for record in ticks:
            x = area.width + gap - (ticks[-1].tick - record.tick + 1) * pitch
            if record.tick % TICK_RATE == 0 and 12 < x < area.width - 22:
                card.text(str(record.tick), _NAMES + x + pitch / 2, 8, 13, palette.TEXT_DIM, CENTRE)
            for index, (_, seat, _) in enumerate(players):
                top = index * row + 1
                area.fill((x, top, pitch - gap, row - 2), _cell_colour(record, seat))
                if seat in record.waited_for and seat in record.commands:
                    area.fill((x, top, pitch - gap, row / 2), _COMMAND)
    x, y = float(_NAMES), card.height - _LEGEND / 2
    for key, colour in (("command", _COMMAND), ("waited_for", palette.DANGER), ("bot", _BOT)):
        card.fill((x, y - 5, 6, 11), colour)
        x += card.text(card.tr(f"inspector.{key}"), x + 11, y, 13, palette.TEXT_DIM) + 26


def _row_height(players: int) -> float:
    return 18 if players <= 4 else 13


def _cell_colour(record: TickRecord, seat: int) -> Colour:
    if seat in record.waited_for:
        return palette.DANGER
    if seat in record.commands:
        return _COMMAND
    if seat in record.bots:
        return _BOT
    return _EMPTY if record.tick % TICK_RATE else palette.PANEL_LIGHT
