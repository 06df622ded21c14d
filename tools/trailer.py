"""`python -m tools.trailer`: films a team fight of a bot match, or the lab, for the README."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pygame
import typer
from PIL import Image

from game.command_line import run_alone
from game.errors import LanestepError
from game.logic.rules import load_rules
from game.presentation.mirror import Perspective
from game.render.backends.surface import SurfacePainter
from game.render.draw_list import DrawList
from game.ui.match.renderer import MatchRenderer
from game.version import TEAM_SIZE, TICK_RATE
from tools.lab.lessons import LESSONS
from tools.lab.window.offscreen import stepped_lab
from tools.scenarios.bot_fights import find_fights

_FRAMES_PER_S = 20  # a GIF counts time in hundredths of a second, and this divides them evenly
_OVERSAMPLING = 2
_PALETTE_FRAMES = 8
_ZOOM_NOTCHES = 4
_UNNOTICED_LEVELS = 7
_WARM_UP_S = 1  # not filmed, so that effects are under way in the first frame
_LAB_STEP_S = 7.0  # of each step of the lesson, which is not filmed


def trailer(
    lab: Annotated[bool, typer.Option("--lab", help="Film the lab instead of a fight.")] = False,
    output: Annotated[Path | None, typer.Option(help="The GIF; by default in docs/img.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the match.")] = 73,
    fight: Annotated[int, typer.Option(min=1, help="Of its fights, from the largest.")] = 2,
    minutes: Annotated[int, typer.Option(min=1, max=60, help="Of the match to search.")] = 20,
    seconds: Annotated[float, typer.Option(min=0.1, max=20)] = 5,
    height: Annotated[
        int | None,
        typer.Option(min=180, max=1080, help="Of the 16:9 picture: 495, or 720 for the lab."),
    ] = None,
) -> None:
    """Film a team fight, or the lab, as an animated GIF."""
    output = output or Path("docs/img/lab.gif" if lab else "docs/img/fight.gif")
    height = height or (720 if lab else 495)
    size = height * 16 // 9, height
    filmed = _film_lab(seconds, size) if lab else _film(seed, fight, minutes, seconds, size)
    frames = list(_steadied(filmed))
    # With one palette, no dithering and a still camera, a frame stores only the pixels that moved.
    samples = frames[:: max(1, len(frames) // _PALETTE_FRAMES)]
    strip = Image.new("RGB", (frames[0].width, height * len(samples)))
    for index, frame in enumerate(samples):
        strip.paste(frame, (0, index * height))
    colours = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=20_000)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    output.parent.mkdir(parents=True, exist_ok=True)
    first.save(
        output, "GIF", save_all=True, append_images=rest, duration=1000 // _FRAMES_PER_S, loop=0
    )
    print(f"{output}: {len(frames)} frames, {output.stat().st_size / 1e6:.1f} MB")


def _film(
    seed: int, number: int, minutes: int, seconds: float, size: tuple[int, int]
) -> list[Image.Image]:
    pygame.font.init()
    surface = pygame.Surface((size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING), depth=32)
    painter, rules = SurfacePainter(), load_rules()
    fights = find_fights(rules, seed, minutes * 60 * TICK_RATE)
    if number > len(fights):
        raise LanestepError(f"match {seed} has {len(fights)} fights in its first {minutes} minutes")
    fight, renderer = fights[number - 1], MatchRenderer(rules, surface.size)
    *_, end = fight.views(rules, 0, _WARM_UP_S + seconds + 1, 1)
    fallen = [hero.seat for hero in end.heroes if hero.respawn_tick]  # death greys the picture
    losses = Counter(seat // TEAM_SIZE for seat in fallen)
    seat = min(fight.seats, key=lambda it: (it in fallen, losses[it // TEAM_SIZE]))
    renderer.battlefield.screen_shake = False  # it changes every pixel, which fills the file
    renderer.camera.zoom_by(_ZOOM_NOTCHES)
    renderer.camera.look_at(*Perspective.of(seat).point(fight.middle))
    frames = []
    for view in fight.views(rules, seat, _WARM_UP_S + seconds, _FRAMES_PER_S):
        renderer.update(view)
        renderer.draw(items := DrawList(surface.size), view)
        painter.paint(items, surface)
        frames.append(_image(surface).reduce(_OVERSAMPLING))
    return frames[_WARM_UP_S * _FRAMES_PER_S :]


def _film_lab(seconds: float, size: tuple[int, int]) -> list[Image.Image]:
    """The lesson on repeats, slowed down once both its steps have their readings."""
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    frames = []
    with stepped_lab(size) as lab:
        course = lab.screen.course
        course.open_lesson([lesson.key for lesson in LESSONS].index("repeats"))
        for step in range(len(course.lesson.steps)):
            course.open_step(step)
            for _ in range(round(_LAB_STEP_S * 60)):
                lab.frame(1 / 60, drawn=False)
        course.change(replace(course.session.settings, speed=1 / 4))
        for _ in range(round(seconds * _FRAMES_PER_S)):
            lab.frame(1 / _FRAMES_PER_S)
            frames.append(_image(lab.app.display.backend.read()).resize(size))
    return frames


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def _steadied(frames: list[Image.Image]) -> Iterator[Image.Image]:
    """Keeps a pixel as it was until it has changed visibly. Drifting fog would fill the file."""
    shown = np.array(frames[0], np.int16)
    for frame in frames:
        pixels = np.array(frame, np.int16)
        changed = abs(pixels - shown).max(axis=2) > _UNNOTICED_LEVELS
        shown[changed] = pixels[changed]
        yield Image.fromarray(shown.astype(np.uint8))


if __name__ == "__main__":
    run_alone(trailer)
