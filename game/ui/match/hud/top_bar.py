"""The top of the HUD: both teams, the score, the clock, the own record and the selected unit."""

from collections.abc import Sequence

from game.logic.model.commands import Slot
from game.logic.model.scene import HeroScene, UnitKind, UnitScene
from game.logic.rules import Rules, tooltips
from game.presentation.view import View
from game.render import palette
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, LEFT, RIGHT, HudCanvas
from game.ui.match.toolkit.hit_regions import Tip, UiAction, UiActionKind
from game.ui.match.toolkit.view_queries import figure_of, respawn_s, team_of
from game.version import TEAM_SIZE

_PITCH = 50
_SCORE_WIDTH = 212


def draw_teams(
    canvas: HudCanvas,
    rules: Rules,
    view: View,
    names: Sequence[str],
    followed: int | None,
    clock: str,
) -> None:
    middle = canvas.width / 2
    scores = tuple((team.kills, team.towers) for team in view.teams)
    score_box = (middle - _SCORE_WIDTH / 2, 0, _SCORE_WIDTH, 54)
    canvas.card(score_box, _paint_score, scores, clock)
    units = {unit.id: unit for unit in view.units if unit.kind == UnitKind.HERO}
    for hero in view.heroes:
        team, place = divmod(hero.seat, TEAM_SIZE)
        first = _SCORE_WIDTH / 2 + 6 if team else -_SCORE_WIDTH / 2 - 4 - TEAM_SIZE * _PITCH
        x = middle + first + place * _PITCH
        dead_s = respawn_s(hero, view)
        # Fog hides an enemy's cooldowns as well as its place.
        informed = view.team in (None, team)
        ultimate = hero.abilities[Slot.R]
        canvas.card(
            (x, 3, 48, 48),
            _paint_member,
            hero.seat,
            figure_of(rules, hero.hero),
            names[hero.seat],
            dead_s,
            informed and ultimate.rank > 0 and ultimate.ready_tick <= view.tick,
            hero.seat == followed,
        )
        unit = units.get(hero.unit)
        if unit and not dead_s:
            colour = palette.HEALTH if hero.seat == view.seat else palette.TEAM[team]
            health = round(unit.health / unit.max_health, 2)
            mana = round(hero.mana / max(hero.max_mana, 1), 1) if informed else None
            canvas.card((x + 2, 51, 44, 12), _paint_vitals, colour, health, mana)


def _paint_score(card: HudCanvas, scores: tuple[tuple[int, int], ...], clock: str) -> None:
    card.plate((0, -20, card.width, card.height + 20))
    middle = card.width / 2
    card.glyph("sword", middle, 17, 20)
    card.text(clock, middle, 40, 16, align=CENTRE, bold=True)
    for team, (kills, towers) in enumerate(scores):
        side = 1 if team else -1
        colour = palette.TEAM_LIGHT[team]
        align = LEFT if team else RIGHT
        card.text(str(kills), middle + side * 20, 17, 22, colour, align, bold=True)
        card.centred(skin.tinted("tower", card.px(20), palette.TEAM[team]), middle + side * 84, 17)
        card.text(str(towers), middle + side * 84, 39, 14, colour, CENTRE, bold=True)


def _paint_member(
    card: HudCanvas, seat: int, art: str, name: str, dead_s: int, ultimate: bool, followed: bool
) -> None:
    card.disc(24, 24, 48, palette.GOLD if followed else skin.NIGHT)
    card.face(art, team_of(seat), 24, 24, 44, grey=dead_s > 0)
    if dead_s:
        card.text(str(dead_s), 24, 24, 18, align=CENTRE, bold=True, outline=True)
    if ultimate:
        card.disc(40, 8, 14, skin.NIGHT)
        card.disc(40, 8, 10, palette.GOOD)
    note = card.say("hud.ultimate_ready", name=name) if ultimate else name
    card.spot(card.whole, UiAction(UiActionKind.FOLLOW, seat), tip=Tip(note=note), solid=False)


def _paint_vitals(
    card: HudCanvas, colour: palette.Colour, health: float, mana: float | None
) -> None:
    card.bar((0, 0, card.width, 7), health, colour)
    if mana is not None:
        card.bar((0, 6, card.width, 5), mana, palette.MANA)


def draw_record(canvas: HudCanvas, hero: HeroScene) -> None:
    record = f"{hero.kills} / {hero.deaths} / {hero.assists}"
    canvas.card((canvas.width - 214, 0, 214, 34), _paint_record, record, hero.last_hits)


def _paint_record(card: HudCanvas, record: str, last_hits: int) -> None:
    card.plate((0, -20, card.width + 20, card.height + 20), palette.BORDER, alpha=225)
    card.glyph("sword", 22, 16, 18)
    card.text(record, 38, 16, 16, bold=True)
    card.spot((0, 0, 140, 34), tip=Tip(note=card.say("hud.record")))
    card.glyph("minion", 158, 16, 18)
    card.text(str(last_hits), 173, 16, 16, bold=True)
    card.spot((140, 0, 74, 34), tip=Tip(note=card.say("hud.last_hits")))


def draw_selected(
    canvas: HudCanvas, rules: Rules, view: View, unit: UnitScene, names: Sequence[str]
) -> None:
    hero = view.heroes[unit.seat] if unit.kind == UnitKind.HERO else None
    name = names[unit.seat] if hero else tooltips.name(rules, unit.art, canvas.language)
    canvas.card(
        (8, 8, 270, 78),
        _paint_selected,
        (unit.art, unit.team, name),
        (unit.health, unit.max_health),
        (hero.level, hero.items) if hero else (0, ()),
    )


def _paint_selected(
    card: HudCanvas,
    who: tuple[str, int, str],
    health: tuple[int, int],
    growth: tuple[int, tuple[str, ...]],
) -> None:
    (art, team, name), (level, items) = who, growth
    card.panel(card.whole, palette.BORDER, 225)
    card.face(art, team, 39, 39, 62)
    top = 0 if items else 12
    card.text(name, 78, top + 16, 14, palette.TEAM_LIGHT[team], bold=True, width=180)
    card.bar((78, top + 27, 182, 16), health[0] / max(health[1], 1), palette.TEAM[team])
    card.text("{} / {}".format(*health), 169, top + 35, 12, align=CENTRE, outline=True)
    if level:
        card.disc(60, 60, 22, palette.BACKDROP)
        card.text(str(level), 60, 60, 12, align=CENTRE, bold=True)
    for index, item in enumerate(items):
        card.tile(item, 78 + index * 27, 47, 25, palette.PANEL_LIGHT)
        if item:
            card.spot((78 + index * 27, 47, 25, 25), tip=Tip(item))
