"""Draws a hero or a structure on a menu page."""

import pygame

from game.logic.model.scene import Action
from game.render import palette, rig
from game.render.sprites import sprite
from game.ui.canvas import MenuCanvas, Position


def draw_figure(
    canvas: MenuCanvas,
    art: str,
    team: int,
    feet: Position,
    units_per_m: float,
    time_s: float,
    facing: int = 1,
    action: Action = Action.IDLE,
) -> None:
    """`facing` is 1 for right and -1 for left."""
    figure = rig.figure(art)
    width = units_per_m * 0.6 * figure.height_m
    canvas.oval((feet[0] - width / 2, feet[1] - width / 9, width, width / 4.5), palette.SHADOW, 110)
    phase = time_s / figure.motions[action].seconds % 1
    image, anchor = sprite(art, team, action, phase, units_per_m * canvas.scale)
    if facing < 0 and not figure.is_structure:
        image = pygame.transform.flip(image, True, False)
        anchor = image.width - anchor[0], anchor[1]
    x, y = canvas.pixel(feet)
    canvas.surface.blit(image, (x - anchor[0], y - anchor[1]))
