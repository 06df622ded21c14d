"""Views made by hand, so that a test can put any one thing in front of the camera."""

import pygame

from game.logic.model.scene import (
    NO_SEAT,
    Action,
    EffectScene,
    Event,
    HeroScene,
    HeroStats,
    Shape,
    TeamScene,
    UnitKind,
    UnitScene,
)
from game.presentation.view import View
from game.render.backends.surface import SurfacePainter
from game.render.battlefield import Battlefield
from game.render.camera import Camera
from game.render.draw_list import DrawList
from game.render.overlays import Overlays

X, Y = 56_000, 72_000  # on the middle lane
ALL_LIT = b"\xff" * 2048


def hero(seat=0, art="kaida", dx=0, dy=0, **changes):
    return UnitScene(
        seat + 1, UnitKind.HERO, art, seat // 5, seat, X + dx, Y + dy, 500, (1, 0), 700, 1000, 0,
        Action.IDLE, 0, 0, 0, 0, 1500, 0, (), 0, 3,
    )._replace(**changes)  # fmt: skip


def minion(id=50, dx=0, dy=0, **changes):
    plain = hero(5, "minion_melee", dx, dy, id=id, kind=UnitKind.MINION, radius=350)
    return plain._replace(seat=NO_SEAT, **changes)


def tower(dx=0, dy=0, **changes):
    plain = minion(20, dx, dy, kind=UnitKind.TOWER, art="tower", radius=900, attack_range=6000)
    return plain._replace(**changes)


def effect(art, shape=Shape.CIRCLE, team=1, radius=2000, **changes):
    """Around the middle of the window, or across it from the left. It strikes on tick 110."""
    x, to_x = (X, X) if shape == Shape.CIRCLE else (X - 3000, X + 3000)
    plain = EffectScene(900, art, shape, team, team * 5 + 1, x, Y, to_x, Y, radius, 95, 110, 150, 3)
    return plain._replace(**changes)


def event(what, source=6, target=0, amount=0, name=""):
    return Event(what, source, target, X, Y, amount, name, 3)


def view(tick=100.0, units=(), effects=(), events=(), vision=ALL_LIT, team=0, seat=0, **changes):
    arts = {unit.seat: unit.art for unit in units}
    heroes = tuple(
        HeroScene(
            n, n + 1, arts.get(n, "kaida"), False, 7, 0, 100, 0, 200, 300, 0, 0, ("",) * 6, (),
            HeroStats(*[0] * len(HeroStats._fields)), 0, 0, 0, 0, 0, 0, 240, (), 0,
        )
        for n in range(10)
    )  # fmt: skip
    teams = (TeamScene(0, 0, vision, (), 0),) * 2
    return View(
        tick, team, seat, tuple(units), tuple(effects), heroes, teams, tuple(events), None
    )._replace(**changes)


class Offscreen:
    """A battlefield with a camera on (X, Y)."""

    def __init__(self, rules, size=(640, 360)):
        pygame.font.init()
        self.battlefield = Battlefield(rules)
        self.painter = SurfacePainter()
        self.camera = Camera(size)
        self.camera.look_at(X, Y)
        self.surface = pygame.Surface(size, depth=32)

    def render(self, shown, **overlays):
        self.battlefield.update(shown, self.camera)
        frame = DrawList(self.surface.size)
        self.battlefield.draw(frame, shown, self.camera, Overlays(**overlays))
        self.painter.paint(frame, self.surface)
        return pygame.image.tobytes(self.surface, "RGB")

    def colour_at(self, dx=0, dy=0):
        return self.surface.get_at(self.camera.to_screen(X + dx, Y + dy))[:3]
