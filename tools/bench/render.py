"""`lanestep bench render`: the time of the frame that a player gets, in a fight or a match."""

import itertools
import json
import os
from enum import StrEnum
from typing import Annotated, Any

import typer

from game.client.link_model import PROFILES
from game.presentation.prediction.modes import PredictMode
from game.version import CLASSIC, TEAM_SIZE
from tools.bench.support.memory import peak_memory_mb
from tools.output import AsJson

_FIGHT_S = 10  # later, too many have fallen to call it a fight of ten


class BackendChoice(StrEnum):
    TEXTURE = "texture"
    SURFACE = "surface"


def render(
    fights: Annotated[int, typer.Option(min=1, help="Fights to play, each with its own seed.")] = 4,
    matches: Annotated[
        int | None, typer.Option(min=1, help="Play whole matches against bots instead of fights.")
    ] = None,
    mode: Annotated[str, typer.Option(help="Of whole matches: classic or brawl.")] = CLASSIC,
    seconds: Annotated[
        float | None,
        typer.Option(
            min=0.1, help=f"Of each fight ({_FIGHT_S} by default), or at most of a match."
        ),
    ] = None,
    height: Annotated[int, typer.Option(min=360, max=4320, help="Of the 16:9 picture.")] = 1080,
    fps: Annotated[int, typer.Option(min=5, max=360, help="Frames to a second of play.")] = 60,
    backend: Annotated[
        BackendChoice | None,
        typer.Option(case_sensitive=False, help="By default, the one that the game would choose."),
    ] = None,
    predict: Annotated[
        PredictMode | None, typer.Option(case_sensitive=False, help="By default presentation.")
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(
            help=f"One of {', '.join(PROFILES)}. By default lan, or mobile with --predict."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time the real match screen's frames: input, client, logic, picture, HUD and sound."""
    link = ("mobile" if predict else "lan") if profile is None else profile.strip().lower()
    if link not in PROFILES:
        raise typer.BadParameter(f"choose from {', '.join(PROFILES)}", param_hint="--profile")
    os.environ.update(SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    size, predict = (height * 16 // 9, height), predict or PredictMode.PRESENTATION
    result = _measure(fights, matches, mode, seconds, fps, size, backend, link, predict)
    if as_json:
        print(json.dumps(result))
        return
    print(
        f"{result['frames']} frames at {result['size']} with {result['backend']}s "
        f"on {result['video_driver']}, after {result['load_s']} s of loading"
    )
    for label, key in (("whole frame", "frame_ms"), ("CPU before present", "cpu_ms")):
        print(f"{label:>18}: " + ", ".join(f"{name} {ms} ms" for name, ms in result[key].items()))
    if "wrong_guess_percent" in result:
        print(f"wrong predictions: {result['wrong_guess_percent']}% of ticks")
    print("images rasterised: {loading} loading, {playing} playing".format(**result["rasterised"]))
    print(f"longest garbage collection: {result['gc_pause_ms']} ms")
    if result["peak_memory_mb"]:
        print(f"peak memory after each: {', '.join(map(str, result['peak_memory_each_mb']))} MB")


def _measure(
    fights: int,
    matches: int | None,
    mode: str,
    seconds: float | None,
    fps: int,
    size: tuple[int, int],
    backend: BackendChoice | None,
    link: str,
    predict: PredictMode,
) -> dict[str, Any]:
    """The relay and the other players are in this process, but run between the timed frames."""
    import pygame

    from game.logic.rules import load_rules
    from tools.bench.support.frame_timer import FrameTimer, bench_app, spread_ms
    from tools.mode_options import match_options
    from tools.scenarios.window_player import WindowFight, WindowMatch

    rules, timer = load_rules(), FrameTimer()
    options = match_options(rules, mode, TEAM_SIZE)
    seconds = seconds or (None if matches else _FIGHT_S)
    loads_s, peaks_mb, right, wrong = [], [], 0, 0
    with bench_app(size, backend.value if backend else None) as app:
        for seed in range(1, (matches or fights) + 1):
            setting = app, rules, seed, link, predict
            scenario = WindowMatch(*setting, options) if matches else WindowFight(*setting)
            loads_s.append(timer.load(scenario.player))
            most = max(2, round(seconds * fps)) if seconds else None
            timer.run(app, itertools.islice(scenario.frames(1 / fps), most))
            peaks_mb.append(peak_memory_mb())
            if isinstance(scenario, WindowFight):
                right += scenario.viewer.predictions[True]
                wrong += scenario.viewer.predictions[False]
            del scenario  # so that the next one does not count it as its memory
        drawn = {
            "size": "{}x{}".format(*app.size),
            "backend": app.display.backend.name,
            "video_driver": pygame.display.get_driver(),
        }
    return {
        **drawn,
        "frames": len(timer.walls_s),
        "frame_ms": spread_ms(timer.walls_s),
        "cpu_ms": spread_ms(timer.cpus_s),
        "gc_pause_ms": round(timer.longest_collection_s * 1000, 2),
        "rasterised": dict(timer.rasterised),
        "load_s": round(loads_s[0], 2),
        "peak_memory_mb": peaks_mb[-1],
        "peak_memory_each_mb": peaks_mb,
    } | ({"wrong_guess_percent": round(100 * wrong / (right + wrong))} if right + wrong else {})
