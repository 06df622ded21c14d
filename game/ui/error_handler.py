"""What an unexpected error in a frame leads to: a report, a message, and the main menu."""

import traceback
from collections.abc import Callable

from game.errors import LanestepError
from game.ui.app import App
from game.ui.error_report import write_error_report
from game.ui.room_session import RoomSession
from game.ui.screens.failure import FailureScreen


class ErrorScreen(FailureScreen):
    """The message. It has its own type so that an error in showing it is not shown again."""


def handle_error(app: App, menu: Callable[[], None] | None, error: Exception) -> None:
    """Without a `menu` to go on to, or if not even the message can be shown, the game ends."""
    traceback.print_exception(error)
    screens = [type(screen).__name__ for screen in app.screens]
    try:
        message = app.text("error.reported", path=write_error_report(error, screens))
    except OSError as failure:
        message = app.text("error.not_reported", cause=failure.strerror)
    if isinstance(error, LanestepError):  # a damaged picture, say, which names its cause
        message = f"{error}\n{message}"
    if isinstance(app.session, RoomSession):
        app.session.udp_client.abandon()
    app.abandon()
    if menu is None or ErrorScreen.__name__ in screens:
        raise LanestepError(f"{app.text('error.title')}: {message}") from error
    cause = f"{message}\n{app.text('error.advice')}"
    app.show(ErrorScreen(app, menu, app.text("error.title"), cause, None))
