"""Poses a figure's SVG: moves its named groups as assets/art/motions.toml says.

A figure faces right, with its feet at (0, 0) and the top of its head at y = -100. The format is
described in docs/art.md.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from xml.etree import ElementTree

import msgspec

from assets import ASSETS
from game.errors import LanestepError
from game.logic.model.scene import Action
from game.render import palette

ART = ASSETS / "art"
UNITS_TALL = 100
GENERIC = "generic"
_TALLEST_M = 12

Look = Literal["intact", "damaged", "ruined"]
Box = tuple[float, float, float, float]  # left, top, width, height
Track = Annotated[tuple[float, ...], msgspec.Meta(min_length=1)]


class Moves(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What one part does, a value a frame. A track shorter than its motion repeats."""

    x: Track = (0,)
    y: Track = (0,)
    turn: Track = (0,)  # degrees clockwise
    wide: Track = (1,)
    tall: Track = (1,)
    opacity: Track | None = None


class Motion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    frames: Annotated[int, msgspec.Meta(ge=1)]
    seconds: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    parts: dict[str, Moves] = {}


class Figure(NamedTuple):
    drawing: ElementTree.Element
    height_m: float
    canvas: Box  # holds every pose
    face: Box  # what a portrait shows
    motions: dict[Action, Motion]
    is_structure: bool  # it has looks, and never turns


@cache
def figure_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ART / "figures").glob("*.svg"))}


@cache
def figure(art: str) -> Figure:
    """The figure with this key, or the generic one for a hero that came without art."""
    return read_figure(figure_files().get(art, figure_files()[GENERIC]))


def read_figure(path: Path) -> Figure:
    motions = _motions()
    try:
        root = ElementTree.parse(path).getroot()
        for element in root.iter():
            # NanoSVG knows no namespaces, and would skip the prefixed tags that ElementTree writes.
            element.tag = element.tag.rpartition("}")[2]
            _pivot(element)
        height_m = float(root.attrib["data-height"])
        if not 0 < height_m <= _TALLEST_M:
            raise ValueError(f"expected a data-height above 0 and at most {_TALLEST_M}")
        return Figure(
            drawing=root,
            height_m=height_m,
            canvas=_box(root.attrib["viewBox"]),
            face=_box(root.get("data-portrait", "-40 -110 80 80")),
            motions={
                action: motions[root.get(f"data-{action.name.lower()}", action.name.lower())]
                for action in Action
            },
            is_structure=root.find(".//*[@data-look]") is not None,
        )
    except KeyError as error:
        raise LanestepError(f"{path}: there is no attribute or motion {error}") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise LanestepError(f"{path}: {error}") from error


def pose(figure: Figure, team: int, action: Action, frame: int, look: Look = "intact") -> str:
    """The SVG elements that draw one frame in a team's colours."""
    posed = _posed(figure.drawing, figure.motions[action], frame, look)
    posed.tag = "g"
    markup = ElementTree.tostring(posed, encoding="unicode")
    for shades in (palette.TEAM, palette.TEAM_LIGHT, palette.TEAM_DARK):
        markup = markup.replace(palette.to_hex(shades[0]), palette.to_hex(shades[team]))
    return markup


def _posed(
    element: ElementTree.Element, motion: Motion, frame: int, look: Look
) -> ElementTree.Element:
    posed = ElementTree.Element(element.tag, element.attrib)
    posed.extend(
        _posed(child, motion, frame, look)
        for child in element
        if look in child.get("data-look", look)
    )
    if moves := motion.parts.get(element.get("data-part", "")):
        x, y, turn, wide, tall = (
            track[frame % len(track)]
            for track in (moves.x, moves.y, moves.turn, moves.wide, moves.tall)
        )
        pivot_x, pivot_y = _pivot(element)
        posed.set(
            "transform",
            f"translate({pivot_x + x} {pivot_y + y}) rotate({turn}) scale({wide} {tall}) "
            f"translate({-pivot_x} {-pivot_y}) {element.get('transform', '')}",
        )
        if moves.opacity:
            posed.set("opacity", str(moves.opacity[frame % len(moves.opacity)]))
    return posed


@cache
def _motions() -> dict[str, Motion]:
    path = ART / "motions.toml"
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return msgspec.convert(tables, dict[str, Motion])
    except (tomllib.TOMLDecodeError, UnicodeError, msgspec.ValidationError) as error:
        raise LanestepError(f"{path}: {error}") from error


def _pivot(element: ElementTree.Element) -> tuple[float, ...]:
    return _numbers(element.get("data-pivot", "0 0"), 2)


def _box(text: str) -> Box:
    left, top, width, height = _numbers(text, 4)
    if not (width > 0 and height > 0):
        raise ValueError(f'expected a width and a height above 0 in "{text}"')
    return left, top, width, height


def _numbers(text: str, count: int) -> tuple[float, ...]:
    words = text.replace(",", " ").split()
    if len(words) != count:
        raise ValueError(f'expected {count} numbers, not "{text}"')
    return tuple(map(float, words))
