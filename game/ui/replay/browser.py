"""The list of this machine's replays."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.errors import LanestepError
from game.logic.rules import load_rules
from game.match_time import clock_text
from game.protocol.limits import plain_text
from game.render import palette
from game.render.palette import Colour
from game.replay.format import ReplayHeader
from game.replay.store import ReplayListing, ReplayStore
from game.ui.app import App
from game.ui.canvas import WIDTH, MenuCanvas
from game.ui.replay.mod_portraits import ModPortraits
from game.ui.screens.hero_picker import draw_portrait
from game.ui.screens.list_page import ListPage
from game.ui.view_queries import result_headline
from game.ui.widgets import Action, Widgets
from game.version import CLASSIC, TEAM_SIZE

_ROWS, _ROW_HEIGHT = 6, 68
_LEFT, _TOP, _WIDTH = 172, 128, 936
_FACE, _FACE_PITCH = 40, 43
_REFRESH_S = 2.0  # while replays are being finished


class ReplayBrowser(ListPage):
    def __init__(
        self, app: App, back: Action, store: ReplayStore, watch: Callable[[Path], None]
    ) -> None:
        super().__init__(app, lambda: self._cancel() if self.asking else back())
        self.listings = store.listings()
        self.chosen = self.listings[0].path if self.listings else None
        self.asking = False  # whether the chosen one is really to be deleted
        self._store = store
        self._watch = watch
        self._mod_portraits = ModPortraits()
        self._listed_s = app.now_s

        store.resume_finishing(self.listings)

    def handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN and self.chosen else None
        if key in (pygame.K_UP, pygame.K_DOWN):
            self._move_choice(1 if key == pygame.K_DOWN else -1)
        elif key == pygame.K_RETURN and self.chosen and not self.asking:
            self._watch(self.chosen)
        else:
            super().handle(event)

    def update(self) -> None:
        stale = self.app.now_s - self._listed_s > _REFRESH_S
        if stale and any(listing.awaits_track for listing in self.listings):
            self._refresh()
        super().update()

    def compose(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        self.dialog(text("replay.title"), (140, 40, 1000, 640))
        folder = str(self._store.folder)
        canvas.text(folder, (1108, 80), 13, palette.TEXT_DIM, anchor="midright", width=700)
        self._list(canvas, widgets)
        canvas.text(
            self.error or self._why_unfinished(), (_LEFT, 566), 15, palette.WARNING, width=700
        )
        if self.asking:
            canvas.text(text("replay.sure"), (_LEFT, 626), 18, palette.WARNING, bold=True)
            self.button("confirm", (692, 602, 180, 48), "replay.yes", self._delete, "large")
            self.button("keep", (888, 602, 220, 48), "replay.keep", self._cancel, "primary")
            return
        self.button("back", (_LEFT, 602, 140, 48), "common.back", self.back, "large")
        if self.chosen:
            # Not where the confirmation will be, so that a double click deletes nothing.
            ask, watch = partial(setattr, self, "asking", True), partial(self._watch, self.chosen)
            self.button("delete", (328, 602, 140, 48), "replay.delete", ask, "large")
            self.button("watch", (888, 602, 220, 48), "replay.watch", watch, "primary")

    def _why_unfinished(self) -> str:
        for listing in self.listings:
            if listing.path == self.chosen and listing.about and listing.problem:
                return self.app.text("replay.not_indexed", cause=listing.problem)
        return ""

    def _list(self, canvas: MenuCanvas, widgets: Widgets) -> None:
        text = self.app.text
        rows = self.rows(self.listings, (_LEFT, _TOP, _WIDTH, _ROWS * _ROW_HEIGHT + 6), _ROW_HEIGHT)
        for row, (listing, box) in enumerate(rows):
            self._row(canvas, listing, box[1] + box[3] / 2)
            choose, chosen = partial(self._click_row, listing.path), listing.path == self.chosen
            widgets.button(f"replay.{row}", box, "", choose, "tile", selected=chosen)
        if not self.listings:
            canvas.text(text("replay.none"), (WIDTH / 2, 310), 18, anchor="center")
            canvas.paragraph(text("replay.none_explained"), (WIDTH / 2, 346), 600, anchor="center")
        if len(self.listings) > _ROWS:
            more = text("replay.more", count=len(self.listings))
            canvas.text(more, (1108, 566), 13, palette.TEXT_DIM, anchor="midright")

    def _row(self, canvas: MenuCanvas, listing: ReplayListing, y: float) -> None:
        about, summary, left = listing.about, listing.summary, _LEFT + 20
        if about is None:
            canvas.text(listing.path.name, (left, y - 12), 17, bold=True, width=880)
            cause = self.app.text("replay.unreadable", cause=listing.problem)
            canvas.text(cause, (left, y + 14), 14, palette.WARNING, width=880)
            return
        words, colour = self._result(listing, about)
        canvas.text(words, (left, y - 12), 18, colour, bold=True, width=190)
        began = time.strftime("%Y-%m-%d  %H:%M", time.localtime(about.began_at))
        if (mode := about.header.options.mode) != CLASSIC:
            spec = load_rules().modes.get(mode)
            began += f"  {spec.name.say(self.app.settings.language) if spec else plain_text(mode)}"
        canvas.text(began, (left, y + 14), 14, palette.TEXT_DIM, width=190)
        middle, modded = 660, self._mod_portraits.of(listing, canvas.px(_FACE))
        for seat in about.header.options.open_seats():
            team, hero = seat // TEAM_SIZE, about.heroes[seat]
            mates = about.header.options.open_seats(team)
            x = middle + mates.index(seat) * _FACE_PITCH
            x += 50 if team else -47 - len(mates) * _FACE_PITCH
            edge = palette.GOLD if seat == about.seat else palette.TEAM[team]
            canvas.plate((x - 1, y - 21, _FACE + 2, _FACE + 2), edge, radius=2)
            if face := modded.get((hero, team)):
                canvas.image(face, (x + _FACE / 2, y - 20 + _FACE / 2))
            else:
                draw_portrait(canvas, load_rules(), hero, team, (x, y - 20, _FACE, _FACE))
        canvas.icon("sword", (middle, y), 18)
        for team, kills in enumerate(summary.kills if summary else ()):
            at, colour = (middle + (29 if team else -29), y), palette.TEAM_LIGHT[team]
            canvas.text(str(kills), at, 18, colour, bold=True, anchor="center")
        right = _LEFT + _WIDTH - 20
        length = clock_text(summary.last_tick) if summary else ""
        canvas.text(length, (right, y - 12), 18, bold=True, anchor="midright")
        people = ", ".join(seat.name for seat in about.header.seats if seat.name)
        canvas.text(people, (right, y + 14), 14, palette.TEXT_DIM, anchor="midright", width=150)

    def _result(self, listing: ReplayListing, about: ReplayHeader) -> tuple[str, Colour]:
        text, summary = self.app.text, listing.summary
        if listing.problem:
            return text("replay.unfinished"), palette.WARNING
        if summary is None:
            state = "being_indexed" if listing.awaits_track else "unfinished"
            return text(f"replay.{state}"), palette.TEXT_DIM
        if summary.winner is None:
            return text("replay.no_winner"), palette.TEXT
        return result_headline(text, about.seat, summary.winner)

    def _click_row(self, path: Path) -> None:
        self.chosen = path
        self._cancel()
        if self.double_click(path, self.app.now_s):
            self._watch(path)

    def _move_choice(self, rows: int) -> None:
        paths = [listing.path for listing in self.listings]
        row = min(max(paths.index(self.chosen or paths[0]) + rows, 0), len(paths) - 1)
        self.chosen = paths[row]
        self.first_row = min(max(self.first_row, row - _ROWS + 1), row)
        self._cancel()

    def _cancel(self) -> None:
        self.asking, self.error = False, ""

    def _delete(self) -> None:
        assert self.chosen
        self.asking = False
        try:
            self._store.delete(self.chosen)
        except LanestepError as error:
            self.error = self.app.text("replay.not_deleted", cause=error)
        self._refresh()

    def _refresh(self) -> None:
        self.listings, self._listed_s = self._store.listings(self.listings), self.app.now_s
        if all(listing.path != self.chosen for listing in self.listings):
            self.chosen = self.listings[0].path if self.listings else None
            self.asking, self.first_row = False, 0
