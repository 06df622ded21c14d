"""Draws the same lists with both back ends, and prints how they differ. It needs a display."""

import json

import numpy as np
import pygame
from pygame import RENDER_DEVICE_RESET, Rect

from game.logic.rules import load_rules
from game.render import icons
from game.render.backends.surface import SurfacePainter
from game.render.draw_list import Blend, DrawList
from game.ui.app import App
from game.ui.match.renderer import MatchRenderer
from game.ui.window import Display
from tools.scenarios.fight import Fight

SIZE = (960, 540)
ORANGE, BLUE = (255, 140, 30), (60, 120, 255)


def primitives():
    """Each on its own, so that a fault in a small one is not lost in a whole picture."""
    icon = icons.icon("logo", 256)
    samples = pygame.Surface((7, 5), depth=32)
    samples.fill("white")
    samples.fill((40, 60, 120), (2, 1, 5, 4))
    tile = pygame.Surface((256, 256), depth=32)
    tile.blit(icon)
    band = [(100, 300), (300, 150), (600, 120), (800, 300), (800, 380), (600, 220), (300, 250)]

    def nested(frame):
        outer = frame.viewport(Rect(-40, 100, 500, 300))
        outer.fill((0, 0, 900, 900), BLUE)
        card = DrawList((400, 400))
        card.image(icon, (100, -60))
        card.polygon([(0, 0), (90, 0), (0, 300)], ORANGE)
        outer.include(card, (200, 40), 0.7)
        frame.fill((700, 0, 50, 50), ORANGE)

    def static(frame):
        card = DrawList((300, 300))
        card.fill((0, 0, 200, 200), BLUE, 0.4)
        card.image(icon, (100, 60), opacity=0.7)
        card.ring((100, 200), 90, 20, ORANGE)
        card.fill((0, 0, 300, 60), ORANGE, 0.5, Blend.ADD)
        frame.viewport(Rect(50, 50, 500, 250)).include(card, (30, 20), static=True)

    return {
        "image": lambda it: it.image(icon, (50, 40)),
        "stretched": lambda it: it.image(icon, (50, 40), (500, 300), 0.6, ORANGE, flip=True),
        "turned": lambda it: it.sprite(icon, (400, 270), 256, 128, 40, flip=True),
        "added": lambda it: it.sprite(icon, (400, 270), 256, 256, 0, 0.6, BLUE, blend=Blend.ADD),
        "fill": lambda it: it.fill((-20, 30, 300, 200), ORANGE, 0.5),
        "added fill": lambda it: it.fill((20, 30, 300, 200), ORANGE, 0.5, Blend.ADD),
        "band": lambda it: it.polygon([*band, (100, 400)], ORANGE, 0.6),
        "ring": lambda it: it.ring((400, 270), 256, 16, ORANGE),
        "faint ring": lambda it: it.ring((400, 400), 256, 64, ORANGE, 0.6),
        "disc": lambda it: it.ring((400, 270), 90, 90, BLUE),
        "line": lambda it: it.line(band[:3], ORANGE, 9),
        "tile map": lambda it: it.tile_map([[tile] * 3] * 2, (5, -1), (-20, -30), 400, samples),
        "viewports": nested,
        "static group": static,
    }


def fight(zoom):
    rules = load_rules()
    brawl, renderer = Fight(rules, 1), MatchRenderer(rules, SIZE)
    renderer.camera.look_at(brawl.middle[0] + 6000, brawl.middle[1])
    for view in brawl.views(3.3, 10):
        renderer.update(view)
    for notches in zoom:
        renderer.camera.zoom_by(notches)
        renderer.draw(frame := DrawList(SIZE), view)
        yield frame


def difference(display, frame, frames=1):
    """The pixels that differ visibly, as a share of those that were drawn on."""
    frame.items.insert(0, background().items[0])
    for _ in range(frames):
        display.draw(frame)
    textures = display.backend.read()
    display.present()
    SurfacePainter().paint(frame, surfaces := pygame.Surface(SIZE, depth=32))
    # A slight blur forgives half a pixel of difference in where an edge is sampled.
    one, other = (
        pygame.surfarray.array3d(pygame.transform.smoothscale_by(it, 0.25)).astype(int)
        for it in (textures, surfaces)
    )
    drawn = (np.abs(other - 110).max(axis=2) > 8).sum()
    return float((np.abs(one - other).max(axis=2) > 32).sum() / drawn)


def background():
    frame = DrawList(SIZE)
    frame.fill((0, 0, *SIZE), (110, 110, 110))
    return frame


def main():
    display, differences = Display(SIZE, "texture"), {}
    for name, draw in primitives().items():
        draw(frame := DrawList(SIZE))
        # A static group is flattened once it has lasted for a while.
        differences[name] = difference(display, frame, 13 if name == "static group" else 1)
    for name, frame in zip(("fight", "zoomed fight"), fight((0, 9)), strict=True):
        differences[name] = difference(display, frame)
    report = {"backend": display.backend.name, "differences": differences}
    report["emulated"] = display.backend.is_emulated()

    display.close()
    report["chosen"] = started(None).display.backend.name
    report["after a reset"] = after(lambda: pygame.event.post(pygame.Event(RENDER_DEVICE_RESET)))
    report["after an error"] = after(lambda: Card.images.append(pygame.Surface((70_000, 1))))
    print(json.dumps(report))


class Card:
    """A screen that shows its images on orange."""

    images = []  # noqa: RUF012
    layout = handle = update = build_view = close = lambda *_: None

    def draw(self, frame):
        frame.fill((0, 0, *frame.size), ORANGE)
        for image in self.images:
            frame.image(image, (0, 0))


def started(backend):
    app = App(SIZE, backend=backend)
    app.show(Card())
    app.frame()
    return app


def after(fault):
    """The back end before and after a fault, and whether the screen is still drawn."""
    app = started("texture")
    before = app.display.backend.name
    fault()
    app.frame()
    return before, app.display.backend.name, app.display.backend.read().get_at((9, 9))[:3] == ORANGE


if __name__ == "__main__":
    main()
