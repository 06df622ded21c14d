"""The `lanestep` command: only a table of which function each word runs."""

import typer

from game.command_line import new_app, run
from server.cli import server
from tools.bench.aim import aim
from tools.bench.balance import balance
from tools.bench.feel import feel
from tools.bench.lab import lab as bench_lab
from tools.bench.logic import logic
from tools.bench.modes import modes
from tools.bench.net import net
from tools.bench.rejoin import rejoin
from tools.bench.relay import relay
from tools.bench.render import render
from tools.bench.start import start
from tools.bench.state import state
from tools.bench.waits import waits
from tools.lab.cli import lab, lab_screen
from tools.netem.cli import netem
from tools.play import join, play
from tools.replay import replay
from tools.simnet.soak import soak
from tools.simulate import simulate

app = new_app("A 5v5 MOBA for a LAN. With no command, it opens the main menu.")
for command in (play, join, lab, server, netem, simulate, soak):
    app.command()(command)

app.add_typer(replay, name="replay", no_args_is_help=True)

bench = new_app("Measure the real code.")
app.add_typer(bench, name="bench", no_args_is_help=True)
for benchmark in (logic, balance, render, start, net, feel, aim, rejoin, modes, state, relay):
    bench.command()(benchmark)
bench.command()(bench_lab)
bench.command()(waits)


@app.callback(invoke_without_command=True)
def menu(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        from game.ui.launch import open_menu

        open_menu(lab_screen)


def main() -> None:
    run(app)
