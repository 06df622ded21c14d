"""The lobby's middle: every hero, and a preview of the one under the mouse or chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from game.logic.rules import Rules, tooltips
from game.render import palette
from game.render.icons import portrait
from game.ui.app import App
from game.ui.canvas import LINE_SPACING, Box, MenuCanvas
from game.ui.keys import SLOT_CONTROLS, key_label
from game.ui.screens.figures import draw_figure
from game.ui.screens.reach_diagram import draw_reach
from game.ui.view_queries import hero_art
from game.ui.widgets import Widgets

_LEFT, _WIDTH = 330, 620
_TEXT_LEFT, _TEXT_WIDTH = 590, 340
_TILES_A_ROW = 6
_ROLES = ("tank", "fighter", "assassin", "mage", "marksman", "support")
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
        by_role = sorted(rules.heroes, key=lambda key: _ROLES.index(rules.heroes[key].role))
        self._tiles = [*by_role, ""]
        self._keys = [key_label(app.settings.keys[control]) for control in SLOT_CONTROLS[:4]]
        self._ability = 1  # 0 is the passive
        self._ability_since_s = app.now_s

    def compose(
        self,
        canvas: MenuCanvas,
        widgets: Widgets,
        chosen: str,
        team: int,
        notes: Mapping[str, TileNote],
        advice: str,
    ) -> None:
        """`advice` shows while no hero does."""
        canvas.panel((_LEFT, 76, _WIDTH, 552))
        shown = chosen
        across = max(_TILES_A_ROW, -(-len(self._tiles) // 2))
        pitch = (_WIDTH - 32) / across
        side = min(68, pitch - 6)
        for index, hero in enumerate(self._tiles):
            row, column = divmod(index, across)
            middle, top = _LEFT + 16 + (column + 0.5) * pitch, 92 + row * 98
            box = (middle - side / 2, top, side, side)
            draw_portrait(canvas, self._rules, hero, team, box)
            if hero:
                badge = f"role_{self._rules.heroes[hero].role}"
                canvas.oval((box[0] + side - 24, top + side - 24, 22, 22), palette.INK, 220)
                canvas.icon(badge, (box[0] + side - 13, top + side - 13), 18)
            colour = palette.GOLD if hero == chosen else palette.TEXT
            at = (middle, top + side + 13)
            canvas.text(self._name(hero), at, 13, colour, anchor="center", width=pitch - 4)
            if note := notes.get(hero):
                _draw_note(canvas, note, box)
            if not (note and note.blocks):
                choose = partial(self._choose, hero)
                widgets.button(f"hero.{hero}", box, "", choose, "tile", selected=hero == chosen)
            if widgets.hovers(box):
                shown = hero
        canvas.rule(_LEFT + 20, 292, _WIDTH - 40)
        if shown in self._rules.heroes:
            self._preview(canvas, widgets, shown, team)
        else:
            self._line_up(canvas, team, advice)

    def _line_up(self, canvas: MenuCanvas, team: int, advice: str) -> None:
        heroes, middle = self._tiles[:-1], _LEFT + _WIDTH / 2
        canvas.glow(palette.TRIM, (middle, 460), 160, 70)
        for row in (0, 1):
            for index in range(row, len(heroes), 2):
                x = middle + 510 * ((index + 0.5) / len(heroes) - 0.5)
                art, time_s = hero_art(self._rules, heroes[index]), self._app.now_s + index * 0.37
                facing = 1 if x < middle else -1
                draw_figure(canvas, art, team, (x, 448 + row * 92), 44, time_s, facing)
        canvas.text(advice, (middle, 590), 16, anchor="center")

    def _name(self, hero: str) -> str:
        return hero_name(self._app, self._rules, hero)

    def _preview(self, canvas: MenuCanvas, widgets: Widgets, key: str, team: int) -> None:
        hero, now_s = self._rules.heroes[key], self._app.now_s
        language = self._app.settings.language
        canvas.glow(palette.signature(key), (456, 456), 124, 170)
        draw_figure(canvas, hero_art(self._rules, key), team, (450, 540), 76, now_s)
        role = tooltips.role_name(hero.role, language)
        width = canvas.text(role, (466, 584), 15, palette.TEXT_DIM, anchor="center")
        canvas.icon(f"role_{hero.role}", (450 - width / 2, 584), 22)
        width = canvas.text(self._name(key), (_TEXT_LEFT, 322), 26, bold=True, width=200)
        title, at = hero.title.say(language), (_TEXT_LEFT + width + 12, 326)
        canvas.text(title, at, 14, palette.TRIM, width=_TEXT_WIDTH - width - 12)

        kit = [hero.passive.key, *(ability.key for ability in self._rules.kits[key][:4])]
        labels = [self._app.text("lobby.passive"), *self._keys]
        for index, (ability, label) in enumerate(zip(kit, labels, strict=True)):
            box = (_TEXT_LEFT + index * 62, 350, 52, 52)
            canvas.icon(ability, (box[0] + 26, 376), 52)
            canvas.text(label, (box[0] + 26, 413), 12, palette.TEXT_DIM, anchor="center", width=60)
            show, selected = partial(self._show_ability, index), index == self._ability
            widgets.button(f"ability.{index}", box, "", show, "tile", selected=selected)
            if widgets.hovers(box) and not selected:
                show()
        self._explain(canvas, kit[self._ability])
        if self._ability:
            box = (_TEXT_LEFT, _DIAGRAM_TOP, _TEXT_WIDTH, 68)
            shown, time_s = self._rules.kits[key][self._ability - 1], now_s - self._ability_since_s
            draw_reach(canvas, box, shown, hero_art(self._rules, key), team, time_s)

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
