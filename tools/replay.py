"""`lanestep replay`."""

import contextlib
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from game.command_line import new_app
from game.errors import LanestepError
from game.logic.state.diff import format_report
from game.match_time import clock_text
from game.protocol.limits import plain_text
from game.replay import resimulate
from game.replay.compare import compare
from game.replay.format import Replay, load_replay
from game.replay.store import ReplayInUse, ReplayStore
from game.version import TEAM_SIZE
from tools.output import AsJson, outcome_text, with_progress

File = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]

replay = new_app("Watch, check and compare recorded matches.")


@replay.command()
def watch(file: File, as_json: AsJson = False) -> None:
    """Open a replay in the viewer. With --json, first print what `info` would."""
    recorded = _load(file)
    _check_readable(recorded, file)
    if as_json:
        print(json.dumps(_facts(recorded, file)), flush=True)
    from game.ui.launch import open_replay

    with _naming(file):
        open_replay(recorded, file.expanduser())


@replay.command()
def info(file: File, as_json: AsJson = False) -> None:
    """Say who played, for how long, and what this version can do with the file."""
    recorded = _load(file)
    _check_readable(recorded, file)
    facts, about = _facts(recorded, file), recorded.about
    if as_json:
        print(json.dumps(facts))
        return
    seed = "" if about.view_only else f", seed {about.header.seed}"
    mode = plain_text(about.header.options.mode)
    print(f"Room {plain_text(about.room)!r}, {mode}, {facts['began']}{seed}")
    print(outcome_text(recorded.last_tick, _winner(recorded)))
    for seat, (player, hero) in enumerate(zip(about.header.seats, about.heroes, strict=True)):
        name = plain_text(player.name) or "(bot)"
        if hero:
            print(f"  seat {seat}  team {seat // TEAM_SIZE}  {plain_text(hero):<12}{name}")
    logic = "the same" if resimulate.same_logic(recorded) else "another, so it cannot be verified"
    print(f"Format {recorded.version}, logic version {about.header.logic_version} ({logic})")
    if about.view_only:
        whose = "a spectator's" if about.team is None else f"team {about.team}'s"
        print(f"It holds {whose} view under state sync, with no seed or log to verify it by.")
    if recorded.track and (recorded.summary or recorded.track_ticks > recorded.last_tick):
        print("It has its track of scenes, which any later version can play.")
    elif recorded.track:
        until = clock_text(recorded.track_ticks - 1)
        print(f"It has its track of scenes up to {until}, which any later version can play.")
    elif resimulate.same_logic(recorded):
        print("It has no track of scenes yet, so only the same logic version can play it.")
    else:
        print(f"It cannot be watched yet: {resimulate.how_to_finish(recorded)}.")


@replay.command()
def verify(file: File, as_json: AsJson = False) -> None:
    """Run the match again, and exit with 1 at a tick whose hash is not the recorded one."""
    recorded = _load(file)
    from game.replay.parallel_verify import verify_in_parallel

    with _naming(file):
        recorded.check_states()
        verification = verify_in_parallel(recorded)
    bad_tick = verification.first_bad_tick
    if as_json:
        result = verification._asdict() | {"hash": verification.hash.hex(), "cut": recorded.cut}
        print(json.dumps(result | {"ok": bad_tick is None}))
    elif bad_tick is None:
        outcome = outcome_text(verification.tick, verification.winner)
        print(f"Every recorded hash matches. {outcome}, state hash {verification.hash.hex()}")
    if bad_tick is not None:
        unseen = bad_tick - verification.last_good_tick > 1
        since = (
            f" (no hash was recorded since tick {verification.last_good_tick})" if unseen else ""
        )
        raise LanestepError(f"{file}: the first bad tick is {bad_tick}{since}")


@replay.command()
def diff(
    first: Annotated[Path, typer.Argument(metavar="A", show_default=False)],
    second: Annotated[Path, typer.Argument(metavar="B", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Name the first tick, unit and field where two recordings differ, and exit with 1."""
    both = _load(first), _load(second)
    for recorded, file in zip(both, (first, second), strict=True):
        with _naming(file):
            resimulate.rules_to_run(recorded, "comparing")
    last_tick, bad_tick, state_tick, found = compare(*both)
    if as_json:
        ticks = {"tick": last_tick, "first_bad_tick": bad_tick, "state_tick": state_tick}
        listed = [difference._asdict() for difference in found]
        print(json.dumps({"same": bad_tick is None, **ticks, "differences": listed}))
    elif bad_tick is None:
        print(f"They agree as far as both go, to tick {last_tick}.")
    else:
        print(format_report(bad_tick, "A", "B", found))
        if state_tick is None:
            print("No differing state was stored, so unit and field are unknown.")
        elif state_tick != bad_tick:
            print(f"These are the fields at tick {state_tick}, the next whose states were stored.")
    if bad_tick is not None:
        raise LanestepError(f"the recordings differ from tick {bad_tick}")


@replay.command()
def finish() -> None:
    """Give each replay in the home folder its track now, instead of in the background."""
    from game.replay import indexer

    store = ReplayStore()
    unfinished = [it for it in store.listings() if it.about and not it.summary]
    failed = 0
    for listing in with_progress(unfinished, "Making tracks"):
        path = listing.path
        try:
            if listing.awaits_track:
                indexer.finish(store, path)
                print(f"Finished {path}")
            elif not (recorded := load_replay(path)).track:
                _say_skipped(f"{path}: {resimulate.how_to_finish(recorded)}")
        except LanestepError as error:
            _say_skipped(str(error))
            failed += not isinstance(error, ReplayInUse)
    if failed:
        raise LanestepError(f"could not finish {failed} of the replays, and left those unchanged")


def _say_skipped(cause: str) -> None:
    print(f"Skipped: {plain_text(cause)}", file=sys.stderr)


def _load(file: Path) -> Replay:
    recorded = load_replay(file.expanduser())
    if recorded.cut:
        until = f"{clock_text(recorded.last_tick)} (tick {recorded.last_tick})"
        print(f"{plain_text(str(file))} is cut short: it plays up to {until}", file=sys.stderr)
    return recorded


def _check_readable(recorded: Replay, file: Path) -> None:
    """Of the track, only the first chunk: loading checks every checksum, and `verify` the rest."""
    from game.replay.track import OpenChunk

    with _naming(file):
        recorded.check_states()
        for chunk in recorded.track[:1]:
            OpenChunk(chunk)


@contextlib.contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except LanestepError as error:
        raise LanestepError(f"{file}: {error}") from None


def _facts(recorded: Replay, file: Path) -> dict[str, object]:
    about, header, end = recorded.about, recorded.about.header, recorded.end
    seats = zip(header.seats, about.heroes, strict=True)
    return {
        "format": recorded.version,
        "bytes": file.expanduser().stat().st_size,
        "began": time.strftime("%Y-%m-%d %H:%M", time.localtime(about.began_at)),
        "room": about.room,
        "seed": None if about.view_only else header.seed,
        "view_only": about.view_only,
        "lag_compensation_ms": header.lag_compensation_ms,
        "mode": header.options.mode,
        "seat": about.seat,
        "seats": [{"name": seat.name, "hero": hero} for seat, hero in seats],
        "tick": recorded.last_tick,
        "hash": end.hash.hex() if end and end.tick == recorded.last_tick else None,
        "winner": _winner(recorded),
        "cut": recorded.cut,
        "track": bool(recorded.track),
        "logic_version": header.logic_version,
        "same_logic": resimulate.same_logic(recorded),
    }


def _winner(recorded: Replay) -> int | None:
    ending = recorded.summary or recorded.end
    return ending.winner if ending else None
