"""What a mod holds beside rules: its name and its art. Neither counts in the rules' digest."""

import tomllib
from functools import cache
from typing import Annotated, Final, Literal
from xml.etree import ElementTree

from msgspec import Meta

from assets import ASSETS
from game.errors import LanestepError
from game.logic.rules.limits import MAX_FIGURE_M2, MAX_MOD_NAME
from game.logic.rules.values import Data
from game.svg_cost import check_drawing_cost
from game.svg_subset import MOTION_ATTRIBUTES, clean_svg, numbers_in

_SMALLEST_BOX: Final = 16  # a smaller one would enlarge the drawing without bound
ModName = Annotated[str, Meta(min_length=1, max_length=MAX_MOD_NAME)]


class Manifest(Data, frozen=True):
    """mod.toml."""

    format: Literal[1]
    name: ModName | None = None  # the folder's, unless it is given
    remove: tuple[str, ...] = ()  # shipped heroes and items
    effects: dict[str, str] = {}  # noqa: RUF012


class Mod(Data, frozen=True):
    name: ModName
    figures: dict[str, str]  # SVG, by the key of a hero or a unit
    icons: dict[str, str]  # SVG, by the key of an ability, an item or a blessing
    effects: dict[str, str]  # for an ability or an attack, the shipped one whose look it borrows


def clean_figure(text: str, where: str) -> str:
    cleaned = clean_svg(text, where)
    drawing = ElementTree.fromstring(cleaned)
    root = drawing.attrib
    width, height = _box_size(root, "viewBox", where)
    if "data-portrait" in root:
        _box_size(root, "data-portrait", where)
    if "data-height" not in root:
        raise LanestepError(f"{where}: expected a data-height on <svg>, in metres")
    area_m2 = width * height * (float(root["data-height"]) / 100) ** 2
    if area_m2 > MAX_FIGURE_M2:
        expected = f"at most {MAX_FIGURE_M2} square metres at its data-height, not {area_m2:.0f}"
        raise LanestepError(f"{where}: viewBox: expected {expected}")
    check_drawing_cost(drawing, where)
    motions = shipped_art_keys("motions.toml")
    for name in MOTION_ATTRIBUTES:
        if name in root and root[name] not in motions:
            expected = f"one of {', '.join(motions)}, not {root[name]!r}"
            raise LanestepError(f"{where}: {name}: expected {expected}")
    return cleaned


def clean_icon(text: str, where: str) -> str:
    cleaned = clean_svg(text, where)
    drawing = ElementTree.fromstring(cleaned)
    width, height = _box_size(drawing.attrib, "viewBox", where)
    if width != height:
        raise LanestepError(f'{where}: viewBox: expected a square, such as "0 0 64 64"')
    check_drawing_cost(drawing, where)
    return cleaned


@cache
def shipped_art_keys(file: str) -> tuple[str, ...]:
    return tuple(tomllib.loads((ASSETS / "art" / file).read_text(encoding="utf-8-sig")))


def _box_size(root: dict[str, str], name: str, where: str) -> list[float]:
    size = numbers_in(root.get(name, ""))[2:]
    if not size or min(size) < _SMALLEST_BOX or max(size) > 4 * min(size):
        expected = f"at least {_SMALLEST_BOX} wide and high, and at most 4 to 1"
        raise LanestepError(f"{where}: expected a {name} on <svg> that is {expected}")
    return size
