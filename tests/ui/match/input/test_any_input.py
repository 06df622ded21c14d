import random

import pygame
import pytest

from game.logic.model.commands import CommandKind
from game.ui.keys import DEFAULT_KEYS, ControlScheme
from game.ui.match.toolkit.hit_regions import UiActionKind


def random_input(me, rng):
    keys = [*DEFAULT_KEYS[me.app.settings.scheme].values(), "BACKSPACE", "UP", "RALT", "F12"]
    regions = [
        region
        for region in me.renderer.canvas.regions
        if region.left and region.left.kind != UiActionKind.PAUSE
    ]
    anywhere = tuple(rng.randrange(-20, side + 20) for side in me.app.window.size)
    pixel = rng.choice(regions).rect.center if regions and rng.random() < 0.5 else anywhere
    mouse = {"pos": pixel, "button": rng.choice((1, 1, 3, 3, 2, 4))}
    match rng.randrange(12):
        case 0 | 1 | 2 | 3:
            me.key(rng.choice(keys), rng.random() < 0.5)
        case 4 | 5:
            me.post(pygame.MOUSEBUTTONDOWN, **mouse)
        case 6:
            me.post(pygame.MOUSEBUTTONUP, **mouse)
        case 7:
            me.post(pygame.MOUSEMOTION, pos=pixel, rel=(5, -5))
        case 8:
            kind = rng.choice((pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP))
            me.post(kind, button=rng.randrange(21))
        case 9:
            tilt = rng.choice((0, 0, -32768, 20_000))
            me.post(pygame.CONTROLLERAXISMOTION, axis=rng.randrange(6), value=tilt)
        case 10:
            me.post(pygame.TEXTINPUT, text=rng.choice(("a", "字", "\u0301", "\0", " ", "😀")))
            me.post(pygame.MOUSEWHEEL, x=0, y=rng.choice((-1, 1)))
        case 11:
            me.post(rng.choice((pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED)))


@pytest.mark.parametrize(
    ("scheme", "language"), [(ControlScheme.MOUSE, "en"), (ControlScheme.WASD, "zh")]
)
def test_no_run_of_input_breaks_the_screen(start_in_lane, scheme, language):
    me = start_in_lane("vesper", scheme=scheme, language=language, hints_seen=frozenset())
    me.hero.gold = 9000
    rng = random.Random(language)
    for _ in range(250):
        for _ in range(6):
            random_input(me, rng)
        me.frame()
    assert {CommandKind.MOVE, CommandKind.CAST, CommandKind.BUY} <= {
        command.kind for command in me.commands()
    }
