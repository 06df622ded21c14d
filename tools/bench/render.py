"""`lanestep bench render`: the time to make a frame of a ten-hero fight, in software."""

import gc
import json
import os
import statistics
import time
from typing import Annotated, Any

import typer

from game.client.link_model import PROFILES
from game.presentation.prediction.modes import PredictMode
from tools.bench.support.memory import peak_memory_mb
from tools.output import AsJson

_FRAMES_PER_S = 60
_FIGHT_S = 10  # later, too many have fallen to call it a fight of ten


def render(
    fights: Annotated[int, typer.Option(min=1, help="Fights to play, each with its own seed.")] = 3,
    seconds: Annotated[float, typer.Option(min=0.1, help="Of each fight.")] = _FIGHT_S,
    height: Annotated[int, typer.Option(min=360, max=4320, help="Of the 16:9 picture.")] = 1080,
    predict: Annotated[
        PredictMode | None,
        typer.Option(case_sensitive=False, help="Play through the real client, in this mode."),
    ] = None,
    profile: Annotated[
        str | None, typer.Option(help=f"Play through the real client, on: {', '.join(PROFILES)}.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time the frames of a ten-hero fight: logic, interpolation, fog, effects, HUD and sound."""
    online = None
    if predict or profile is not None:
        online = (profile or "mobile").strip().lower(), predict or PredictMode.PRESENTATION
        if online[0] not in PROFILES:
            raise typer.BadParameter(f"choose from {', '.join(PROFILES)}", param_hint="--profile")
    os.environ.update(
        SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1"
    )
    result = _measure(fights, seconds, (height * 16 // 9, height), online)
    if as_json:
        print(json.dumps(result))
        return
    print(f"{result['frames']} frames at {result['size']}, after {result['load_s']} s of loading")
    for label, key in (("frame", "frame_ms"), ("of which CPU", "cpu_ms")):
        print(f"{label:>14}: " + ", ".join(f"{name} {ms} ms" for name, ms in result[key].items()))
    if "wrong_guess_percent" in result:
        print(f"wrong predictions: {result['wrong_guess_percent']}% of ticks")
    print(f"longest garbage collection: {result['gc_pause_ms']} ms")
    if result["peak_memory_mb"]:
        print(f"peak memory: {result['peak_memory_mb']} MB")


def _measure(
    fights: int, seconds: float, size: tuple[int, int], online: tuple[str, PredictMode] | None
) -> dict[str, Any]:
    """Online, a frame includes the virtual relay's and the other nine links' work as well."""
    from game.audio.soundscape import Soundscape
    from game.logic.rules import load_rules
    from game.render.draw_list import DrawList
    from game.ui.app import short_collections
    from game.ui.match.preload import match_images
    from game.ui.match.renderer import MatchRenderer
    from game.ui.window import Display
    from tools.scenarios.fight import OWN_SEAT, Fight
    from tools.scenarios.online_fight import OnlineFight

    window = Display(size)
    rules, sounds = load_rules(), Soundscape()
    first_view = next(Fight(rules, 0).views(1, 1))
    began_s = time.perf_counter()
    renderer = MatchRenderer(rules, size)
    for _ in match_images(renderer, first_view):
        pass
    load_s = time.perf_counter() - began_s

    walls_s, cpus_s, collections = [], [], _Collections()
    right = wrong = 0
    for seed in range(1, fights + 1):
        fight = OnlineFight(rules, seed, *online) if online else Fight(rules, seed)
        views = fight.views(seconds, _FRAMES_PER_S)
        with short_collections(), collections:
            wall_s, cpu_s = time.perf_counter(), time.thread_time()
            for view in views:
                own = view.heroes[OWN_SEAT].unit
                renderer.camera.look_at(*next((u.x, u.y) for u in view.units if u.id == own))
                renderer.update(view)
                renderer.draw(frame := DrawList(size), view)
                window.draw(frame)
                sounds.play(view, (renderer.camera.x, renderer.camera.y))
                walls_s.append(time.perf_counter() - wall_s)
                cpus_s.append(time.thread_time() - cpu_s)
                wall_s, cpu_s = time.perf_counter(), time.thread_time()
        if isinstance(fight, OnlineFight):
            right += fight.viewer.predictions[True]
            wrong += fight.viewer.predictions[False]
    sounds.close()
    window.close()
    return {
        "size": f"{size[0]}x{size[1]}",
        "frames": len(walls_s),
        "frame_ms": _spread_ms(walls_s),
        "cpu_ms": _spread_ms(cpus_s),
        "gc_pause_ms": round(collections.longest_s * 1000, 2),
        "load_s": round(load_s, 2),
        "peak_memory_mb": peak_memory_mb(),
    } | ({"wrong_guess_percent": round(100 * wrong / (right + wrong))} if right + wrong else {})


class _Collections:
    """Times the garbage collector while it is entered."""

    longest_s = _began_s = 0.0

    def __enter__(self) -> None:
        gc.callbacks.append(self._note)

    def __exit__(self, *_: object) -> None:
        gc.callbacks.remove(self._note)

    def _note(self, phase: str, _: dict[str, int]) -> None:
        if phase == "start":
            self._began_s = time.perf_counter()
        else:
            self.longest_s = max(self.longest_s, time.perf_counter() - self._began_s)


def _spread_ms(times_s: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times_s, n=100, method="inclusive")
    spread = {"p50": cuts[49], "p99": cuts[98], "max": max(times_s)}
    return {name: round(seconds * 1000, 2) for name, seconds in spread.items()}
