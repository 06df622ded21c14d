"""A plot of hundreds of shapes as one image, so that a drawn frame pays for one blit."""

from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from game.render.backends.surface import SurfacePainter
from game.render.palette import Colour
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import Box, HudCanvas


@contextmanager
def plot(card: HudCanvas, box: Box, background: Colour = skin.NIGHT) -> Iterator[HudCanvas]:
    """An opaque canvas that shows in `box`. Use it only in a card, which keeps the image."""
    rect = card.rect(box)
    inner = HudCanvas(rect.size, card.scale, card.language)
    yield inner
    image = pygame.Surface(rect.size, depth=32)
    image.fill(background)
    SurfacePainter().paint(inner.frame, image)
    card.frame.image(image, rect.topleft)
