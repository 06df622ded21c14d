"""Both teams in full, with who plays each hero and how their connection is."""

from collections.abc import Sequence
from typing import NamedTuple

from game.logic.model.scene import HeroScene
from game.logic.rules import tooltips
from game.presentation.mirror import TRUE_SIDES, Perspective
from game.protocol.messages import MemberInfo
from game.render import palette
from game.render.palette import Colour
from game.ui.match.hud.quick_buttons import SLOW_MS
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, RIGHT, HudCanvas, HudFrame
from game.ui.view_queries import (
    UNKNOWN,
    Portrait,
    hero_portrait,
    respawn_s,
    score_texts,
    team_heroes,
    team_name,
)

WIDTH = 1040
_ROW, _HEADER = 49, 42
_COLUMNS = {"record": 350, "last_hits": 450, "gold": 530, "damage": 615, "items": 780, "link": 960}


class Row(NamedTuple):
    portrait: Portrait
    name: str
    caption: str
    level: int
    dead_s: int
    numbers: tuple[str, str, str, str]
    spell: str
    items: tuple[str, ...]
    link: tuple[str, str, Colour]  # a glyph and its words
    own: bool


def draw_scoreboard(
    hud: HudFrame, members: Sequence[MemberInfo] = (), perspective: Perspective = TRUE_SIDES
) -> None:
    canvas, rules, view, names = hud
    height = 24 + 2 * (_HEADER + 4) + len(view.heroes) * _ROW
    left, top = (canvas.width - WIDTH) / 2, (canvas.height - height) / 2 - 56
    canvas.panel((left, top, WIDTH, height), alpha=255)
    seated = {member.seat: member for member in members}
    for team, scene in enumerate(view.teams):
        heroes = team_heroes(view, team)
        y = top + 10 + team * (_HEADER + 4 + (len(view.heroes) - len(heroes)) * _ROW)
        gold = sum(hero.gold_earned for hero in heroes)
        name = team_name(canvas.tr, view, team)
        totals = (scene.kills, scene.towers, f"{gold / 1000:.1f}k" if gold else UNKNOWN)
        canvas.card((left + 12, y, WIDTH - 24, _HEADER), _paint_header, team, name, *totals)
        for place, hero in enumerate(heroes):
            spec = rules.heroes[hero.hero]
            called = spec.name.say(canvas.language)
            role = tooltips.role_name(spec.role, canvas.language)
            row = Row(
                hero_portrait(rules, hero),
                names[hero.seat],
                role if names[hero.seat] == called else f"{called} · {role}",
                hero.level,
                respawn_s(hero, view),
                score_texts(hero),
                hero.spell,
                hero.items,
                link_status(canvas, hero, seated.get(perspective.seat(hero.seat))),
                hero.seat == view.seat,
            )
            canvas.card((left + 12, y + _HEADER + place * _ROW, WIDTH - 24, _ROW - 2), _paint, row)
    if watching := [member.name for member in members if member.seat is None]:
        words = canvas.tr("hud_score.watching", names=", ".join(watching))
        canvas.text(words, left + 12, top + height + 14, 14, outline=True, width=WIDTH - 24)


def link_status(
    canvas: HudCanvas, hero: HeroScene, member: MemberInfo | None
) -> tuple[str, str, Colour]:
    if member is None:
        return ("bot", canvas.tr("hud_score.bot"), palette.TEXT_DIM) if hero.bot else _NO_STATUS
    if hero.bot or not member.present:
        return "bot", canvas.tr("hud_score.stand_in"), palette.WARNING
    if member.lagging:
        return "signal", canvas.tr("hud_score.lagging"), palette.DANGER
    colour = palette.WARNING if member.rtt_ms > SLOW_MS else palette.GOOD
    return "signal", f"{member.rtt_ms} ms", colour


_NO_STATUS = ("", "", palette.TEXT_DIM)


def _paint_header(
    card: HudCanvas, team: int, name: str, kills: int, towers: int, gold: str
) -> None:
    colour = palette.TEAM_LIGHT[team]
    card.text(name, 8, 20, 18, colour, bold=True)
    for x, glyph, total in ((126, "sword", kills), (180, "tower", towers), (228, "gold", gold)):
        card.glyph(glyph, x, 20, 18)
        card.text(str(total), x + 14, 20, 16, colour, bold=True)
    for column, x in _COLUMNS.items():
        card.text(card.tr(f"hud_score.{column}"), x, 22, 14, palette.TEXT_DIM, CENTRE)
    card.fill((0, _HEADER - 4, card.width, 2), palette.TEAM[team])


def _paint(card: HudCanvas, row: Row) -> None:
    middle = card.height / 2
    tint = palette.TRIM if row.own else palette.TEAM_DARK[row.portrait.team]
    card.fill(card.whole, palette.mix(palette.PANEL, tint, 0.22 if row.own else 0.13))
    card.face(*row.portrait, 30, middle, 44, grey=row.dead_s > 0)
    if row.dead_s:
        card.label(str(row.dead_s), 30, middle, 18, palette.DANGER, outline=True)
    card.disc(50, 36, 20, skin.NIGHT)
    card.label(str(row.level or UNKNOWN), 50, 36, 12)
    ink = palette.GOLD if row.own else palette.TEXT
    card.text(row.name, 70, 15, 16, ink, bold=True, width=186)
    card.text(row.caption, 70, 34, 14, palette.TEXT_DIM, width=186)
    for x, number in zip(_COLUMNS.values(), row.numbers, strict=False):
        card.text(number, x, middle, 16, align=CENTRE)
    card.item_slot(row.spell, 262, 9, 29)
    for index, item in enumerate(row.items):
        card.item_slot(item, _COLUMNS["items"] - 110 + index * 37, 6, 35)
    glyph, words, colour = row.link
    if glyph:
        card.centred(skin.tinted(glyph, card.px(20), colour), 912, middle)
        card.text(words, card.width - 8, middle, 14, colour, RIGHT, width=84)
