"""The lobby's options. The owner has the common ones at hand, and a guest reads a summary."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar, get_args

from msgspec.structs import replace

from game.logic.rules.modes import ModeSpec
from game.protocol.draft import NO_DRAFT, DraftOptions
from game.protocol.limits import MAX_BANS_EACH, BotLevel
from game.protocol.match_options import team_seats
from game.protocol.messages import RoomState, Shuffle
from game.render import palette
from game.ui.canvas import Box
from game.ui.screens.lobby_spectators import compose_spectator_choice
from game.ui.screens.lobby_state import LobbyState
from game.ui.screens.mod_picker import mod_name
from game.ui.screens.room_chat import RoomPage
from game.ui.widgets import Action
from game.version import CLASSIC, MAX_HANDICAP_PERCENT, TEAM_SIZE

_Value = TypeVar("_Value")

_LEFT, _TOP, _WIDTH, _HEIGHT = 330, 76, 620, 552  # of the page with the other options
_CAPTION_WIDTH = 160
_TURNS_S = 15, 30, 60
_MOST_MODES = 3  # that fit side by side; with more, one button goes through them


def compose_main_options(page: RoomPage, lobby: LobbyState, box: Box, more: Action) -> None:
    """Takes the top 180 units of `box`."""
    left, top, width, _ = box
    editable = lobby.owns and not lobby.room.draft
    (_owners_rows if editable else _summary)(page, lobby, box)
    button = (left, top + 118, width, 30)
    if editable and len(lobby.players) > 1:
        shuffle, half = partial(page.client.send, Shuffle()), width / 2 - 2
        page.button("shuffle", (left, top + 118, half, 30), "options.shuffle", shuffle, "plain")
        button = (left + half + 4, top + 118, half, 30)
    page.button("options", button, "options.more", more, "plain")
    extras = " · ".join(_unusual_options(page, lobby.room))
    page.canvas.text(extras, (left, top + 165), 13, palette.WARNING, width=width)


def compose_other_options(
    page: RoomPage, lobby: LobbyState, open_page: Callable[[str], None]
) -> None:
    """In the place of the heroes. Everyone may read it."""
    canvas, text, room, left = page.canvas, page.app.text, lobby.room, _LEFT + 20
    canvas.panel((_LEFT, _TOP, _WIDTH, _HEIGHT))
    canvas.text(text("options.title"), (left, _TOP + 28), 19, palette.TRIM, bold=True)
    rows = _Rows(page, lobby.owns and not room.draft)
    box, label = rows.next(text("mods.caption")), mod_name(page.app, room)
    page.widgets.button("mods", box, label, partial(open_page, "mods"))
    _hero_rows(rows, lobby)
    percents = {it: f"{it}%" for it in range(0, MAX_HANDICAP_PERCENT + 1, 10)}
    percents[0] = text("options.none")
    for team, percent in enumerate(room.options.handicap_percent):
        caption = text("options.handicap", team=text(f"common.team_{team}"))
        choose = partial(_set_handicap, lobby, team)
        rows.choice(f"handicap.{team}", caption, percents, percent, choose)
    rows.note(text("options.about_handicap"))
    if page.chat:
        caption = text("state_sync.spectators" if room.sync == "state" else "lobby.spectators")
        compose_spectator_choice(page, lobby, rows.next(caption))
        box = rows.next(text("options.network"))
        page.widgets.button("syncs", box, _sync_label(page, room), partial(open_page, "syncs"))
    box = (_LEFT + _WIDTH // 2 - 100, _TOP + _HEIGHT - 44, 200, 34)
    page.button("heroes", box, "sync.back", partial(open_page, "heroes"), "plain")


class _Rows:
    """Lays out that page from the top down: a caption on the left, and its control beside it."""

    def __init__(self, page: RoomPage, editable: bool) -> None:
        self.page, self._editable, self._top = page, editable, _TOP + 58

    def next(self, caption: str) -> Box:
        top, self._top = self._top, self._top + 38
        self.page.canvas.text(caption, (_LEFT + 20, top + 15), 15, width=_CAPTION_WIDTH - 4)
        return _LEFT + 20 + _CAPTION_WIDTH, top, _WIDTH - 40 - _CAPTION_WIDTH, 30

    def choice(
        self,
        key: str,
        caption: str,
        labels: Mapping[_Value, str],
        current: _Value,
        choose: Callable[[_Value], object],
    ) -> None:
        self.page.widgets.choice(key, self.next(caption), labels, current, choose, self._editable)

    def note(self, words: str) -> None:
        at, width = (_LEFT + 20 + _CAPTION_WIDTH, self._top + 6), _WIDTH - 40 - _CAPTION_WIDTH
        self.page.canvas.paragraph(words, at, width, 13)
        self._top += 48


def _hero_rows(rows: _Rows, lobby: LobbyState) -> None:
    text, draft, way = rows.page.app.text, lobby.room.draft_options, _way_to_pick(lobby.room)

    def choose(way: str) -> None:
        wanted = draft if draft.turn_s else DraftOptions(30, 1, len(lobby.client.rules.heroes))
        options = replace(lobby.room.options, random_heroes=way == "random")
        lobby.configure(options=options, draft_options=wanted if way == "draft" else NO_DRAFT)

    def change(field: str, value: int) -> None:
        lobby.configure(draft_options=replace(draft, **{field: value}))

    ways = ("free", "draft", "random") if rows.page.chat else ("free", "random")
    labels = {it: text(f"options.{it}") for it in ways}
    rows.choice("picking", text("options.heroes"), labels, way, choose)
    rows.note(text(f"options.about_{way}"))
    if way == "draft":
        bans = {count: str(count) for count in range(MAX_BANS_EACH + 1)}
        rows.choice(
            "bans", text("options.bans"), bans, draft.bans_each, partial(change, "bans_each")
        )
        turns = {it: text("state_sync.delay", seconds=it) for it in _TURNS_S}
        rows.choice("turn", text("options.turn"), turns, draft.turn_s, partial(change, "turn_s"))


def _owners_rows(page: RoomPage, lobby: LobbyState, box: Box) -> None:
    widgets, text, room, (left, top, width, _) = page.widgets, page.app.text, lobby.room, box
    language, specs = page.app.settings.language, page.client.rules.modes
    modes = {key: mode.name.say(language) for key, mode in specs.items() if not mode.solo}
    place = (left, top + 12, width, 30)
    if len(modes) <= _MOST_MODES:
        widgets.choice("mode", place, modes, room.options.mode, partial(_set_mode, lobby))
    else:
        keys = list(modes)
        after = keys[keys.index(room.options.mode) + 1 :] if room.options.mode in keys else []
        label = text("options.next_mode", mode=_mode(page, room).name.say(language))
        widgets.button("mode", place, label, partial(_set_mode, lobby, (after or keys)[0]))
    sizes, pitch = _team_sizes(room), (width + 4) / TEAM_SIZE
    for size in range(1, TEAM_SIZE + 1):
        place, fits = (
            (left + (size - 1) * pitch, top + 47, pitch - 4, 30),
            2 * size >= len(lobby.players),
        )
        choose, lit = partial(_set_size, lobby, size), sizes == (size, size)
        widgets.button(f"size.{size}", place, f"{size}v{size}", choose, enabled=fits, selected=lit)
    page.canvas.icon("bot", (left + 13, top + 97), 24)
    levels = {level: text(f"lobby.{level}") for level in get_args(BotLevel)}
    place = (left + 32, top + 82, width - 32, 30)
    widgets.choice("bots", place, levels, room.bot_level, partial(_set_bot_level, lobby))


def _summary(page: RoomPage, lobby: LobbyState, box: Box) -> None:
    canvas, language, (left, top, width, _) = page.canvas, page.app.settings.language, box
    mode, (first, second) = _mode(page, lobby.room), _team_sizes(lobby.room)
    title = f"{mode.name.say(language)} · {first}v{second}"
    canvas.text(title, (left, top + 26), 19, palette.TRIM, bold=True, width=width)
    for row, line in enumerate(canvas.lines(mode.text.say(language), 14, width)[:3]):
        canvas.text(line, (left, top + 56 + 20 * row), 14, palette.TEXT_DIM)


def _unusual_options(page: RoomPage, room: RoomState) -> list[str]:
    """Those of the other page that a guest should not miss."""
    way = _way_to_pick(room)
    words = [] if way == "free" else [page.app.text(f"options.{way}")]
    if room.mod:
        words.insert(0, page.app.text("mods.button", name=mod_name(page.app, room)))
    if page.chat and (room.sync != "optimistic" or room.lag_compensation_ms):
        words.append(_sync_label(page, room))
    return words


def _sync_label(page: RoomPage, room: RoomState) -> str:
    key, name = (
        "sync.button_lag" if room.lag_compensation_ms else "sync.button",
        f"sync.{room.sync}",
    )
    return page.app.text(key, name=page.app.text(name), ms=room.lag_compensation_ms)


def _mode(page: RoomPage, room: RoomState) -> ModeSpec:
    modes = page.client.rules.modes
    return modes.get(room.options.mode, modes[CLASSIC])


def _way_to_pick(room: RoomState) -> str:
    return (
        "random" if room.options.random_heroes else "draft" if room.draft_options.turn_s else "free"
    )


def _team_sizes(room: RoomState) -> tuple[int, int]:
    return len(room.options.open_seats(0)), len(room.options.open_seats(1))


def _set_mode(lobby: LobbyState, mode: str) -> None:
    lobby.set_options(mode=mode, map="")


def _set_size(lobby: LobbyState, size: int) -> None:
    """A bot that keeps its seat keeps its level."""
    pairs = zip(lobby.room.options.seats, team_seats(size), strict=True)
    lobby.set_options(seats=tuple(new if "closed" in (old, new) else old for old, new in pairs))


def _set_bot_level(lobby: LobbyState, level: BotLevel) -> None:
    options = lobby.room.options
    seats = tuple(kind if kind == "closed" else "bot" for kind in options.seats)
    lobby.configure(bot_level=level, options=replace(options, seats=seats))


def _set_handicap(lobby: LobbyState, team: int, percent: int) -> None:
    """Only one side has one."""
    both = [0, 0] if percent else list(lobby.room.options.handicap_percent)
    both[team] = percent
    lobby.set_options(handicap_percent=tuple(both))
