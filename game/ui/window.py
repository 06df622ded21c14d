"""The operating system's window."""

import os

import pygame

from game.errors import LanestepError
from game.render.icons import icon

MINIMUM_SIZE = (960, 540)
_DESKTOP_SHARE = 0.85  # of the desktop that a new window takes, leaving room for bars and borders


def open_window(size: tuple[int, int] | None = None) -> pygame.Window:
    """A window whose surface has one pixel per unit of mouse position, on every system."""
    # Windows would otherwise stretch and crop the image on a scaled display.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # the candidate list, for typing Chinese
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise LanestepError(f"cannot open a window: {error}") from error
    # With no display SDL falls back to drawing into memory, and the game would seem to hang.
    if pygame.display.get_driver() == "offscreen" and "SDL_VIDEODRIVER" not in os.environ:
        raise LanestepError("cannot open a window: no display was found")
    if pygame.display.get_driver() == "x11":
        # Shared memory shows a finished frame as well as OpenGL does, with no driver to load.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    window = pygame.Window("Lanestep", size or _comfortable_size(), resizable=True)
    window.minimum_size = MINIMUM_SIZE
    window.get_surface()  # fixes the pixel format that `Surface.convert` converts to
    window.set_icon(icon("logo", 64))
    return window


def _comfortable_size() -> tuple[int, int]:
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    width = min(1920, _DESKTOP_SHARE * desktop_width, _DESKTOP_SHARE * desktop_height * 16 / 9)
    steps = max(int(width), min(1280, desktop_width)) // 16
    return 16 * steps, 9 * steps
