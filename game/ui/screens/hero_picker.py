"""The lobby's middle: the heroes, with a search and a filter by role, and a preview."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from game.logic.rules import Rules, tooltips
from game.logic.rules.schema import HERO_ROLES
from game.render import palette
from game.render.icons import portrait
from game.ui.app import App
from game.ui.canvas import LINE_SPACING, Box, MenuCanvas
from game.ui.keys import SLOT_CONTROLS, key_label
from game.ui.screens.figures import draw_figure
from game.ui.screens.page import Page
from game.ui.screens.reach_diagram import draw_reach
from game.ui.search import MAX_QUERY, best_match, matches
from game.ui.view_queries import hero_art
from game.ui.widgets import Widgets

_LEFT, _WIDTH = 330, 620
_TEXT_LEFT, _TEXT_WIDTH = 590, 340
_FEWEST_A_ROW, _MOST_A_ROW = 8, 11
_PAGE = 2 * _MOST_A_ROW
_DIAGRAM_TOP = 550


class TileNote(NamedTuple):
    """Words across a hero's tile: a team-mate who has chosen it, or why it cannot be chosen."""

    words: str
    blocks: bool = False


def hero_name(app: App, rules: Rules, hero: str) -> str:
    spec = rules.heroes.get(hero)
    return spec.name.say(app.settings.language) if spec else app.text("lobby.random")


def draw_portrait(canvas: MenuCanvas, rules: Rules, hero: str, team: int, box: Box) -> None:
    """A question mark for a hero that is picked at random."""
    left, top, side, _ = box
    middle = (left + side / 2, top + side / 2)
    if hero in rules.heroes:
        canvas.image(portrait(hero_art(rules, hero), canvas.px(side), team), middle)
    else:
        canvas.plate(box, palette.PANEL_LIGHT, radius=1)
        canvas.text("?", middle, side * 0.6, palette.TRIM, bold=True, anchor="center")


class HeroPicker:
    def __init__(self, app: App, rules: Rules, choose: Callable[[str], None]) -> None:
        self._app = app
        self._rules = rules
        self._choose = choose
        self._heroes = sorted(rules.heroes, key=lambda it: HERO_ROLES.index(rules.heroes[it].role))
        self._role = ""  # whose heroes it shows; "" for all
        self._page = 0
        self._keys = [key_label(app.settings.keys[control]) for control in SLOT_CONTROLS[:4]]
        self._ability = 1  # 0 is the passive
        self._ability_since_s = app.now_s

    def compose(
        self, page: Page, chosen: str, team: int, notes: Mapping[str, TileNote], advice: str
    ) -> None:
        """`advice` shows while no hero does."""
        canvas, widgets = page.canvas, page.widgets
        canvas.panel((_LEFT, 76, _WIDTH, 552))
        heroes = self._filters(page, notes)
        tiles = self._tiles_of_page(page, heroes if page.typed["search"].strip() else [*heroes, ""])
        if not tiles:
            words = self._app.text("lobby.no_hero")
            canvas.text(words, (_LEFT + _WIDTH / 2, 205), 16, palette.TEXT_DIM, anchor="center")
        shown = chosen
        across = min(max(_FEWEST_A_ROW, -(-len(tiles) // 2)), _MOST_A_ROW)
        pitch = (_WIDTH - 20) / across
        side = min(56, pitch - 5)
        for index, hero in enumerate(tiles):
            row, column = divmod(index, across)
            left = _LEFT + 10 + (column + 0.5) * pitch - side / 2
            box = (left, 159 + row * 80 - side / 2, side, side)
            self._tile(page, hero, team, box, (hero == chosen, notes.get(hero)))
            colour = palette.GOLD if hero == chosen else palette.TEXT
            name, at = self._name(hero), (left + side / 2, box[1] + side + 10)
            size = next(
                (it for it in (13, 12, 11) if len(canvas.lines(name, it, pitch - 2)) < 2), 10
            )
            canvas.text(name, at, size, colour, anchor="center", width=pitch)
            if widgets.hovers(box):
                shown = hero
        canvas.rule(_LEFT + 20, 292, _WIDTH - 40)
        if shown in self._rules.heroes:
            self._preview(canvas, widgets, shown, team)
        else:
            self._line_up(canvas, [hero for hero in tiles if hero], team, advice)

    def _filters(self, page: Page, notes: Mapping[str, TileNote]) -> list[str]:
        """The search field and the roles' buttons. Returns the heroes that they leave."""
        canvas, widgets, rules = page.canvas, page.widgets, self._rules
        query = page.typed.setdefault("search", "")
        heroes = [
            key
            for key in self._heroes
            if self._role in ("", rules.heroes[key].role) and matches(rules, key, query)
        ]

        def choose_best() -> None:
            free = [key for key in heroes if not (key in notes and notes[key].blocks)]
            if free and query.strip():
                self._choose(best_match(rules, free, query))
                page.typed["search"] = ""
            widgets.focus(None)

        hint = self._app.text("lobby.search")
        widgets.field("search", (_LEFT + 12, 86, 170, 34), MAX_QUERY, choose_best, hint=hint)
        show = partial(self._show_role, "")
        box = (_LEFT + 190, 87, 56, 32)
        widgets.button("role.all", box, self._app.text("common.all"), show, selected=not self._role)
        named = self._role
        for index, role in enumerate(HERO_ROLES):
            box, lit = (_LEFT + 250 + index * 40, 87, 36, 32), role == self._role
            canvas.plate(box, palette.PANEL_LIGHT, radius=1)
            canvas.icon(f"role_{role}", (box[0] + 18, 103), 22)
            widgets.button(
                f"role.{role}", box, "", partial(self._show_role, role), "tile", selected=lit
            )
            named = role if widgets.hovers(box) else named
        if named and len(heroes) < _PAGE:
            words = tooltips.role_name(named, self._app.settings.language)
            canvas.text(words, (_LEFT + 498, 103), 15, palette.TRIM, width=112)
        return heroes

    def _tiles_of_page(self, page: Page, tiles: list[str]) -> list[str]:
        pages = max(-(-len(tiles) // _PAGE), 1)
        self._page %= pages
        if pages > 1:
            for label, left, turn in (("‹", _LEFT + 498, -1), ("›", _LEFT + 578, 1)):
                page.widgets.button(
                    f"page.{turn}", (left, 87, 30, 32), label, partial(self._turn, turn)
                )
            words = f"{self._page + 1} / {pages}"
            page.canvas.text(words, (_LEFT + 553, 103), 14, palette.TEXT_DIM, anchor="center")
        return tiles[self._page * _PAGE :][:_PAGE]

    def _tile(
        self, page: Page, hero: str, team: int, box: Box, state: tuple[bool, TileNote | None]
    ) -> None:
        canvas, (left, top, side, _), (selected, note) = page.canvas, box, state
        draw_portrait(canvas, self._rules, hero, team, box)
        if hero:
            canvas.oval((left + side - 20, top + side - 20, 19, 19), palette.INK, 220)
            badge = f"role_{self._rules.heroes[hero].role}"
            canvas.icon(badge, (left + side - 10.5, top + side - 10.5), 15)
        if note:
            _draw_note(canvas, note, box)
        if not (note and note.blocks):
            choose = partial(self._choose, hero)
            page.widgets.button(f"hero.{hero}", box, "", choose, "tile", selected=selected)

    def _show_role(self, role: str) -> None:
        self._role, self._page = "" if role == self._role else role, 0

    def _turn(self, pages: int) -> None:
        self._page += pages

    def _line_up(self, canvas: MenuCanvas, heroes: list[str], team: int, advice: str) -> None:
        middle, spread = _LEFT + _WIDTH / 2, min(530, 70 * len(heroes))
        canvas.glow(palette.TRIM, (middle, 440), 150, 70)
        for row in (0, 1):
            for index in range(row, len(heroes), 2):
                x = middle + spread * ((index + 0.5) / len(heroes) - 0.5)
                art, time_s = hero_art(self._rules, heroes[index]), self._app.now_s + index * 0.37
                facing = 1 if x < middle else -1
                draw_figure(canvas, art, team, (x, 420 + row * 104), 40, time_s, facing)
        canvas.paragraph(advice, (_TEXT_LEFT, 580), _TEXT_WIDTH, 15, palette.TEXT)

    def _name(self, hero: str) -> str:
        return hero_name(self._app, self._rules, hero)

    def _preview(self, canvas: MenuCanvas, widgets: Widgets, key: str, team: int) -> None:
        hero, now_s = self._rules.heroes[key], self._app.now_s
        language = self._app.settings.language
        canvas.glow(palette.signature(key), (456, 446), 124, 170)
        draw_figure(canvas, hero_art(self._rules, key), team, (450, 526), 72, now_s)
        role = tooltips.role_name(hero.role, language)
        canvas.icon(f"role_{hero.role}", (_LEFT + 28, 314), 22)
        canvas.text(role, (_LEFT + 44, 314), 15, palette.TEXT_DIM)
        width = canvas.text(self._name(key), (_TEXT_LEFT, 322), 26, bold=True, width=200)
        title, at = hero.title.say(language), (_TEXT_LEFT + width + 12, 326)
        canvas.text(title, at, 14, palette.TRIM, width=_TEXT_WIDTH - width - 12)

        abilities = [ability for _, ability in hero.first_casts()]  # a second form's come last
        kit = [hero.passive.key, *(ability.key for ability in abilities)]
        labels = [self._app.text("lobby.passive"), *self._keys]
        if self._ability >= len(kit):
            self._show_ability(0)
        hovered = None
        for index, ability in enumerate(kit):
            if index < len(labels):
                box = left, top, side, _ = (_TEXT_LEFT + index * 62, 350, 52, 52)
                canvas.text(
                    labels[index], (left + 26, 413), 12, palette.TEXT_DIM, anchor="center", width=60
                )
            else:  # on the corner of the one that it replaces
                box = left, top, side, _ = (
                    _TEXT_LEFT + (index - len(self._keys)) * 62 + 33,
                    393,
                    27,
                    27,
                )
            canvas.icon(ability, (left + side / 2, top + side / 2), side)
            show, selected = partial(self._show_ability, index), index == self._ability
            widgets.button(f"ability.{index}", box, "", show, "tile", selected=selected)
            hovered = index if widgets.hovers(box) else hovered
        if hovered is not None and hovered != self._ability:
            self._show_ability(hovered)
        self._explain(canvas, kit[self._ability])
        if self._ability:
            box = (_TEXT_LEFT, _DIAGRAM_TOP, _TEXT_WIDTH, 68)
            shown, time_s = abilities[self._ability - 1], now_s - self._ability_since_s
            body = hero.form.key if hero.form and self._ability >= len(labels) else key
            draw_reach(canvas, box, shown, hero_art(self._rules, body), team, time_s)

    def _explain(self, canvas: MenuCanvas, ability: str) -> None:
        language = self._app.settings.language
        name = tooltips.name(self._rules, ability, language)
        canvas.text(name, (_TEXT_LEFT, 440), 17, palette.GOLD, bold=True)
        top = 463
        if self._ability:
            cost = tooltips.cost_line(self._rules, ability, language, 1, None)
            canvas.text(cost, (_TEXT_LEFT, top), 13, palette.TEAM_LIGHT[0], width=_TEXT_WIDTH)
            top += 22
        tooltip = tooltips.tooltip(self._rules, ability, language)
        for size in range(14, 8, -1):  # the largest that fits, or else the smallest
            height = len(canvas.lines(tooltip, size, _TEXT_WIDTH)) * size * LINE_SPACING
            if top + height <= _DIAGRAM_TOP + 8:
                break
        canvas.paragraph(tooltip, (_TEXT_LEFT, top), _TEXT_WIDTH, size, palette.TEXT)

    def _show_ability(self, index: int) -> None:
        self._ability, self._ability_since_s = index, self._app.now_s


def _draw_note(canvas: MenuCanvas, note: TileNote, box: Box) -> None:
    left, top, side, _ = box
    canvas.plate(box, palette.BACKDROP, 190 if note.blocks else 90, radius=1)
    canvas.plate((left, top, side, 18), palette.INK, 230, radius=1)
    colour, at = palette.DANGER if note.blocks else palette.WARNING, (left + side / 2, top + 9)
    canvas.text(note.words, at, 12, colour, bold=True, anchor="center", width=side - 4)
