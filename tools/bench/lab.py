"""`lanestep bench lab`: the time to make a frame of the lab, over every step of every lesson."""

import json
import os
import time
from typing import Annotated, Any

import typer

from game.client.report import spread
from tools.output import AsJson

_FRAME_S = 1 / 60


def lab(
    seconds: Annotated[float, typer.Option(min=0.05, max=60, help="Of each step.")] = 4,
    height: Annotated[int, typer.Option(min=540, max=2160, help="Of the 16:9 window.")] = 720,
    window: Annotated[
        bool, typer.Option("--window", help="Draw in a real window, and on its GPU if it has one.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Time the lab's frames: relay, two clients, three battlefields, datagrams and controls."""
    os.environ.update(SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
    if not window:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    result = _measure(seconds, (height * 16 // 9, height))
    if as_json:
        print(json.dumps(result))
        return
    print(f"{result['frames']} frames at {result['size']}, on {result['backend']}s")
    for label, key in (("frame", "frame_ms"), ("CPU before present", "cpu_ms")):
        print(f"{label:>18}: " + ", ".join(f"{name} {ms} ms" for name, ms in result[key].items()))
    print(f"over 1/60 s: {result['late_percent']}% of frames")
    print(f"slowest lesson: {max(result['lessons_p50_ms'], key=result['lessons_p50_ms'].get)}")
    print(f"starting a new match, at a click: up to {result['new_match_ms']} ms")


def _measure(seconds: float, size: tuple[int, int]) -> dict[str, Any]:
    from game.ui.app import short_collections
    from tools.lab.lessons import LESSONS
    from tools.lab.window.offscreen import stepped_lab

    walls_s: dict[str, list[float]] = {lesson.key: [] for lesson in LESSONS}
    cpus_s, clicks_s = [], []
    with stepped_lab(size) as shown, short_collections():
        course, display = shown.screen.course, shown.app.display
        for _ in range(sum(len(lesson.steps) for lesson in LESSONS)):
            for _ in range(round(seconds / _FRAME_S)):
                wall_s, cpu_s = time.perf_counter(), time.thread_time()
                shown.frame(_FRAME_S)
                cpus_s.append(time.thread_time() - cpu_s)
                display.present()
                walls_s[course.lesson.key].append(time.perf_counter() - wall_s)
            wall_s = time.perf_counter()
            course.move(1)
            clicks_s.append(time.perf_counter() - wall_s)
        backend = display.backend.name
    frames_s = [frame_s for lesson in walls_s.values() for frame_s in lesson]
    return {
        "size": f"{size[0]}x{size[1]}",
        "backend": backend,
        "frames": len(frames_s),
        "frame_ms": spread(frames_s, 1000) | {"max": round(1000 * max(frames_s), 1)},
        "cpu_ms": spread(cpus_s, 1000) | {"max": round(1000 * max(cpus_s), 1)},
        "late_percent": round(100 * sum(it > _FRAME_S for it in frames_s) / len(frames_s), 2),
        "lessons_p50_ms": {key: spread(times, 1000)["p50"] for key, times in walls_s.items()},
        "new_match_ms": round(1000 * max(clicks_s)),
    }
