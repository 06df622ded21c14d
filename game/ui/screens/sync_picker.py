"""The lobby's choice of a sync scheme, with a line on what each one means."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from game.protocol.limits import SyncScheme
from game.render import palette
from game.ui.screens.page import Page
from game.ui.widgets import Action

_LEFT, _TOP, _WIDTH, _HEIGHT = 330, 76, 620, 558
_ROW_PITCH = 102


def compose_sync_picker(
    page: Page, chosen: SyncScheme, choose: Callable[[SyncScheme], object] | None, close: Action
) -> None:
    """Everyone may read it. `choose` is None for all but the room's owner."""
    canvas, widgets, text, left = page.canvas, page.widgets, page.app.text, _LEFT + 20
    canvas.panel((_LEFT, _TOP, _WIDTH, _HEIGHT))
    canvas.text(text("sync.title"), (left, _TOP + 28), 19, palette.TRIM, bold=True)
    canvas.text(text("sync.advice"), (left, _TOP + 56), 14, palette.TEXT_DIM, width=_WIDTH - 40)
    for row, sync in enumerate(get_args(SyncScheme)):
        top, current = _TOP + 80 + row * _ROW_PITCH, sync == chosen
        box = (left, top, _WIDTH - 40, _ROW_PITCH - 8)
        canvas.plate(box, palette.BACKDROP, 130, border=palette.GOLD if current else None)
        colour = palette.GOLD if current else palette.TEXT
        canvas.text(text(f"sync.{sync}"), (left + 16, top + 22), 17, colour, bold=True)
        canvas.paragraph(text(f"sync.about_{sync}"), (left + 16, top + 48), 440, 14)
        if choose and not current:
            box = (left + 472, top + 30, 94, 34)
            widgets.button(f"sync.{sync}", box, text("sync.choose"), partial(choose, sync))
    box = (_LEFT + _WIDTH // 2 - 100, _TOP + _HEIGHT - 56, 200, 38)
    widgets.button("heroes", box, text("sync.back"), close)
