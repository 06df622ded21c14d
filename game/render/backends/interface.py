"""What the window needs of a back end."""

from typing import Literal, Protocol

import pygame

from game.render.draw_list import DrawList

BackendName = Literal["texture", "surface"]


class DeviceError(Exception):
    """The graphics device could not be started, or has stopped working."""


class Backend(Protocol):
    @property
    def name(self) -> BackendName: ...

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, of which a high-DPI window has more than it has units of mouse position."""

    def draw(self, frame: DrawList) -> None: ...

    def read(self) -> pygame.Surface:
        """A copy of what has been drawn. Call it before `present`."""

    def present(self) -> None: ...

    def close(self) -> None: ...
