"""How every command ends: 0 when done, 1 with a one-line cause, 2 for wrong usage."""

import functools
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path

import typer

from game.errors import LanestepError
from game.protocol.limits import plain_text


def new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(help=summary, add_completion=False, pretty_exceptions_enable=False)


def run(app: typer.Typer) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the code page lacks
    _expand_home_in_paths(app)
    try:
        app(windows_expand_args=False)  # or `$`, `%`, `~` and `*` in a password would be replaced
    except (LanestepError, OSError) as error:
        sys.exit(f"lanestep: {plain_text(str(error))}")


def run_alone(command: Callable[..., None]) -> None:
    app = new_app()
    app.command()(command)
    run(app)


def _expand_home_in_paths(app: typer.Typer) -> None:
    """Windows shells leave `~` to the program, and only in a path does it mean the home folder."""

    def expanding(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def expanded(**arguments: object) -> None:
            paths = {key: it for key, it in arguments.items() if isinstance(it, Path)}
            # `Path.expanduser` would raise for a file whose name only begins with `~`.
            homes = {key: Path(os.path.expanduser(it)) for key, it in paths.items()}  # noqa: PTH111
            command(**arguments | homes)

        return expanded

    for entry in app.registered_commands:
        entry.callback = entry.callback and expanding(entry.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            _expand_home_in_paths(group.typer_instance)
