import random

import pygame
import pytest

from game.logic.model.commands import CommandKind
from game.ui.keys import DEFAULT_KEYS, ControlScheme
from game.ui.match.toolkit.hit_regions import UiActionKind


def fidget(me, chance):
    keys = [*DEFAULT_KEYS[me.app.settings.scheme].values(), "BACKSPACE", "UP", "RALT", "F12"]
    spots = [
        spot
        for spot in me.renderer.canvas.spots
        if spot.left and spot.left.act != UiActionKind.PAUSE
    ]
    anywhere = tuple(chance.randrange(-20, side + 20) for side in me.app.window.size)
    pixel = chance.choice(spots).rect.center if spots and chance.random() < 0.5 else anywhere
    mouse = {"pos": pixel, "button": chance.choice((1, 1, 3, 3, 2, 4))}
    match chance.randrange(12):
        case 0 | 1 | 2 | 3:
            me.key(chance.choice(keys), chance.random() < 0.5)
        case 4 | 5:
            me.post(pygame.MOUSEBUTTONDOWN, **mouse)
        case 6:
            me.post(pygame.MOUSEBUTTONUP, **mouse)
        case 7:
            me.post(pygame.MOUSEMOTION, pos=pixel, rel=(5, -5))
        case 8:
            kind = chance.choice((pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP))
            me.post(kind, button=chance.randrange(21))
        case 9:
            tilt = chance.choice((0, 0, -32768, 20_000))
            me.post(pygame.CONTROLLERAXISMOTION, axis=chance.randrange(6), value=tilt)
        case 10:
            me.post(pygame.TEXTINPUT, text=chance.choice(("a", "字", "\u0301", "\0", " ", "😀")))
            me.post(pygame.MOUSEWHEEL, x=0, y=chance.choice((-1, 1)))
        case 11:
            me.post(chance.choice((pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED)))


@pytest.mark.parametrize(
    ("scheme", "language"), [(ControlScheme.MOUSE, "en"), (ControlScheme.WASD, "zh")]
)
def test_no_run_of_input_breaks_the_screen(laner, scheme, language):
    me = laner("vesper", scheme=scheme, language=language, hints_seen=frozenset())
    me.hero.gold = 9000
    chance = random.Random(language)
    for _ in range(250):
        for _ in range(6):
            fidget(me, chance)
        me.frame()
    assert {CommandKind.MOVE, CommandKind.CAST, CommandKind.BUY} <= {
        command.kind for command in me.commands()
    }
