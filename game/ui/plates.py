"""The rounded, shaded rectangle of every panel, in the menus and in the HUD alike."""

import itertools

import numpy as np
import pygame

from game.render.camera import Pixel
from game.render.palette import Colour

_SMOOTHING = 4  # a corner is drawn this many times larger, and scaled down


def plate_image(
    size: Pixel, fill: Colour, alpha: int, edge: Colour | None, radius_px: int, edge_px: int
) -> pygame.Surface:
    """With an edge, it is lighter at the top, like the buttons of `assets/theme.json`."""
    top, bottom = np.minimum(np.multiply(fill, 1.22), 255), np.multiply(fill, 0.86)
    shades = np.linspace(top, bottom, size[1]) if edge else np.full((size[1], 3), fill)
    column = pygame.Surface((1, size[1]), pygame.SRCALPHA)
    column.fill((*fill, alpha))
    pygame.surfarray.pixels3d(column)[0] = shades
    image = pygame.transform.scale(column, size)
    if edge:
        pygame.draw.rect(image, edge, image.get_rect(), edge_px)
    corner = min(radius_px, min(size) // 2)
    for low, right in itertools.product((0, 1), repeat=2) if corner else ():
        inside = column.get_at((0, low * (size[1] - 1)))
        place = (right * (size[0] - corner), low * (size[1] - corner), corner, corner)
        image.fill((0, 0, 0, 0), place)
        disc = _disc(corner, inside, edge, edge_px)
        image.blit(disc, place, (right * corner, low * corner, corner, corner))
    return image


def _disc(radius_px: int, fill: pygame.Color, edge: Colour | None, edge_px: int) -> pygame.Surface:
    large = pygame.Surface((2 * _SMOOTHING * radius_px,) * 2, pygame.SRCALPHA)
    large.fill((*(edge or fill[:3]), 0))
    pygame.draw.ellipse(large, fill, large.get_rect())
    if edge:
        pygame.draw.ellipse(large, edge, large.get_rect(), _SMOOTHING * edge_px)
    return pygame.transform.smoothscale(large, (2 * radius_px,) * 2)
