"""Poses a figure's SVG: moves its named groups as assets/art/motions.toml says.

A figure faces right, with its feet at (0, 0) and the top of its head at y = -100. It may also turn
up or down the screen. The format is described in docs/art.md.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import msgspec

from assets import ASSETS
from game.errors import LanestepError
from game.logic.model.scene import Action
from game.render import mod_art, palette

ART = ASSETS / "art"
UNITS_TALL = 100
GENERIC = "generic"
_TALLEST_M = 12
# Other actions are always seen from the side. Each facing of an action costs its frames again.
_TURNED_ACTIONS: dict["Facing", tuple[Action, ...]] = {
    "up": (Action.IDLE, Action.RUN, Action.ATTACK, Action.CAST),
    "down": (Action.IDLE, Action.RUN),
}
_Table = TypeVar("_Table")

Wear = Literal["intact", "damaged", "ruined"]
Facing = Literal["side", "up", "down"]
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
    head_on: dict[str, Moves] = {}  # replaces those of `parts` when the figure faces down


class Figure(NamedTuple):
    drawing: Element
    height_m: float
    canvas: Box  # holds every pose
    face: Box  # what a portrait shows
    motions: dict[Action, Motion]
    is_structure: bool  # it shows wear, and never turns
    turns: dict[Facing, Motion]  # applied on top of an action's motion
    facings: dict[Action, list[Facing]]  # those in which it can show each action


@cache
def figure_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((ART / "figures").glob("*.svg"))}


@mod_art.cached(None)
def figure(art: str) -> Figure:
    """The figure with this key, or the generic one for a hero that came without art."""
    if svg := mod_art.shown().figures.get(art):
        return _parse_figure(svg.encode(), f"art/figures/{art}.svg")
    return read_figure(figure_files().get(art, figure_files()[GENERIC]))


def read_figure(path: Path) -> Figure:
    return _parse_figure(path.read_bytes(), str(path))


def _parse_figure(svg: bytes, path: str) -> Figure:
    motions, keys = _motions(), {action: action.name.lower() for action in Action}
    try:
        root = ElementTree.fromstring(svg)
        for element in root.iter():
            # NanoSVG knows no namespaces, and would skip the prefixed tags that ElementTree writes.
            element.tag = element.tag.rpartition("}")[2]
            _pivot(element)
        height_m = float(root.attrib["data-height"])
        if not 0 < height_m <= _TALLEST_M:
            raise ValueError(f"expected a data-height above 0 and at most {_TALLEST_M}")
        named = {facing: root.get(f"data-{facing}") for facing in _TURNED_ACTIONS}
        turns = {facing: motions[name] for facing, name in named.items() if name}
        return Figure(
            drawing=root,
            height_m=height_m,
            canvas=_box(root.attrib["viewBox"]),
            face=_box(root.get("data-portrait", "-40 -110 80 80")),
            motions={action: motions[root.get(f"data-{key}", key)] for action, key in keys.items()},
            is_structure=root.find(".//*[@data-look]") is not None,
            turns=turns,
            facings={
                action: ["side", *(it for it in turns if action in _TURNED_ACTIONS[it])]
                for action in Action
            },
        )
    except KeyError as error:
        raise LanestepError(f"{path}: there is no attribute or motion {error}") from error
    except (ElementTree.ParseError, ValueError) as error:
        raise LanestepError(f"{path}: {error}") from error


def pose(
    figure: Figure,
    team: int,
    action: Action,
    frame: int,
    wear: Wear = "intact",
    facing: Facing = "side",
) -> str:
    """The SVG elements that draw one frame in a team's colours."""
    motion = figure.motions[action]
    layers = [motion.parts | motion.head_on if facing == "down" else motion.parts]
    if facing in figure.turns:
        layers.append(figure.turns[facing].parts)
    posed = _posed(figure.drawing, layers, frame, wear, facing)
    posed.tag = "g"
    return palette.in_team_colours(ElementTree.tostring(posed, encoding="unicode"), team)


def _posed(
    element: Element, layers: Sequence[dict[str, Moves]], frame: int, wear: Wear, facing: Facing
) -> Element:
    posed = Element(element.tag, element.attrib)
    posed.extend(
        _posed(child, layers, frame, wear, facing)
        for child in element
        if wear in child.get("data-look", wear) and facing in child.get("data-facing", facing)
    )
    part = element.get("data-part", "")
    for moves in (layer[part] for layer in layers if part in layer):
        tracks = (moves.x, moves.y, moves.turn, moves.wide, moves.tall)
        x, y, turn, wide, tall = (track[frame % len(track)] for track in tracks)
        pivot_x, pivot_y = _pivot(element)
        posed.set(
            "transform",
            f"translate({pivot_x + x} {pivot_y + y}) rotate({turn}) scale({wide} {tall}) "
            f"translate({-pivot_x} {-pivot_y}) {posed.get('transform', '')}",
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
