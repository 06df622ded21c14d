"""`lanestep play` and `lanestep join`."""

import contextlib
import json
from pathlib import Path
from typing import Annotated

import typer

from game.client.client import Client, Phase
from game.client.io.headless import play_headless
from game.client.io.udp_client import connect
from game.client.join_request import JoinRequest, check_picks
from game.client.report import ClientReport
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.presentation.prediction.modes import PredictMode
from game.protocol.limits import DEFAULT_ROOM, SyncScheme
from game.version import CLASSIC, SEATS, TEAM_SIZE
from tools.lab.cli import lab_screen
from tools.mode_options import AnyMode, Mode, RandomHeroes, TeamSize, match_options
from tools.output import LagCompensation

Hero = Annotated[str, typer.Option(metavar="KEY", help="Such as wren. By default a random one.")]
Spell = Annotated[str, typer.Option(metavar="KEY", help="Such as smite. By default heal.")]
Seed = Annotated[int | None, typer.Option(help="The match's seed, if you open the room.")]
Prediction = Annotated[
    PredictMode, typer.Option(case_sensitive=False, help="How your hero hides the round trip.")
]
Buffer = Annotated[
    float | None,
    typer.Option(
        min=0, max=30, metavar="TICKS", help="A fixed playout delay. By default it adapts."
    ),
]
Scheme = Annotated[
    SyncScheme | None,
    typer.Option(case_sensitive=False, help="The sync scheme, if you open the room."),
]
RulesFolder = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Play with this mod.")]


def play(
    hero: Hero = "",
    spell: Spell = "",
    seed: Seed = None,
    sync: Scheme = None,
    lag_compensation: LagCompensation = 0,
    predict: Prediction = PredictMode.PRESENTATION,
    buffer: Buffer = None,
    rules: RulesFolder = None,
    mode: AnyMode = CLASSIC,
    team_size: TeamSize = TEAM_SIZE,
    random_heroes: RandomHeroes = False,
) -> None:
    """Go at once into a match with bots, Practice or the tutorial."""
    hero, spell = hero.strip().lower(), spell.strip().lower()
    ruleset = load_rules(rules)
    check_picks(hero, spell, ruleset)
    options = match_options(ruleset, mode, team_size, random_heroes, alone=True)
    from game.ui.launch import open_play

    open_play(
        hero, seed, predict, buffer, rules, sync, lag_compensation, lab_screen, options, spell
    )


def join(
    address: Annotated[str, typer.Argument(metavar="HOST[:PORT]", help="The relay's address.")],
    name: Annotated[str, typer.Option(help="What the others call you.")] = "Player",
    room: Annotated[str, typer.Option(help="The first to name it opens it.")] = DEFAULT_ROOM,
    hero: Hero = "",
    spell: Spell = "",
    password: Annotated[str, typer.Option(help="The password of a locked room.")] = "",
    create: Annotated[
        bool, typer.Option("--create", help="Open the room and lock it with --password.")
    ] = False,
    spectate: Annotated[bool, typer.Option("--spectate", help="Watch, without a seat.")] = False,
    players: Annotated[
        int, typer.Option(min=0, max=SEATS, help="Start once this many people are seated.")
    ] = 0,
    seed: Seed = None,
    sync: Scheme = None,
    lag_compensation: LagCompensation = 0,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window.")] = False,
    autoplay: Annotated[
        bool, typer.Option("--autoplay", help="Let a bot give your commands.")
    ] = False,
    predict: Prediction = PredictMode.PRESENTATION,
    buffer: Buffer = None,
    ticks: Annotated[int | None, typer.Option(min=0, help="Leave after running this tick.")] = None,
    report_file: Annotated[
        Path | None,
        typer.Option(
            "--report",
            metavar="FILE",
            help="On leaving, write the tick, hash, latency and traffic as JSON.",
        ),
    ] = None,
    rules: RulesFolder = None,
    mode: Mode = CLASSIC,
    team_size: TeamSize = TEAM_SIZE,
    random_heroes: RandomHeroes = False,
    accept_mod: Annotated[
        bool, typer.Option("--accept-mod", help="Receive the room's mod without asking.")
    ] = False,
) -> None:
    """Join a room on a relay. After a crash, the same command returns to the same seat."""
    if report_file and (report_file.is_dir() or not report_file.parent.is_dir()):
        raise LanestepError(f"cannot write the report to {report_file}: name a file in a folder")
    ruleset = load_rules(rules)
    request = JoinRequest(
        name,
        room,
        hero,
        password,
        spectate,
        players,
        seed,
        sync=sync,
        lag_compensation_ms=lag_compensation,
        create=create,
        spell=spell,
        accept_mod=accept_mod,
        options=match_options(ruleset, mode, team_size, random_heroes),
    )
    udp_client = connect(address, request, ruleset)
    client = udp_client.client
    client.autoplay, client.last_tick = autoplay, ticks
    if accept_mod:
        _check_picks_in_room(client, request)
    report, failure = ClientReport(client), ""
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if headless:
                play_headless(udp_client, get_ready=players == 0)
            else:
                from game.ui.launch import open_joined

                open_joined(udp_client, predict, buffer, ticks)
        if client.phase is Phase.FAILED and not client.finished:
            failure = client.failure
    finally:
        udp_client.close()
    if report_file:
        report_file.write_text(json.dumps(report.summary(), indent=2) + "\n", encoding="utf-8")
    if failure:
        raise LanestepError(failure)


def _check_picks_in_room(client: Client, request: JoinRequest) -> None:
    """Which heroes and spells there are is known only once the room's mod has come."""

    def check() -> None:
        if client.room and not client.mods.missing:
            client.after_pump = [it for it in client.after_pump if it is not check]
            try:
                check_picks(request.hero, request.spell, client.rules)
            except LanestepError as error:
                client.connection.failure = str(error)

    client.after_pump.append(check)
