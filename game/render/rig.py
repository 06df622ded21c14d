"""Poses a figure's SVG: moves its named groups as assets/art/motions.toml says.

A figure faces right, with its feet at (0, 0) and the top of its head at y = -100. The format is
described in docs/art.md.
"""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import msgspec

from assets import ASSETS
from game.errors import LanestepError
from game.logic.model.scene import Action
from game.render import palette

ART = ASSETS / "art"
UNITS_TALL = 100
GENERIC = "generic"
_TALLEST_M = 12
_Table = TypeVar("_Table")

Wear = Literal["intact", "damaged", "ruined"]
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
    drawing: Element
    height_m: float
    canvas: Box  # holds every pose
    face: Box  # what a portrait shows
    motions: dict[Action, Motion]
    is_structure: bool  # it shows wear, and never turns


@cache
def figure_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ART / "figures").glob("*.svg"))}


@cache
def figure(art: str) -> Figure:
    """The figure with this key, or the generic one for a hero that came without art."""
    return read_figure(figure_files().get(art, figure_files()[GENERIC]))


def read_figure(path: Path) -> Figure:
    motions, keys = _motions(), {action: action.name.lower() for action in Action}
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
            motions={action: motions[root.get(f"data-{key}", key)] for action, key in keys.items()},
            is_structure=root.find(".//*[@data-look]") is not None,
        )
    except KeyError as error:
        raise LanestepError(f"{path}: there is no attribute or motion {error}") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise LanestepError(f"{path}: {error}") from error


def pose(figure: Figure, team: int, action: Action, frame: int, wear: Wear = "intact") -> str:
    """The SVG elements that draw one frame in a team's colours."""
    posed = _posed(figure.drawing, figure.motions[action], frame, wear)
    posed.tag = "g"
    markup = ElementTree.tostring(posed, encoding="unicode")
    for shades in (palette.TEAM, palette.TEAM_LIGHT, palette.TEAM_DARK):
        markup = markup.replace(palette.to_hex(shades[0]), palette.to_hex(shades[team]))
    return markup


def _posed(element: Element, motion: Motion, frame: int, wear: Wear) -> Element:
    posed = Element(element.tag, element.attrib)
    children = (child for child in element if wear in child.get("data-look", wear))
    posed.extend(_posed(child, motion, frame, wear) for child in children)
    if moves := motion.parts.get(element.get("data-part", "")):
        tracks = (moves.x, moves.y, moves.turn, moves.wide, moves.tall)
        x, y, turn, wide, tall = (track[frame % len(track)] for track in tracks)
        pivot_x, pivot_y = _pivot(element)
        posed.set(
            "transform",
            f"translate({pivot_x + x} {pivot_y + y}) rotate({turn}) scale({wide} {tall}) "
            f"translate({-pivot_x} {-pivot_y}) {element.get('transform', '')}",
        )
        if moves.opacity:
            posed.set("opacity", str(moves.opacity[frame % len(moves.opacity)]))
    return posed


def read_toml(path: Path, schema: type[_Table]) -> _Table:
    """An art table. A mistake in it is reported with the file's path."""
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=schema)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LanestepError(f"{path}: {error}") from error


@cache
def _motions() -> dict[str, Motion]:
    return read_toml(ART / "motions.toml", dict[str, Motion])


def _pivot(element: Element) -> tuple[float, ...]:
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
