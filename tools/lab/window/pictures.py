"""The three pictures, each drawn by the game's own battlefield renderer."""

from collections.abc import Sequence

from game.client.client import Phase
from game.client.match_trace import Agreement
from game.logic.model.scene import UnitScene
from game.logic.rules import load_rules
from game.presentation.view import View
from game.render import palette
from game.render.battlefield import Battlefield
from game.render.camera import Camera, Pixel
from game.render.overlays import Click, Overlays
from game.render.palette import Colour
from game.ui.fonts import render_text
from game.ui.match.panels.inspector.hash_light import paint_hash
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import RIGHT, Box, HudCanvas
from game.version import TEAM_SIZE
from tools.lab.arena import CENTRE, NAMES, SIZE_MM, A, hero_of, in_arena
from tools.lab.player import LabPlayer
from tools.lab.scripts import Script
from tools.lab.session import LabSession

_BAR = 26
_NOTICE_S, _VERDICT_S = 2.5, 1.3
_APART_MM = 60  # a hero that is drawn this near to its true place needs no mark


class Picture:
    """One battlefield under a camera that stays on the arena."""

    def __init__(self, canvas: HudCanvas, box: Box) -> None:
        rules, self.box, self.rect = load_rules(), box, canvas.rect(box)
        px_per_m = min(1000 * px // mm for px, mm in zip(self.rect.size, SIZE_MM, strict=True))
        self.camera = Camera(self.rect.size, rules.terrain.size_mm, px_per_m)
        self.battlefield = Battlefield(rules)
        self.camera.look_at(*CENTRE)
        self.view: View | None = None
        self._names = [
            render_text(name, canvas.px(16), palette.WHITE, True)
            for name in NAMES
            for _ in range(TEAM_SIZE)
        ]

    def update(self, view: View | None, jumped: bool) -> None:
        self.view = view and view._replace(
            units=tuple(filter(in_arena, view.units)), jumped=view.jumped or jumped
        )
        if self.view:
            self.battlefield.update(self.view, self.camera)

    def to_picture(self, pixel: Pixel) -> Pixel:
        return pixel[0] - self.rect.x, pixel[1] - self.rect.y

    def draw(self, canvas: HudCanvas, clicks: Sequence[Click] = ()) -> None:
        if self.view:
            overlays = Overlays(clicks=clicks, names=self._names)
            self.battlefield.draw(
                canvas.frame.viewport(self.rect), self.view, self.camera, overlays
            )
        else:
            canvas.fill(self.box, skin.NIGHT)

    def mark(self, canvas: HudCanvas, unit: UnitScene, colour: Colour) -> None:
        """A ring on the ground, as wide as the unit."""
        x, y = self.camera.to_screen(unit.x, unit.y)
        side = 2 * self.camera.to_px(unit.radius + 120) / canvas.scale
        if self.rect.move(-self.rect.x, -self.rect.y).inflate(-side, -side).collidepoint(x, y):
            x, y = x + self.rect.x, y + self.rect.y
            canvas.ring(x / canvas.scale, y / canvas.scale, side, 2, colour)


def draw_truth(canvas: HudCanvas, picture: Picture, session: LabSession) -> None:
    picture.draw(canvas)
    # Of the tick whose hash the clients show, since it is ahead of them.
    hashes, matches = session.reference.hashes, (it.client.match for it in session.players)
    shown = [match.trace.hash_tick for match in matches if match]
    tick = max((it for it in shown if it in hashes), default=max(hashes))
    hashed = tick, hashes[tick], Agreement.UNKNOWN
    _draw_frame(canvas, picture, canvas.tr("lab.truth"), palette.TRIM, hashed)
    if session.network.relay is None:
        _draw_status(canvas, picture, canvas.tr("lab.relay_dead"), palette.DANGER)
    elif session.paused:
        _draw_status(canvas, picture, canvas.tr("lab.paused"), palette.TEXT)
    elif session.settings.speed < 1:
        words = canvas.tr("lab.slowed", times=round(1 / session.settings.speed))
        _draw_status(canvas, picture, words, palette.TEXT)


def draw_player(
    canvas: HudCanvas,
    picture: Picture,
    session: LabSession,
    player: LabPlayer,
    clicks: Sequence[Click] = (),
) -> None:
    picture.draw(canvas, clicks)
    for index in range(len(NAMES)) if player.view else ():
        shown, true = player.view and hero_of(player.view, index), hero_of(session.truth, index)
        if shown and shown.id in player.hacked:
            picture.mark(canvas, shown, palette.DANGER)
        elif shown and true and abs(shown.x - true.x) + abs(shown.y - true.y) > _APART_MM:
            picture.mark(canvas, true, palette.WHITE)
    match = None if player.node.dead else player.client.match
    if match and player.client.phase is Phase.CATCHING_UP:
        x, y, width, height = picture.box
        canvas.shade(picture.box, skin.NIGHT, 110)
        bar = x, y + height - _BAR - 10, width, 10
        canvas.bar(bar, match.tick / max(match.stream.newest_tick, 1), palette.WARNING)
    hashed = (
        (match.trace.hash_tick, match.trace.hash, match.trace.agreement)
        if match and match.world
        else None
    )
    key = "lab.screen_of_view" if session.settings.sync == "state" else "lab.screen"
    title = canvas.tr(key, name=NAMES[player.index])
    _draw_frame(canvas, picture, title, palette.TEAM[player.index], hashed)
    if status := _status(canvas, player, session.now) or _verdict(canvas, player, session):
        _draw_status(canvas, picture, *status)
    elif player.index == A:
        hint = canvas.tr("lab.steering" if player.steered else "lab.steer")
        _draw_status(canvas, picture, hint, palette.TEXT_DIM)


def _status(canvas: HudCanvas, player: LabPlayer, now: float) -> tuple[str, Colour] | None:
    client, match, tr = player.client, player.client.match, canvas.tr
    if player.node.dead:
        return tr("lab.client_dead"), palette.DANGER
    if client.phase in (Phase.FAILED, Phase.ENDED):
        return tr("lab.ejected" if client.connection.refusal else "lab.over"), palette.DANGER
    if client.phase is Phase.CATCHING_UP and match:
        ticks = {"tick": match.tick, "newest": match.stream.newest_tick}
        return tr("lab.catching_up", **ticks), palette.WARNING
    if client.phase is not Phase.LIVE:
        return tr("lab.connecting"), palette.WARNING
    if client.reconnecting:
        return tr("lab.silence"), palette.WARNING
    for notice, at in player.notices:
        if now - at < _NOTICE_S:
            return tr(f"hud_notice.{notice.kind}", name=notice.name), palette.WARNING
    if waiting := [client.names[seat] for seat in client.waiting_for]:
        return tr("lab.waiting", names=", ".join(waiting)), palette.WARNING
    if player.settings.map_hack:
        return tr("lab.map_hack"), palette.DANGER
    return None


def _verdict(
    canvas: HudCanvas, player: LabPlayer, session: LabSession
) -> tuple[str, Colour] | None:
    """What this player saw of A's last shot, if that is not what happened."""
    if not session.last_shot or session.settings.players[A].script is not Script.AIM:
        return None
    outcome, at = session.last_shot
    if session.now - at > _VERDICT_S:
        return None
    if player.index == A and outcome.true:
        key, colour = ("true_hit", palette.GOOD) if outcome.hit else ("true_miss", palette.DANGER)
        return canvas.tr(f"lab.{key}"), colour
    if player.index != A and outcome.hit and outcome.clear:
        return canvas.tr("lab.clear_hit"), palette.DANGER
    return None


def _draw_frame(
    canvas: HudCanvas,
    picture: Picture,
    title: str,
    colour: Colour,
    hashed: tuple[int, bytes, Agreement] | None,
) -> None:
    x, y, width, _ = picture.box
    canvas.card((x, y, width, _BAR), _paint_title, title, colour, hashed)
    if picture.view:
        tick = canvas.tr("lab.tick", tick=int(picture.view.tick))
        canvas.text(tick, x + width - 10, y + _BAR / 2, 14, palette.TEXT, RIGHT, bold=True)
    canvas.outline(picture.box, colour)


def _paint_title(
    card: HudCanvas, title: str, colour: Colour, hashed: tuple[int, bytes, Agreement] | None
) -> None:
    card.fill(card.whole, palette.PANEL)
    card.text(title, 10, _BAR / 2, 16, palette.mix(colour, palette.WHITE, 0.3), bold=True)
    if hashed and hashed[1]:
        paint_hash(card, card.width - 330, _BAR / 2, *hashed)


def _draw_status(canvas: HudCanvas, picture: Picture, words: str, colour: Colour) -> None:
    x, y, width, height = picture.box
    canvas.card((x + 2, y + height - _BAR, width - 4, _BAR - 2), _paint_status, words, colour)


def _paint_status(card: HudCanvas, words: str, colour: Colour) -> None:
    card.fill(card.whole, palette.mix(skin.NIGHT, colour, 0.16))
    ink = palette.mix(colour, palette.WHITE, 0.3)
    card.label(words, card.width / 2, card.height / 2, 15, ink, width=card.width - 16)
