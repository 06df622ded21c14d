"""`lanestep lab`, and the main menu with the lab in it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from game.ui.app import App, Screen


def lab(
    lesson: Annotated[int, typer.Option(min=1, help="The lesson to begin with.")] = 1,
) -> None:
    """Watch the netcode work: two clients and a relay on a simulated network, with lessons."""
    from game.ui.launch import open_lab
    from tools.lab.lessons import LESSONS

    if lesson > len(LESSONS):
        raise typer.BadParameter(f"there are {len(LESSONS)} lessons", param_hint="--lesson")
    open_lab(partial(lab_screen, lesson=lesson - 1))


def lab_screen(app: "App", back: Callable[[], None], lesson: int = 0) -> "Screen":
    """Imports the lab only when it is opened, so that the game starts no slower for it."""
    from tools.lab.window.screen import LabScreen

    return LabScreen(app, back, lesson)
