"""`lanestep simulate`: bots play a match, with no window and no network."""

import inspect
import json
import time
import zlib
from pathlib import Path
from typing import Annotated

import typer

from game.errors import LanestepError
from game.logic.bots.autopilot import Autopilot
from game.logic.model.commands import encode
from game.logic.rules import Rules, load_rules
from game.logic.setup import SeatSetup
from game.logic.state.snapshot import take_snapshot, world_hash
from game.logic.state.world import World
from game.logic.tick import step
from game.match_setup import first_world, heroes_by_seat
from game.protocol.log import Header, SeatHeader, pack_frame
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.replay import format as stored
from game.replay.format import tick_hash
from game.version import CLASSIC, LOGIC_VERSION, SEATS, TEAM_SIZE, TICK_RATE
from tools.mode_options import Mode, TeamSize, match_options
from tools.output import AsJson, LagCompensation, outcome_text

BOT_SEATS = (SeatSetup(),) * SEATS
MAX_TICKS = 60 * 60 * TICK_RATE  # changed rules may make a match that nobody can win


def _header(
    rules: Rules, seed: int, lag_compensation_ms: int, options: MatchOptions, players: bool = False
) -> Header:
    people = options.open_seats() if players else []
    seats = tuple(SeatHeader(f"Player {n + 1}" if n in people else "", "") for n in range(SEATS))
    versions = LOGIC_VERSION, rules.digest
    return Header(b"", seed, seats, "normal", *versions, "optimistic", lag_compensation_ms, options)


def play_match(
    rules: Rules,
    seed: int,
    ticks: int | None = None,
    lag_compensation_ms: int = 0,
    options: MatchOptions = DEFAULT_OPTIONS,
) -> World:
    """Until a team wins, or until that tick if it comes first."""
    world = first_world(_header(rules, seed, lag_compensation_ms, options), rules)
    while world.winner is None and world.tick < (MAX_TICKS if ticks is None else ticks):
        step(world, ())
    return world


def record_match(
    rules: Rules,
    seed: int,
    ticks: int | None = None,
    lag_compensation_ms: int = 0,
    players: bool = False,
    options: MatchOptions = DEFAULT_OPTIONS,
) -> tuple[World, stored.Replay]:
    """The same match, with its replay, which has no track yet.

    With `players` the bots act from outside the logic, so the log holds every seat's commands.
    """
    header = _header(rules, seed, lag_compensation_ms, options, players)
    world = first_world(header, rules)
    pilots = {seat: Autopilot(seat, seed) for seat in options.open_seats() if players}
    log, tick_hashes, states = bytearray(), {}, {}
    while world.winner is None and world.tick < (MAX_TICKS if ticks is None else ticks):
        frame = tuple(
            (seat, encode(command, world.tick))
            for seat, pilot in pilots.items()
            for command in pilot.commands(world)
        )
        log += pack_frame(frame)
        step(world, frame)
        snapshot = take_snapshot(world)
        tick_hashes[world.tick] = tick_hash(snapshot)
        if world.tick % stored.STATE_TICKS == 0:
            states[world.tick] = zlib.compress(snapshot)
    heroes = heroes_by_seat({hero.seat: hero.key for hero in world.heroes})
    about = stored.ReplayHeader(header, heroes, "simulated", None, int(time.time()))
    end = stored.End(world.tick, world_hash(world), world.winner)
    return world, stored.Replay(
        about, rules.packed, bytes(log), tick_hashes, states, end=end, last_tick=world.tick
    )


def _play_into(
    path: Path,
    rules: Rules,
    seed: int,
    ticks: int | None,
    lag_compensation_ms: int,
    options: MatchOptions,
) -> World:
    from game.replay.indexer import with_track

    if seed >= 2**32 or (ticks or 0) > stored.MAX_TICKS:
        raise LanestepError(f"a replay holds a seed below 2**32 and {stored.MAX_TICKS} ticks")
    if path.is_dir() or not path.parent.is_dir():
        raise LanestepError(f"cannot record to {path}: name a file in a folder")
    world, replay = record_match(rules, seed, ticks, lag_compensation_ms, options=options)
    try:
        stored.save_replay(path, with_track(replay))
    except OSError as error:
        raise LanestepError(f"cannot record to {path}: {error.strerror}") from None
    return world


def simulate(
    seed: Annotated[int, typer.Option(min=0, help="Decides the line-up and every roll.")] = 1,
    ticks: Annotated[int | None, typer.Option(min=0, help="Stop after this tick.")] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Play with this mod.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay.")] = None,
    lag_compensation: LagCompensation = 0,
    mode: Mode = CLASSIC,
    team_size: TeamSize = TEAM_SIZE,
    as_json: AsJson = False,
) -> None:
    """Let bots play a match, with no window and no network."""
    ruleset = load_rules(rules and rules.expanduser())
    options = match_options(ruleset, mode, team_size)
    if record:
        world = _play_into(record.expanduser(), ruleset, seed, ticks, lag_compensation, options)
    else:
        world = play_match(ruleset, seed, ticks, lag_compensation, options)
    final_hash = world_hash(world).hex()
    if as_json:
        result = {"tick": world.tick, "hash": final_hash, "winner": world.winner, "seed": seed}
        heroes = [hero.key for hero in world.heroes]
        scores = {"heroes": heroes, "kills": [hero.kills for hero in world.heroes]}
        print(json.dumps(result | scores | {"compiled": inspect.isbuiltin(step)}))
        return
    print(f"{'team':<6}{'hero':<12}{'level':>6}{'K/D/A':>10}{'last hits':>11}{'gold':>7}")
    for hero in world.heroes:
        score = f"{hero.kills}/{hero.deaths}/{hero.assists}"
        print(
            f"{hero.team:<6}{hero.key:<12}{hero.level:>6}{score:>10}"
            f"{hero.last_hits:>11}{hero.gold_earned:>7}"
        )
    print(f"{outcome_text(world.tick, world.winner)}, state hash {final_hash}")
