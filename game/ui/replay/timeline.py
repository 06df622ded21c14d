"""A replay's seek bar: the position, the part that is indexed, and the highlights."""

from collections.abc import Sequence

from game.match_time import clock_text
from game.render import palette
from game.replay.format import Highlight
from game.replay.replay_source import ReplaySource
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, Box, HudCanvas
from game.version import TICK_RATE

HEIGHT = 54
LEAD_IN_TICKS = 5 * TICK_RATE  # a click on a mark starts this long before it
_INSET = 14  # so that the knob and the marks fit at both ends
_BAR_Y, _BAR_HEIGHT = 27, 8
_ROWS = {"kill": 11, "tower": 43, "boss": 43}
_GLYPHS = {"kill": ("skull", 19), "tower": ("tower", 22), "boss": ("crown", 22)}
_REACH = 8  # of a mark, for the mouse


class Timeline:
    def __init__(self, source: ReplaySource) -> None:
        self.box: Box = (0, 0, 1, HEIGHT)
        self._source = source
        self._highlights: tuple[Highlight, ...] = ()
        self._chunks_read = 0

    def tick_at(self, x: float) -> int:
        left, _, width, _ = self.box
        share = (x - left - _INSET) / (width - 2 * _INSET)
        return round(min(max(share, 0), 1) * self._source.last_tick)

    def x_of(self, tick: float) -> float:
        return self.box[0] + _offset(tick, self._source.last_tick, self.box[2])

    def highlight_at(self, x: float, y: float) -> Highlight | None:
        in_row = [it for it in self._highlights if abs(self.box[1] + _ROWS[it.what] - y) <= _REACH]
        nearest = min(in_row, key=lambda it: abs(self.x_of(it.tick) - x), default=None)
        return nearest if nearest and abs(self.x_of(nearest.tick) - x) <= _REACH else None

    def draw(self, canvas: HudCanvas, tick: float, lit: bool) -> None:
        fresh = self._source.chunks[self._chunks_read :]
        self._chunks_read += len(fresh)
        self._highlights += tuple(highlight for chunk in fresh for highlight in chunk.moments)
        left, y = self.x_of(0), self.box[1] + _BAR_Y
        for until, colour in (
            (self._source.last_tick or 1, skin.NIGHT),
            (max(self._source.ready_tick, 0), palette.BORDER),
            (tick, palette.TRIM),
        ):
            canvas.fill((left, y - _BAR_HEIGHT / 2, self.x_of(until) - left, _BAR_HEIGHT), colour)
        canvas.card(self.box, _paint_highlights, self._highlights, self._source.last_tick)
        canvas.disc(self.x_of(tick), y, 22 if lit else 18, skin.NIGHT)
        canvas.disc(self.x_of(tick), y, 18 if lit else 14, palette.GOLD)

    def draw_label(self, canvas: HudCanvas, x: float, y: float) -> None:
        """What a click here would go to."""
        words = clock_text(self.tick_at(x))
        if highlight := self.highlight_at(x, y):
            team = canvas.tr(f"common.team_{highlight.team}")
            event_text = canvas.tr(f"replay.moment_{highlight.what}", team=team)
            words = f"{clock_text(highlight.tick)}  {event_text}"
        draw_note(canvas, words, x, self.box[1] - 6)


def draw_note(canvas: HudCanvas, words: str, x: float, bottom: float) -> None:
    width = 24 + 8 * round(canvas.measure(words, 15) / 8)
    x = min(max(x, width / 2 + 4), canvas.width - width / 2 - 4)
    canvas.plate((x - width / 2, bottom - 32, width, 32), palette.BORDER, palette.BACKDROP, 250)
    canvas.text(words, x, bottom - 16, 15, align=CENTRE)


def _offset(tick: float, last_tick: int, width: float) -> float:
    return _INSET + (width - 2 * _INSET) * tick / max(last_tick, 1)


def _paint_highlights(card: HudCanvas, highlights: Sequence[Highlight], last_tick: int) -> None:
    for minute in range(60 * TICK_RATE, last_tick, 60 * TICK_RATE):
        x = _offset(minute, last_tick, card.width)
        card.fill((x, _BAR_Y - _BAR_HEIGHT / 2, 1.5, _BAR_HEIGHT), palette.PANEL)
    for highlight in highlights:
        glyph, side = _GLYPHS[highlight.what]
        image = skin.tinted(glyph, card.px(side), palette.TEAM[highlight.team])
        card.centred(image, _offset(highlight.tick, last_tick, card.width), _ROWS[highlight.what])
