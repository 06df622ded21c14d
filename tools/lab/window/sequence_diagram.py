"""A sequence diagram of the last seconds, with time running to the right.

It is redrawn from left to right as an oscilloscope's trace is. A scrolling one could not be read at
full speed.
"""

from typing import NamedTuple

import pygame

from game.protocol.limits import SyncScheme
from game.render import palette
from game.render.palette import Colour
from game.ui.match.panels.inspector.plot import plot
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, RIGHT, Box, HudCanvas
from tools.lab.arena import NAMES
from tools.lab.datagram_log import Payload
from tools.lab.session import LabSession
from tools.lab.window.payload_colours import PAYLOAD_COLOURS, datagram_colour, payloads_of
from tools.lab.window.widgets import paint_as_image

_SLICES, _SLICE_S = 16, 0.125  # each is painted only while it is the newest
_LABELS, _LEGEND = 56, 24
_ROWS = 8, 44, 80  # A, the relay, B


class _Arrow(NamedTuple):
    """A datagram, with times as shares of a slice."""

    start: tuple[float, float]
    end: tuple[float, float]
    colour: Colour
    lost: bool


class _Slice(NamedTuple):
    arrows: tuple[_Arrow, ...]
    ticks: tuple[float, ...]  # when the relay closed a frame
    dead: tuple[tuple[int, float, float], ...]  # a row, from and until


class SequenceDiagram:
    """Of one session."""

    def __init__(self, session: LabSession) -> None:
        self._session = session
        self._slices: dict[int, _Slice] = {}  # by number, from the start of the virtual clock

    def update(self) -> None:
        newest = int(self._session.now / _SLICE_S)
        first = max(self._slices, default=max(newest - _SLICES + 1, 0))
        self._slices |= {number: self._slice(number) for number in range(first, newest + 1)}
        self._slices = {n: it for n, it in self._slices.items() if n > newest - _SLICES}

    def draw(self, canvas: HudCanvas, box: Box) -> None:
        canvas.card(box, paint_as_image, _paint_background, self._session.settings.sync)
        left, top, width, height = box
        # Slices are a whole number of pixels wide, so that they meet without seams.
        pitch = (canvas.px(width - _LABELS) // _SLICES) / canvas.scale
        left, height = canvas.px(left + _LABELS) / canvas.scale, height - _LEGEND
        for number, shown in self._slices.items():
            canvas.card((left + number % _SLICES * pitch, top, pitch, height), _paint_slice, shown)
        newest, share = divmod(self._session.now / _SLICE_S, 1)
        x = left + (newest % _SLICES + share) * pitch
        canvas.fill((x, top, (1 - share) * pitch + 1, height), palette.BACKDROP)
        canvas.fill((x, top, 2, height), palette.WHITE)

    def _slice(self, number: int) -> _Slice:
        session, began = self._session, number * _SLICE_S

        def share(at: float) -> float:
            return (at - began) / _SLICE_S

        arrows = []
        for it in session.log.arriving_after(began - 0.02):
            if it.sent_at < began + _SLICE_S:
                rows = _ROWS[2 * it.player], _ROWS[1]
                start, end = rows if it.up else rows[::-1]
                most = 0.55 if it.lost else 1
                until = share(it.sent_at + (it.arrives_at - it.sent_at) * most)
                line = (share(it.sent_at), start), (until, start + (end - start) * most)
                arrow = _Arrow(
                    *line, datagram_colour(it), it.lost and it.payload is not Payload.CONTROL
                )
                arrows.append((it.payload is not Payload.CONTROL, not it.repeat, arrow))
        ticks = [share(at) for at in session.reference.closed_at if -0.1 < share(at) < 1.1]
        dead = [
            (1 if it.player is None else 2 * it.player, share(it.since), share(it.until))
            for it in session.outages
            if it.until > began
        ]
        return _Slice(tuple(it[-1] for it in sorted(arrows)), tuple(ticks), tuple(dead))


def _paint_slice(card: HudCanvas, shown: _Slice) -> None:
    with plot(card, card.whole) as area:
        _plot_slice(area, shown)


def _plot_slice(card: HudCanvas, shown: _Slice) -> None:
    def pixel(share: float, y: float) -> tuple[float, float]:
        return share * card.width * card.scale, y * card.scale

    for row, colour in zip(_ROWS, (palette.TEAM[0], palette.TRIM, palette.TEAM[1]), strict=True):
        card.fill((0, row - 0.6, card.width, 1.3), palette.mix(colour, skin.NIGHT, 0.35))
    for index, since, until in shown.dead:
        since, until = max(since, 0) * card.width, min(until, 1) * card.width
        card.fill((since, _ROWS[index] - 3, max(until - since, 0), 6), palette.DANGER)
    for start, end, colour, lost in shown.arrows:
        card.frame.line([pixel(*start), pixel(*end)], colour, card.line_px)
        if lost:
            card.centred(_cross(card), end[0] * card.width, end[1])
    for share in shown.ticks:
        card.disc(share * card.width, _ROWS[1], 6, palette.TRIM)


def _cross(card: HudCanvas) -> pygame.Surface:
    return skin.tinted("cross", card.px(13), palette.DANGER)


def _paint_background(card: HudCanvas, sync: SyncScheme) -> None:
    for row, name, ink in zip(
        _ROWS,
        (NAMES[0], card.tr("lab.relay"), NAMES[1]),
        (palette.TEAM[0], palette.TRIM, palette.TEAM[1]),
        strict=True,
    ):
        card.text(name, _LABELS - 8, row, 14, ink, RIGHT, bold=True)
    x, y, dim = float(_LABELS), card.height - _LEGEND / 2 + 1, palette.TEXT_DIM
    for payload in payloads_of(sync):
        card.fill((x, y - 1.5, 16, 3), PAYLOAD_COLOURS[payload])
        x += card.text(card.tr(f"lab_legend.{payload}"), x + 22, y, 14, dim) + 40
    x += card.text(card.tr("lab_legend.repeat"), x, y, 14, dim) + 22
    card.centred(_cross(card), x + 4, y)
    x += card.text(card.tr("lab_legend.lost"), x + 16, y, 14, dim) + 36
    card.disc(x + 4, y, 6, palette.TRIM)
    card.text(card.tr("lab_legend.tick"), x + 14, y, 14, dim)
    scale = (card.width - _LABELS) / _SLICES * 0.1 / _SLICE_S
    x = card.width - scale - 70
    card.fill((x, y - 1, scale, 2), dim)
    card.text("100 ms", x + scale + 34, y, 14, dim, CENTRE)
