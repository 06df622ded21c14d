"""What a bundle's executable runs.

There it is also `sys.executable`, so it must do what child processes ask of Python: `-m MODULE`,
and the arguments of `multiprocessing`.
"""

import contextlib
import multiprocessing
import os
import runpy
import sys
from pathlib import Path


def main() -> None:
    _open_missing_streams()
    multiprocessing.freeze_support()
    match sys.argv[1:]:
        case ["-m", module, *arguments] if module.partition(".")[0] in ("game", "server", "tools"):
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case arguments:
            _run_command(double_clicked=not arguments and not sys.stderr.isatty())


def _open_missing_streams() -> None:
    """A Windows program without a console has None for each stream that it was not given."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def _run_command(double_clicked: bool) -> None:
    try:
        runpy.run_module("tools", run_name="__main__")
    except SystemExit as ending:
        if double_clicked and isinstance(ending.code, str):
            _show_error(ending.code)
        raise


def _show_error(message: str) -> None:
    import pygame

    with contextlib.suppress(pygame.error):  # there is no display
        pygame.display.message_box("Lanestep", message, "error")


if __name__ == "__main__":
    main()
