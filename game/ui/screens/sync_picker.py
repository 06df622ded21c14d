"""The lobby's choice of a sync scheme and of lag compensation, with a line on what each means."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from game.protocol.limits import SyncScheme
from game.protocol.messages import RoomState
from game.render import palette
from game.ui.screens.page import Page
from game.ui.widgets import Action
from game.version import MAX_LAG_COMPENSATION_MS

_LEFT, _TOP, _WIDTH, _HEIGHT = 330, 76, 620, 558
_ROW_PITCH = 360 // len(get_args(SyncScheme))
_LAG_TOP = _TOP + 436
_LAG_CHOICES_MS = 0, 100, 175, MAX_LAG_COMPENSATION_MS

ConfigureRoom = Callable[[str, object], object]  # sets the option of that name


def compose_sync_picker(
    page: Page, room: RoomState, configure: ConfigureRoom | None, close: Action
) -> None:
    """Everyone may read it. `configure` is None for all but the room's owner."""
    canvas, widgets, text, left = page.canvas, page.widgets, page.app.text, _LEFT + 20
    canvas.panel((_LEFT, _TOP, _WIDTH, _HEIGHT))
    canvas.text(text("sync.title"), (left, _TOP + 28), 19, palette.TRIM, bold=True)
    canvas.text(text("sync.advice"), (left, _TOP + 52), 14, palette.TEXT_DIM, width=_WIDTH - 40)
    for row, sync in enumerate(get_args(SyncScheme)):
        top, current = _TOP + 72 + row * _ROW_PITCH, sync == room.sync
        box = (left, top, _WIDTH - 40, _ROW_PITCH - 3)
        canvas.plate(box, palette.BACKDROP, 130, border=palette.GOLD if current else None)
        colour = palette.GOLD if current else palette.TEXT
        canvas.text(text(f"sync.{sync}"), (left + 16, top + 15), 16, colour, bold=True)
        canvas.paragraph(text(f"sync.about_{sync}"), (left + 16, top + 34), 450, 13)
        if configure and not current:
            box = (left + 472, top + _ROW_PITCH // 2 - 18, 94, 34)
            widgets.button(
                f"sync.{sync}", box, text("sync.choose"), partial(configure, "sync", sync)
            )
    _lag_compensation(page, room.lag_compensation_ms, configure)
    box = (_LEFT + _WIDTH // 2 - 100, _TOP + _HEIGHT - 42, 200, 34)
    widgets.button("heroes", box, text("sync.back"), close)


def _lag_compensation(page: Page, chosen_ms: int, configure: ConfigureRoom | None) -> None:
    """A value from the command line gets a button too."""
    canvas, text, left = page.canvas, page.app.text, _LEFT + 20
    canvas.text(text("sync.lag"), (left, _LAG_TOP + 15), 17, bold=True, width=190)
    values = sorted({*_LAG_CHOICES_MS, chosen_ms})
    labels = {ms: f"{ms} ms" if ms else text("sync.lag_off") for ms in values}

    def choose(ms: int) -> None:
        if configure:
            configure("lag_compensation_ms", ms)

    box = (left + 200, _LAG_TOP, _WIDTH - 240, 30)
    page.widgets.choice("lag", box, labels, chosen_ms, choose, configure is not None)
    about = text("sync.about_lag")
    canvas.paragraph(about, (left, _LAG_TOP + 43), _WIDTH - 40, 13, palette.TEXT_DIM)
