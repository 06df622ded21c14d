"""The valley at dusk behind every menu: azure's side on the left, ember's on the right."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame

from game.render import palette, raster
from game.render.palette import Colour
from game.render.rig import Box
from game.ui.canvas import HEIGHT, WIDTH, MenuCanvas, clear_canvas_caches

_HORIZON = 470
_HAZE: Colour = (92, 88, 140)
_NIGHT: Colour = (10, 22, 32)
_DRAWN_PIXELS = 2560 * 1440  # a larger window gets this image scaled up
_FIREFLIES = 36


def draw_backdrop(canvas: MenuCanvas, now_s: float) -> None:
    canvas.surface.blit(_valley(canvas.surface.size, canvas.scale))
    for index in range(_FIREFLIES):
        x = index * 337 % WIDTH + 30 * math.sin(now_s * 0.31 + index)
        climb = (now_s * (0.02 + index % 5 * 0.006) + index * 0.618) % 1
        radius = (4 + index % 4 * 2) * math.sin(math.pi * climb)
        colour = palette.TEAM_LIGHT[index * 337 % WIDTH > WIDTH / 2]
        canvas.glow(colour, (x, HEIGHT - climb * 420), radius, 230)


def clear_menu_caches() -> None:
    """Frees the menus' images, so that a match can use the memory."""
    _valley.cache_clear()
    clear_canvas_caches()


@lru_cache(maxsize=1)
def _valley(size: tuple[int, int], scale: float) -> pygame.Surface:
    width, height = size[0] / scale, size[1] / scale
    box = ((WIDTH - width) / 2, (HEIGHT - height) / 2, width, height)
    shrink = min(1, math.sqrt(_DRAWN_PIXELS / (size[0] * size[1])))
    drawn = (round(size[0] * shrink), round(size[1] * shrink))
    image = pygame.transform.smoothscale(_sky(box), drawn)
    image.blit(raster.rasterise(_land(box), box, drawn))
    image.blit(pygame.transform.smoothscale(_light(box), drawn), (0, 0), None, pygame.BLEND_MULT)
    return image if drawn == size else pygame.transform.smoothscale(image, size)


def _grid(box: Box) -> tuple[np.ndarray, np.ndarray]:
    left, top, width, height = box
    x = np.linspace(left, left + width, 320)[:, None, None]
    return x, np.linspace(top, top + height, 180)[None, :, None]


def _sky(box: Box) -> pygame.Surface:
    x, y = _grid(box)
    low = np.clip(y / _HORIZON, 0, 1) ** 2
    sky = np.array((11, 13, 36)) * (1 - low) + np.array((104, 80, 140)) * low + 0 * x
    for centre, colour in ((120, (-20, 84, 130)), (WIDTH - 120, (190, 66, -50))):
        sky += np.array(colour) * np.exp(-(((x - centre) / 400) ** 2) - ((y - 400) / 210) ** 2)
    return pygame.surfarray.make_surface(np.clip(sky, 0, 255)).convert()


def _light(box: Box) -> pygame.Surface:
    """Multiplies the image: darker toward the corners, and each side in its team's tint."""
    x, y = _grid(box)
    east = np.clip(x / WIDTH, 0, 1)
    tint = np.array((205, 238, 255)) * (1 - east) + np.array((255, 228, 205)) * east
    reach = ((x - WIDTH / 2) / box[2]) ** 2 + ((y - 400) / box[3]) ** 2
    return pygame.surfarray.make_surface(tint * np.clip(1.08 - reach, 0.3, 1)).convert()


def _land(box: Box) -> str:
    left, top, width, height = box
    right, bottom = left + width, top + height
    rng = random.Random(7)
    shapes = [
        f'<circle cx="{rng.uniform(left, right):.0f}" cy="{rng.uniform(top, 300):.0f}" '
        f'r="{rng.uniform(0.4, 1.3):.1f}" fill="#fff" opacity="{rng.uniform(0.2, 0.9):.1f}"/>'
        for _ in range(170)
    ]

    def ridge(points: list[tuple[float, float]], base: float, depth: float) -> None:
        """A skyline that fades into the mist at its foot."""
        crest = palette.mix(_HAZE, _NIGHT, depth)
        foot = palette.mix(crest, _HAZE, 0.45)
        outline = [(left - 50, base), *points, (right + 50, base)]
        name = f"ridge{len(shapes)}"
        shapes.append(_gradient(name, base - 130, base, crest, foot) + _polygon(outline, name))

    for base, rise, depth in ((480, 190, 0.3), (500, 130, 0.52)):
        peaks = [
            (x + rng.uniform(-14, 14), base - 50 - rise * _valley_side(x) * _crag(x, rise))
            for x in range(int(left) - 48, int(right) + 96, 32)
        ]
        ridge(peaks, base, depth)
    for base, tall, depth in ((520, 34, 0.68), (545, 62, 0.86)):
        ridge(_pines(rng, left, right, base - 30, tall), base + 10, depth)
    meadow = [(x, 528 + 7 * math.sin(x / 130)) for x in range(int(left) - 40, int(right) + 80, 40)]
    shapes.append(_gradient("meadow", 520, 720, (44, 84, 78), (20, 48, 48)))
    shapes.append(_polygon([*meadow, (right + 50, bottom), (left - 50, bottom)], "meadow"))
    shapes.append(_gradient("lane", 570, 690, (104, 100, 96), (66, 62, 66)))
    far = [(x, y + 52 + rng.uniform(-2, 2)) for x, y in meadow]
    near = [(x, y + 150 + rng.uniform(-4, 4)) for x, y in reversed(meadow)]
    shapes.append(_polygon(far + near, "lane"))
    for _ in range(int(width / 22)):
        x, y, size = rng.uniform(left, right), rng.uniform(596, 668), rng.uniform(4, 15)
        shapes.append(
            f'<ellipse cx="{x:.0f}" cy="{y:.0f}" rx="{size:.0f}" ry="{size / 4:.1f}" '
            f'fill="{rng.choice(("#fff", "#000"))}" opacity="0.09"/>'
        )
    for _ in range(int(width / 7)):
        x, y = rng.uniform(left, right), rng.choice((545, 562, 580, 690, 706, 722))
        blade = (y - 490) / 11 * rng.uniform(0.6, 1.3)
        shapes.append(
            f'<path transform="translate({x:.0f} {y + rng.uniform(-6, 6):.0f}) '
            f'scale({blade / 10:.2f})" d="M-4 0L-6-7L-2-3L0-10L2-3L6-8L4 0Z" '
            f'fill="{"#2c5c52" if y < 600 else "#10302f"}"/>'
        )
    return "".join(shapes)


def _valley_side(x: float) -> float:
    """0.25 in the middle of the page, rising to 1 at its edges."""
    return 0.25 + 0.75 * math.pow(min(1, abs(x - WIDTH / 2) / 520), 1.5)


def _crag(x: float, phase: float) -> float:
    return 1 - 0.5 * abs(math.sin(x / 97 + phase)) - 0.16 * abs(math.sin(x / 37))


def _pines(
    rng: random.Random, left: float, right: float, ground: float, tall: float
) -> list[tuple[float, float]]:
    tiers = ((0.3, 0), (0.13, 0.34), (0.23, 0.32), (0.07, 0.66), (0.14, 0.64), (0, 1))
    points = []
    x = left - 30
    while x < right + 30:
        height = tall * rng.uniform(0.7, 1.3) * (0.45 + _valley_side(x))
        points += [(x - out * height, ground - up * height) for out, up in tiers]
        points += [(x + out * height, ground - up * height) for out, up in reversed(tiers)]
        x += height * rng.uniform(0.22, 0.5)
    return points


def _gradient(name: str, top: float, bottom: float, upper: Colour, lower: Colour) -> str:
    return (
        f'<linearGradient id="{name}" gradientUnits="userSpaceOnUse" x1="0" x2="0" y1="{top}" '
        f'y2="{bottom}"><stop offset="0" stop-color="{palette.to_hex(upper)}"/>'
        f'<stop offset="1" stop-color="{palette.to_hex(lower)}"/></linearGradient>'
    )


def _polygon(points: Sequence[tuple[float, float]], gradient: str) -> str:
    outline = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polygon points="{outline}" fill="url(#{gradient})"/>'
