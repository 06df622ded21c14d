"""The `lanestep` command: only a table of which function each word runs.

A command's module is imported when it is named, so that none starts slower for the others.
"""

from typing import Annotated

import typer

from game.command_line import new_app, run
from game.version import LOGIC_VERSION, PROTOCOL_VERSION, VERSION

_BENCHMARKS = "logic balance render start waits net feel aim rejoin modes state relay capacity lab"

app = new_app(
    "A 5v5 MOBA for a LAN. With no command, it opens the main menu.",
    {
        "play": "tools.play",
        "join": "tools.play",
        "lab": "tools.lab.cli",
        "server": "server.cli",
        "netem": "tools.netem.cli",
        "simulate": "tools.simulate",
        "soak": "tools.simnet.soak",
        "replay": "tools.replay",
        "mod": "tools.mod",
        "bench": __name__,
    },
)
bench = new_app(
    "Measure the real code.", {name: f"tools.bench.{name}" for name in _BENCHMARKS.split()}
)


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        print(f"lanestep {VERSION} (protocol {PROTOCOL_VERSION}, logic {LOGIC_VERSION})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from game.ui.launch import open_menu
        from tools.lab.cli import lab_screen

        open_menu(lab_screen)


def main() -> None:
    run(app, "lanestep")
