"""The operating system's window, and the back end that draws in it."""

import os
from collections.abc import Callable
from typing import get_args

import pygame

from game.errors import LanestepError
from game.render.backends.interface import Backend, BackendName, DeviceError
from game.render.backends.surface import SurfaceBackend
from game.render.backends.texture import TextureBackend
from game.render.camera import Pixel
from game.render.draw_list import DrawList
from game.render.icons import APP_ICON, icon

MINIMUM_SIZE = (960, 540)
_DESKTOP_SHARE = 0.85  # of the desktop that a new window takes, leaving room for bars and borders


class Display:
    """Draws with textures where a GPU works, and with surfaces otherwise or once it has failed.

    The game measures everything in pixels. The system measures a high-DPI window, and the mouse in
    it, in larger units, so positions are converted where they come in and go out.
    """

    def __init__(self, size: Pixel | None = None, backend: BackendName | None = None) -> None:
        """Without `backend`, LANESTEP_BACKEND may name one."""
        wanted = backend or _backend_from_environment()
        self.window = open_window(size)
        self.failure = ""  # why textures are not in use, if they were tried
        textures = None if wanted == "surface" else self._start_textures(wanted == "texture")
        self.backend: Backend = textures or SurfaceBackend(self.window)

    @property
    def size(self) -> Pixel:
        return self.backend.size

    def to_pixels(self, position: Pixel) -> Pixel:
        return _scaled(position, self.window.size, self.size)

    def to_window_units(self, pixel: Pixel) -> Pixel:
        return _scaled(pixel, self.size, self.window.size)

    def draw(self, frame: DrawList) -> None:
        if not self._attempt(lambda: self.backend.draw(frame)):
            self.backend.draw(frame)

    def present(self) -> None:
        self._attempt(lambda: self.backend.present())

    def fall_back(self, cause: str) -> None:
        """Images are kept as surfaces too, so nothing is lost with the device."""
        self.failure = cause
        self.backend.close()
        self.backend = SurfaceBackend(self.window)

    def close(self) -> None:
        self.backend.close()
        self.backend = SurfaceBackend(self.window)  # so that closing again is harmless
        self.window.destroy()

    def _start_textures(self, even_if_emulated: bool) -> TextureBackend | None:
        backend = None
        try:
            backend = TextureBackend(self.window)
            if even_if_emulated or not backend.is_emulated():
                return backend
            self.failure = "the graphics driver has no GPU"
        except DeviceError as error:
            self.failure = str(error)
        if backend:
            backend.close()
        return None

    def _attempt(self, action: Callable[[], None]) -> bool:
        try:
            action()
        except DeviceError as error:
            cause = str(error)
        else:
            return True
        self.fall_back(cause)  # only now, since the error's traceback holds on to the device
        return False


def open_window(size: Pixel | None = None) -> pygame.Window:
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
        # Surfaces are shown through shared memory, since they serve where OpenGL does not.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()
    # `Surface.convert` needs some window to have had a surface, which one with textures cannot.
    hidden = pygame.Window(size=(1, 1), hidden=True)
    hidden.get_surface()
    hidden.destroy()
    size = size or _comfortable_size()
    window = pygame.Window("Lanestep", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = MINIMUM_SIZE
    window.set_icon(icon(APP_ICON, 128))
    return window


def _backend_from_environment() -> BackendName | None:
    chosen = os.environ.get("LANESTEP_BACKEND", "").strip().lower()
    names: tuple[BackendName, ...] = get_args(BackendName)
    if chosen and chosen not in names:
        raise LanestepError(f"LANESTEP_BACKEND is {chosen!r}; expected {' or '.join(names)}")
    return next((name for name in names if name == chosen), None)


def _scaled(point: Pixel, old: Pixel, new: Pixel) -> Pixel:
    return point[0] * new[0] // max(old[0], 1), point[1] * new[1] // max(old[1], 1)


def _comfortable_size() -> Pixel:
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    width = min(1920, _DESKTOP_SHARE * desktop_width, _DESKTOP_SHARE * desktop_height * 16 / 9)
    steps = max(int(width), min(1280, desktop_width)) // 16
    return 16 * steps, 9 * steps
