"""Practice's panel: the damage dealt to the dummy, and buttons that issue PRACTICE commands."""

import math
from typing import NamedTuple

from game.logic.model.commands import Command, CommandKind, PracticeAction
from game.logic.model.scene import HeroScene
from game.logic.rules import Rules, tooltips
from game.logic.systems.practice import MAX_GOLD
from game.presentation.damage_meter import DamageMeter, DamageReadout
from game.presentation.view import View
from game.render import palette
from game.ui.match.hud.waypoint import point_at_map
from game.ui.match.input.command_issuer import CommandIssuer
from game.ui.match.renderer import MatchRenderer
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.view_queries import find_dummy, hero_art, team_of

GOLD_AMOUNTS = (1000, 10_000)
_TOP, _WIDTH, _PAD = 94, 284, 12
_READOUT_HEIGHT, _BUTTONS_HEIGHT = 104, 300
_BUTTONS_LEFT, _ROW = 104, 38
_COLUMNS, _HEROES_A_PAGE, _FACE = 5, 10, 52


class _Buttons(NamedTuple):
    """All that the buttons show."""

    rules: Rules
    hero: str
    level: int
    alive: bool
    gold_amounts: tuple[int, ...]  # that there is still room for
    cooldowns: bool
    minions: bool
    page: int


def practice_command(action: PracticeAction, amount: int) -> Command:
    return Command(CommandKind.PRACTICE, target=amount, slot=action)


class PracticePanel:
    def __init__(self, renderer: MatchRenderer, issuer: CommandIssuer) -> None:
        self._renderer, self._issuer = renderer, issuer
        self.meter = DamageMeter()
        self.folded = False  # only the readout shows
        self.page = 0  # of the heroes

    def press(self, action: PracticeAction, amount: int) -> None:
        self._issuer.issue(practice_command(action, amount))

    def update(self, view: View, hero: HeroScene) -> None:
        if dummy := find_dummy(self._renderer.rules, view):
            self.meter.update(view, hero.unit, dummy.id)

    def draw(self, view: View, hero: HeroScene, left: float, now_s: float) -> None:
        renderer, canvas = self._renderer, self._renderer.canvas
        dummy = find_dummy(renderer.rules, view)
        if dummy and not self.meter.readout.combo:
            point_at_map(canvas, renderer.camera, renderer.minimap, dummy, now_s)
        box = (left, _TOP, _WIDTH, _READOUT_HEIGHT)
        canvas.card(box, _paint_readout, self.meter.readout, self.folded)
        if not self.folded:
            team = view.teams[team_of(hero.seat)]
            buttons = _Buttons(
                renderer.rules,
                hero.hero,
                hero.level,
                alive=not hero.respawn_tick,
                gold_amounts=tuple(it for it in GOLD_AMOUNTS if hero.gold + it <= MAX_GOLD),
                cooldowns=team.cooldowns_on,
                minions=team.waves_on,
                page=self.page,
            )
            box = (left, _TOP + _READOUT_HEIGHT + 4, _WIDTH, _BUTTONS_HEIGHT)
            canvas.card(box, _paint_buttons, buttons)


def _press(action: PracticeAction, amount: int, enabled: bool = True) -> UiAction | None:
    return UiAction(UiActionKind.PRACTICE, amount, action.name) if enabled else None


def _paint_readout(card: HudCanvas, readout: DamageReadout, folded: bool) -> None:
    card.panel(card.whole)
    card.text(card.tr("practice.title"), _PAD, 22, 16, palette.TRIM, bold=True)
    fold = card.tr("practice.unfold" if folded else "practice.fold")
    card.button((_WIDTH - _PAD - 104, 9, 104, 26), fold, UiAction(UiActionKind.FOLD_PRACTICE), 14)
    pitch = (_WIDTH - 2 * _PAD) / len(readout)
    for index, (what, amount) in enumerate(readout._asdict().items()):
        left = _PAD + index * pitch
        card.label(f"{amount:,}", left + pitch / 2, 60, 24, palette.GOLD, width=pitch)
        words = card.tr(f"practice.{what}")
        card.text(words, left + pitch / 2, 86, 14, palette.TEXT_DIM, CENTRE, width=pitch)
        card.region((left, 44, pitch, 54), tip=Tip(note=card.tr(f"practice.{what}_note")))


def _paint_buttons(card: HudCanvas, shown: _Buttons) -> None:
    card.panel(card.whole)
    level, last = shown.level, shown.rules.levels.last
    levels = {"1": 1, "−": level - 1, "+": level + 1, str(last): last}
    rows = {
        PracticeAction.GOLD: [
            (f"+{amount:,}", amount, amount in shown.gold_amounts, False) for amount in GOLD_AMOUNTS
        ],
        PracticeAction.LEVEL: [
            (label, to, 1 <= to <= last and to != level, False) for label, to in levels.items()
        ],
        PracticeAction.COOLDOWNS: _switch(card, shown.cooldowns),
        PracticeAction.MINIONS: _switch(card, shown.minions),
    }
    for row, (action, buttons) in enumerate(rows.items()):
        top, key = _PAD + row * _ROW, f"practice.{action.name.lower()}"
        card.text(card.tr(key), _PAD, top + 16, 15, width=_BUTTONS_LEFT - _PAD)
        card.region((0, top, _BUTTONS_LEFT, 32), tip=Tip(note=card.tr(f"{key}_note")))
        pitch = (_WIDTH - _PAD - _BUTTONS_LEFT + 4) / len(buttons)
        for index, (label, amount, enabled, lit) in enumerate(buttons):
            box = (_BUTTONS_LEFT + index * pitch, top, pitch - 4, 32)
            card.button(box, label, _press(action, amount, enabled), 15, lit)
    _paint_heroes(card, shown, _PAD + len(rows) * _ROW)


def _switch(card: HudCanvas, on: bool) -> list[tuple[str, int, bool, bool]]:
    return [(card.tr("practice.on"), 1, True, on), (card.tr("practice.off"), 0, True, not on)]


def _paint_heroes(card: HudCanvas, shown: _Buttons, top: float) -> None:
    rules = shown.rules
    card.text(card.tr("practice.hero"), _PAD, top + 10, 15)
    pages = math.ceil(len(rules.heroes) / _HEROES_A_PAGE)
    if pages > 1:
        turn = UiAction(UiActionKind.PRACTICE_PAGE, (shown.page + 1) % pages)
        card.button(
            (_WIDTH - _PAD - 82, top - 2, 82, 24), f"{shown.page + 1} / {pages} ›", turn, 14
        )
    first = shown.page * _HEROES_A_PAGE
    for place, key in enumerate(list(rules.heroes)[first : first + _HEROES_A_PAGE]):
        row, column = divmod(place, _COLUMNS)
        x, y = _PAD + column * _FACE, top + 24 + row * _FACE
        if key == shown.hero:
            card.disc(x + _FACE / 2, y + _FACE / 2, _FACE, palette.GOLD)
        card.face(hero_art(rules, key), 0, x + _FACE / 2, y + _FACE / 2, 46, grey=not shown.alive)
        change = _press(PracticeAction.HERO, first + place, shown.alive and key != shown.hero)
        role = tooltips.role_name(rules.heroes[key].role, card.language)
        note = f"{tooltips.name(rules, key, card.language)} · {role}"
        card.region((x, y, _FACE, _FACE), change, tip=Tip(note=note))
