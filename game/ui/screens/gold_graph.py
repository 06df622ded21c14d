"""Which team led in gold, minute by minute."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from game.match_time import clock_text
from game.render import palette
from game.ui.canvas import Box, MenuCanvas
from game.version import TICK_RATE

GoldHistory = Sequence[tuple[int, int, int]]  # a tick, and what each team had earned by then

_ROUND_GOLD = 500
_SMOOTHING = 2  # the curve is drawn this much larger and scaled down


def draw_gold_graph(canvas: MenuCanvas, box: Box, history: GoldHistory, last_tick: int) -> None:
    """The blue team's lead goes up. After a rejoin the curve may start late."""
    left, top, width, height = box
    last_tick = max(1, last_tick, *(tick for tick, _, _ in history))
    widest = max((abs(azure - ember) for _, azure, ember in history), default=0)
    span = (widest // _ROUND_GOLD + 1) * _ROUND_GOLD
    canvas.plate(box, palette.BACKDROP, 170, radius=2)
    for team, y in enumerate((top + 7, top + height - 7)):
        canvas.text(f"+{span:,}", (left - 8, y), 12, palette.TEAM[team], anchor="midright")
    canvas.text("0", (left - 8, top + height / 2), 12, palette.TEXT_DIM, anchor="midright")
    step_s = next((s for s in (10, 30, 60, 120, 300) if last_tick <= 9 * s * TICK_RATE), 1200)
    for tick in range(0, last_tick + 1, step_s * TICK_RATE):
        x = left + width * tick / last_tick
        canvas.surface.fill(palette.PANEL_LIGHT, canvas.rect((x, top, 1, height)))
        canvas.text(clock_text(tick), (x, top + height + 12), 12, palette.TEXT_DIM, anchor="center")
    canvas.rule(left, top + height / 2, width)
    if len(history) > 1:
        rect = canvas.rect(box)
        shares = tuple((tick / last_tick, (azure - ember) / span) for tick, azure, ember in history)
        canvas.surface.blit(_curve(shares, rect.size, canvas.px(2)), rect)


@lru_cache(maxsize=1)
def _curve(
    shares: tuple[tuple[float, float], ...], size: tuple[int, int], line_px: int
) -> pygame.Surface:
    width, half = size[0] * _SMOOTHING, size[1] * _SMOOTHING // 2
    points = [(time * width, half * (1 - lead)) for time, lead in shares]
    area = [(points[0][0], half), *points, (points[-1][0], half)]
    image = pygame.Surface((width, 2 * half), pygame.SRCALPHA)
    for team in (0, 1):
        image.set_clip((0, team * half, width, half))
        image.fill((*palette.TEAM[team], 0))
        pygame.draw.polygon(image, (*palette.TEAM[team], 110), area)
        pygame.draw.lines(image, palette.TEAM_LIGHT[team], False, points, line_px * _SMOOTHING)
    image.set_clip(None)
    return pygame.transform.smoothscale(image, size)
