"""How every command ends: 0 when done, 1 with a one-line cause, 2 for wrong usage."""

import functools
import importlib
import io
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from game.errors import LanestepError
from game.protocol.limits import plain_text


def new_app(summary: str | None = None, modules: Mapping[str, str] | None = None) -> typer.Typer:
    """`modules` says by a command's name where the function or the app of that name is."""
    app = typer.Typer(
        help=summary,
        cls=_lazy_group(modules) if modules else None,
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Rich's help gives each flag a type, as if it took a value
    )
    if modules:
        app.callback()(lambda: None)  # Typer makes no group of an app that is empty
    return app


def _lazy_group(modules: Mapping[str, str]) -> type[TyperGroup]:
    class LazyGroup(TyperGroup):
        """Imports a command's module only when the command is run or listed."""

        def list_commands(self, ctx: object) -> list[str]:
            return list(modules)

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            # A mistyped name loads them all, for Typer to suggest from.
            for name in [cmd_name] if cmd_name in modules else modules:
                self.commands[name] = _load_command(modules[name], name)
            return super().get_command(ctx, cmd_name)

    return LazyGroup


def _load_command(module: str, name: str) -> Any:
    found, holder = getattr(importlib.import_module(module), name), new_app()
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name, no_args_is_help=True)
    else:
        holder.command(name)(found)
    _expand_home_in_paths(holder)
    command = get_group(holder).commands[name]
    for it in (command, *getattr(command, "commands", {}).values()):
        it.short_help = (it.help or "").partition("\n\n")[0]  # or a list would cut it to one line
    return command


def run(app: typer.Typer, name: str | None = None) -> None:
    """The help calls the program `name`, or else by how it was started."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the code page lacks
    _expand_home_in_paths(app)
    try:
        # With expansion, `$`, `%`, `~` and `*` in a password would be replaced.
        app(prog_name=name, windows_expand_args=False)
    except (LanestepError, OSError) as error:
        sys.exit(f"lanestep: {plain_text(str(error))}")


def run_alone(command: Callable[..., None], name: str | None = None) -> None:
    app = new_app()
    app.command()(command)
    run(app, name)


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
